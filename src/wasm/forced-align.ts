// The kernels of assembly/forced-align, where each is described.

import { binary } from './binaries/forced-align.js';
import type { Kernels } from './bindings/forced-align.js';
import { KernelModule, type Workspace } from './workspace.js';

export * from './bindings/forced-align.js';

export type ForcedAlignWorkspace = Workspace<Kernels>;

let instance: KernelModule<Kernels> | undefined;

export function forcedAlignModule(): KernelModule<Kernels> {
  return (instance ??= new KernelModule(binary, {}));
}
