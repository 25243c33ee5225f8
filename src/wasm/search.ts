// The kernels of assembly/search, where each is described.

import { binary } from './binaries/search.js';
import { type Kernels, UNIT } from './bindings/search.js';
import { KernelModule, type Workspace } from './workspace.js';

export * from './bindings/search.js';

/** From a squared distance between stored rows, which have length UNIT, to 1 - cos. */
export const DISTANCE_SCALE = 1 / (2 * UNIT * UNIT);

export type PosteriorWorkspace = Workspace<Kernels>;

let instance: KernelModule<Kernels> | undefined;

/** Memory cannot be made shared later, so it is shared wherever the platform allows. */
export function posteriorModule(): KernelModule<Kernels> {
  const shared = typeof SharedArrayBuffer === 'function';
  return (instance ??= new KernelModule(binary, { shared }));
}
