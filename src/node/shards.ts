// How a job's input is cut for a job array.

import { checkInteger, option } from '../core/options.js';
import { utteranceAt } from '../frames/segments.js';
import type { RowRange, Shard } from '../core/types.js';

export const MOST_SHARDS = 1_000_000;

function checkShard({ index, count }: Shard): void {
  checkInteger(`the count of ${option('shard')}`, count, 1, MOST_SHARDS);
  checkInteger(`the index of ${option('shard')}`, index, 1, count);
}

/** One of `count` even runs of `total` items. They are empty only where there are too few items. */
export function shardRange({ index, count }: Shard, total: number): RowRange {
  checkShard({ index, count });
  const cut = (i: number): number => Number((BigInt(i) * BigInt(total)) / BigInt(count));
  return { start: cut(index - 1), end: cut(index) };
}

/** One of `count` runs of whole utterances with about as many rows each, as places in `utterances`. */
export function shardUtterances({ index, count }: Shard, utterances: readonly RowRange[]): RowRange {
  checkShard({ index, count });
  const filled = utterances.flatMap(({ start, end }, place) => (end > start ? { start, end, place } : []));
  const total = filled.at(-1)?.end ?? 0;
  let [first, next] = [0, 0];
  for (let i = 1; i <= Math.min(index, filled.length + 1); i++) {
    const row = (i * total) / count;
    const at = utteranceAt(filled, row);
    const nearest = at + Number(row - filled[at]?.start > filled[at]?.end - row);
    // Each shard takes at least one, and leaves one for each that follows.
    [first, next] = [
      next,
      Math.min(filled.length, Math.max(next + 1, Math.min(nearest, filled.length - count + i))),
    ];
  }
  const placeOf = (at: number): number => filled[at]?.place ?? utterances.length;
  return { start: index === 1 ? 0 : placeOf(first), end: placeOf(next) };
}
