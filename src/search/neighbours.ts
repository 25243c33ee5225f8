import { formatCount } from '../core/errors.js';
import { allocateArray } from '../core/memory.js';

export const [USUAL_K, MAX_K] = [20, 100_000];

/** `k` slots for each query, ordered by distance, then id. */
export interface Neighbours {
  /** Row numbers among the exemplars; -1 in an empty slot. */
  ids: Int32Array;
  /** 1 - cos; Infinity in an empty slot. */
  distances: Float32Array;
  /** How many of each query's slots are filled. */
  counts: Int32Array;
  k: number;
}

/** With `room`, which must be large enough, the result lies in its arrays. */
export function allocateNeighbours(queries: number, k: number, room?: Neighbours): Neighbours {
  const counts = new Int32Array(queries);
  if (room)
    return {
      ids: room.ids.subarray(0, queries * k),
      distances: room.distances.subarray(0, queries * k),
      counts,
      k,
    };
  const what =
    queries > 1 ? `${formatCount(k)} neighbours for each of ${formatCount(queries)} queries` : 'the result';
  return {
    ids: allocateArray(Int32Array, queries * k, what),
    distances: allocateArray(Float32Array, queries * k, what),
    counts,
    k,
  };
}

export function emptyNeighbours(neighbours: Neighbours): Neighbours {
  neighbours.ids.fill(-1);
  neighbours.distances.fill(Infinity);
  return neighbours;
}

/** Keeps in `into` the nearest of both results, which must be over different rows. */
export function mergeNeighbours(into: Neighbours, other: Neighbours): void {
  const { ids, distances, counts, k } = into;
  for (let query = 0; query < counts.length; query++) {
    const first = query * k;
    let own = first + counts[query] - 1;
    let theirs = first + other.counts[query] - 1;
    const total = counts[query] + other.counts[query];
    // From the far end, so that the merge can be in place.
    for (let rank = total - 1; theirs >= first; rank--) {
      const ownIsFarther =
        own >= first && (distances[own] - other.distances[theirs] || ids[own] - other.ids[theirs]) > 0;
      const source = ownIsFarther ? into : other;
      const slot = ownIsFarther ? own-- : theirs--;
      if (rank >= k) continue;
      ids[first + rank] = source.ids[slot];
      distances[first + rank] = source.distances[slot];
    }
    counts[query] = Math.min(k, total);
  }
}
