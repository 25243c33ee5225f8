// The kernels of assembly/punctuation, where each is described.

import { binary } from './binaries/punctuation.js';
import type { Kernels } from './bindings/punctuation.js';
import { KernelModule, type Workspace } from './workspace.js';

export * from './bindings/punctuation.js';

export type PunctuationWorkspace = Workspace<Kernels>;

let instance: KernelModule<Kernels> | undefined;

export function punctuationModule(): KernelModule<Kernels> {
  return (instance ??= new KernelModule(binary, {}));
}
