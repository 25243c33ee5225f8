// The kernel of assembly/numbers, where it is described.

import { binary } from './binaries/numbers.js';
import { KernelModule, type Pointer, type Workspace } from './workspace.js';

export interface NumberKernels {
  MOST_POWER: WebAssembly.Global;
  scanRow(text: Pointer, separator: number, row: Pointer, dim: number, powers: Pointer): boolean;
}

export type NumberWorkspace = Workspace<NumberKernels>;

export function createNumberWorkspace(): NumberWorkspace {
  return new KernelModule<NumberKernels>(binary, {}).acquire();
}
