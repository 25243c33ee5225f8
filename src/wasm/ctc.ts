// The kernels of assembly/ctc, where each is described, with those of assembly/lm that load a language model.

import { binary } from './binaries/ctc.js';
import type { Kernels } from './bindings/ctc.js';
import { KernelModule, type Workspace } from './workspace.js';

export * from './bindings/ctc.js';

export type CtcWorkspace = Workspace<Kernels>;

let instance: KernelModule<Kernels> | undefined;

export function ctcModule(): KernelModule<Kernels> {
  return (instance ??= new KernelModule(binary, { growth: 1.5 }));
}
