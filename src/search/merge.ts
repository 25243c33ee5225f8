// One index from the shards of its exemplars.

import { EarshotError } from '../core/errors.js';
import { shiftRanges } from '../frames/segments.js';
import { mostRows } from './kinds.js';
import { type Part, endOf } from './part.js';
import { RowStore } from './row-store.js';

/** Takes over the memory of `shards`. Their parts are repacked to as few as fit. */
export function mergeStores(shards: RowStore[]): RowStore {
  const jobOf = ({ description: { shard } }: RowStore): string =>
    JSON.stringify([shard?.count, Object.entries(shard?.job ?? {}).toSorted()]);
  const fits = (store: RowStore, i: number): boolean =>
    store.description.shard?.index === i + 1 &&
    jobOf(store) === jobOf(shards[0]) &&
    store.firstId === (i && shards[i - 1].firstId + shards[i - 1].span);
  if (shards[0]?.description.shard?.count !== shards.length || !shards.every(fits))
    throw new EarshotError('these models are not the shards of one job; give them all, in order');
  const [{ description, kind, buckets }] = shards;
  const utterances =
    description.utterances &&
    shards.flatMap((store) => shiftRanges(store.description.utterances!, store.firstId));
  const runs: Part[][] = [];
  for (const store of shards) {
    for (const part of store.takeParts()) {
      part.shift(store.firstId);
      const run = runs.at(-1);
      if (run && endOf(part.shape) - run[0].shape.firstId <= mostRows(description)) run.push(part);
      else runs.push([part]);
    }
  }
  const parts = runs.map((run) => {
    if (run.length === 1) return run[0];
    const joined = kind.join(run, utterances);
    for (const { workspace } of run) workspace.release();
    return joined;
  });
  const levels = description.levels.map((level) => ({ ...level, distinctKeys: 0 }));
  return new RowStore({
    description: { ...description, levels, utterances, shard: undefined },
    parts,
    kept: buckets.kept,
  });
}
