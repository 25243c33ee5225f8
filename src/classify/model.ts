// What a model file of posteriors holds: an index, or a classifier around one.

import type { ModelReader, Section } from '../core/model-file.js';
import { mergeStores } from '../search/merge.js';
import { PosteriorIndex, readIndex, storeOf } from '../search/posterior-index.js';
import { KnnClassifier, labelledStoreOf } from './classifier.js';
import { LabelledStore } from './labelled-store.js';
import { joinLabels } from './labels.js';

export type Model = PosteriorIndex | KnnClassifier;

export function indexOf(model: Model): PosteriorIndex {
  return model instanceof KnnClassifier ? model.index : model;
}

/** @internal A classifier if the file has labels, else an index. */
export function readModel(reader: ModelReader): Model {
  return readIndex(reader, (index) =>
    reader.next === 'classifier' ? new KnnClassifier(LabelledStore.read(storeOf(index), reader)) : index,
  );
}

/** @internal Views of the model's own memory, which hold until it is changed or freed. */
export function sectionsOf(model: Model): Section[] {
  return (model instanceof KnnClassifier ? labelledStoreOf(model) : storeOf(model)).sections();
}

/** One model from all the shards of its exemplars, in order. It takes their memory over, and they count as freed. */
export function mergeModels(shards: readonly Model[]): Model {
  const store = mergeStores(shards.map((shard) => storeOf(indexOf(shard))));
  if (!shards.every((shard) => shard instanceof KnnClassifier)) return new PosteriorIndex(store);
  const labelled = shards.map(labelledStoreOf);
  const [{ settings, defaultK }] = labelled;
  const labels = joinLabels(labelled.map((shard) => shard.labels));
  return new KnnClassifier(new LabelledStore(store, labels, settings, defaultK).updateDefaultK());
}
