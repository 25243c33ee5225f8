// The kernels of assembly/formats, where each is described.

import { binary } from './binaries/formats.js';
import { type Kernels, MOST_POWER } from './bindings/formats.js';
import { KernelModule, type Pointer, type Workspace } from './workspace.js';

export * from './bindings/formats.js';

export interface NumberWorkspace {
  workspace: Workspace<Kernels>;
  /** The powers of ten that the kernels need. */
  powers: Pointer;
}

let instance: KernelModule<Kernels> | undefined;

export function acquireNumbers(): NumberWorkspace {
  const workspace = (instance ??= new KernelModule(binary, {})).acquire();
  const length = MOST_POWER + 1;
  return {
    workspace,
    powers: workspace.put(Float64Array.from({ length }, (_, power) => Number(`1e${power}`))),
  };
}
