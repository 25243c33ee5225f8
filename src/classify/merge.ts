// One model from the shards of its exemplars.

import { shiftRanges } from '../frames/segments.js';
import type { Label } from '../core/types.js';
import { KnnClassifier, type Model, indexOf } from './classifier.js';
import { joinLabels } from './labels.js';
import { joinParts, mostRows } from '../search/parts.js';
import { PosteriorIndex } from '../search/posterior-index.js';
import { type Part, endOf } from '../search/searcher.js';

/** Takes over the memory of `shards`, which must be all of one job, in order. Parts are repacked to as few as fit. */
export function mergeModels(shards: Model[]): Model {
  const indexes = shards.map(indexOf);
  const [first] = indexes;
  const utterances =
    first.utterances && indexes.flatMap(({ utterances: own, firstId }) => shiftRanges(own!, firstId));
  const groups: Part[][] = [];
  for (const index of indexes) {
    for (const { part, end } of index.open().members) {
      part.shift(index.firstId);
      part.workspace.top = end;
      const group = groups.at(-1);
      if (group && endOf(part.shape) - group[0].shape.firstId <= mostRows(first)) group.push(part);
      else groups.push([part]);
    }
  }
  const parts = groups.map((group) => {
    if (group.length === 1) return group[0];
    const joined = joinParts(group, utterances);
    for (const { workspace } of group) workspace.release();
    return joined;
  });
  const levels = first.levels.map((level) => ({ ...level, distinctKeys: 0 }));
  const description = { ...first.description, levels, utterances, shard: undefined };
  const index = new PosteriorIndex({ description, parts, kept: first.open().buckets.kept });
  if (!(shards[0] instanceof KnnClassifier)) return index;
  const labels = joinLabels((shards as KnnClassifier<Label>[]).map((shard) => shard.labels));
  return new KnnClassifier(index, labels, shards[0].settings);
}
