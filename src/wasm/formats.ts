// The kernels of assembly/formats, where each is described.

import { binary } from './binaries/formats.js';
import { KernelModule, type Pointer, type Workspace } from './workspace.js';

export interface NumberKernels {
  MOST_POWER: WebAssembly.Global;
  scanRow(text: Pointer, separator: number, row: Pointer, dim: number, powers: Pointer): boolean;
  printNeighbours(
    text: Pointer,
    query: number,
    ids: Pointer,
    distances: Pointer,
    count: number,
    powers: Pointer,
  ): Pointer;
}

export interface NumberWorkspace {
  workspace: Workspace<NumberKernels>;
  /** The powers of ten that the kernels need. */
  powers: Pointer;
}

let instance: KernelModule<NumberKernels> | undefined;

export function acquireNumbers(): NumberWorkspace {
  const workspace = (instance ??= new KernelModule(binary, {})).acquire();
  const length = workspace.kernels.MOST_POWER.value + 1;
  return {
    workspace,
    powers: workspace.put(Float64Array.from({ length }, (_, power) => Number(`1e${power}`))),
  };
}
