// Building an index, searching it, and voting.

import type { DefaultK } from '../../classify/default-k.js';
import { LabelledStore } from '../../classify/labelled-store.js';
import type { EncodedLabels } from '../../classify/labels.js';
import { type Outcome, type Request, allocateOutcome, predict } from '../../classify/predict.js';
import type { VoteSettings } from '../../classify/vote-settings.js';
import type { Label, RowRange } from '../../core/types.js';
import type { CheckedRows } from '../../frames/row-buffer.js';
import { type BuildOptions, buildContents } from '../../search/build.js';
import type { Neighbours } from '../../search/neighbours.js';
import type { SharedMemory } from '../../search/open-part.js';
import { RowStore, type Scope } from '../../search/row-store.js';
import { type StoreLayout, fromLayout, layoutOf, partBytes } from '../../search/sharing.js';
import type { TaskContext } from '../messages.js';
import { type MemoryState, models } from './memory.js';

export const feature = 'search';

type BuildContext = TaskContext<MemoryState & { built: RowStore }>;

function storeWith(id: number): RowStore {
  return (models.get(id) as { store: RowStore }).store;
}

/** Builds an index of the uploaded rows, and leaves its bytes to be read. */
export function build(
  { state, onProgress }: BuildContext,
  rows: Omit<CheckedRows, 'data'>,
  options: BuildOptions,
): StoreLayout {
  state.built = new RowStore(
    buildContents({ ...rows, data: new Float32Array(state.upload!) }, { ...options, onProgress }),
  );
  state.arrays = partBytes(state.built);
  return structuredClone(layoutOf(state.built));
}

/** For the index that was just built. */
export function chooseK(
  { state }: BuildContext,
  labels: EncodedLabels<Label>,
  settings: VoteSettings,
  defaultK: DefaultK,
): DefaultK {
  return new LabelledStore(state.built!, labels, settings, defaultK).updateDefaultK().defaultK!;
}

/** Opens an index in the caller's memory, or else an empty one whose bytes are still to be written. */
export function open(
  { state }: TaskContext<MemoryState>,
  id: number,
  layout: StoreLayout,
  memories?: SharedMemory[],
): void {
  const store = fromLayout(layout, memories);
  // The caller's memory must never be reused here.
  const model = { store, free: () => (memories ? store.buckets : store).free() };
  models.set(id, model);
  if (!memories) state.arrays = partBytes(store);
}

export function setLabels(
  _: TaskContext,
  id: number,
  storeId: number,
  labels: EncodedLabels<Label>,
  settings: VoteSettings,
): void {
  models.set(id, new LabelledStore(storeWith(storeId), labels, settings));
}

export function search(
  { onProgress }: TaskContext,
  id: number,
  queries: CheckedRows,
  { start, end }: RowRange,
  scope: Scope,
  k: number,
): Neighbours {
  const store = storeWith(id);
  return store.search(store.plan(queries, { ...scope, onProgress }, k), k, start, end - start).neighbours;
}

export function vote(
  { onProgress }: TaskContext,
  id: number,
  request: Request,
  { start, end }: RowRange,
  withShares: boolean,
): Outcome {
  const labelled = models.get(id) as LabelledStore;
  const outcome = allocateOutcome(end - start, withShares ? labelled.labels.classes.length : 0);
  predict(labelled.store, labelled.voters(request), request, start, outcome, onProgress);
  return outcome;
}
