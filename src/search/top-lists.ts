// The kernels' lists of nearest rows, one for each query of a batch. assembly/search/top-k.ts fills them.

import { DISTANCE_SCALE, type PosteriorWorkspace } from '../wasm/search.js';
import type { Pointer } from '../wasm/workspace.js';
import { MAX_K, type Neighbours } from './neighbours.js';

/** A full batch of queries fits up to this k. */
const ROOMY_K = 200;

export class TopLists {
  readonly pointer: Pointer;
  private readonly room: number;

  constructor(
    private readonly workspace: PosteriorWorkspace,
    private readonly capacity: number,
    rows: number,
  ) {
    const { listSlots } = workspace.kernels;
    this.room = Math.max(capacity * listSlots(Math.min(rows, ROOMY_K)), listSlots(Math.min(rows, MAX_K)));
    this.pointer = workspace.allocate(this.room * 8);
  }

  /** How many lists of k fit. */
  count(k: number): number {
    return Math.min(this.capacity, Math.floor(this.room / this.workspace.kernels.listSlots(k)));
  }

  /** A list holds pairs of id and distance, farthest first, with id -1 where nothing was found. */
  read(list: number, k: number, result: Neighbours, query: number): void {
    const { i32, f32, kernels } = this.workspace;
    const { ids, distances } = result;
    const first = query * result.k;
    let found = 0;
    let at = this.pointer / 4 + 2 * (list * kernels.listSlots(k) + k - 1);
    for (; found < k && i32[at] >= 0; at -= 2, found++) {
      ids[first + found] = i32[at];
      distances[first + found] = f32[at + 1] * DISTANCE_SCALE;
    }
    result.counts[query] = found;
    for (; found < result.k; found++) {
      ids[first + found] = -1;
      distances[first + found] = Infinity;
    }
  }
}
