// Building an index, searching it, and voting.

import { type Outcome, type Request, allocateOutcome, elect, electorateOf } from '../../classify/election.js';
import type { Codes } from '../../classify/labels.js';
import type { Electorate } from '../../classify/vote.js';
import type { Matrix, RowRange } from '../../core/types.js';
import type { Posteriors } from '../../frames/row-buffer.js';
import type { Neighbours } from '../../search/neighbours.js';
import { type Outline, fromOutline, imagesOf, outlineOf } from '../../search/outline.js';
import type { Loan } from '../../search/parts.js';
import { type BuildOptions, PosteriorIndex, type Scope } from '../../search/posterior-index.js';
import type { TaskContext } from '../messages.js';
import { type MemoryState, models } from './memory.js';

export const feature = 'search';

function indexOf(id: number): PosteriorIndex {
  return (models.get(id) as { index: PosteriorIndex }).index;
}

/** Builds an index of the uploaded rows, and leaves its bytes to be read. */
export function build(
  { state, onProgress }: TaskContext<MemoryState & { built: PosteriorIndex }>,
  matrix: Omit<Matrix, 'data'>,
  options: BuildOptions,
): Outline {
  state.built = PosteriorIndex.build(
    { ...matrix, data: new Float32Array(state.upload!) },
    { ...options, onProgress },
  );
  state.arrays = imagesOf(state.built);
  return structuredClone(outlineOf(state.built));
}

/** Opens an index in the caller's memory, or else an empty one whose bytes are still to be written. */
export function open(
  { state }: TaskContext<MemoryState>,
  id: number,
  outline: Outline,
  loans?: Loan[],
): void {
  const index = fromOutline(outline, loans);
  // The caller's memory must never be reused here.
  const model = { index, free: () => (loans ? index.open().buckets : index).free() };
  models.set(id, model);
  if (!loans) state.arrays = imagesOf(index);
}

export function setLabels(
  _: TaskContext,
  id: number,
  indexId: number,
  codes: Codes,
  classCount: number,
): void {
  models.set(id, electorateOf(indexOf(indexId), codes, classCount));
}

export function search(
  { onProgress }: TaskContext,
  id: number,
  queries: Posteriors,
  { start, end }: RowRange,
  scope: Scope,
  k: number,
): Neighbours {
  const index = indexOf(id);
  return index.run(index.plan(queries, { ...scope, onProgress }, k), k, start, end - start).neighbours;
}

export function vote(
  { onProgress }: TaskContext,
  indexId: number,
  labelsId: number,
  request: Request,
  { start, end }: RowRange,
  withShares: boolean,
): Outcome {
  const electorate = models.get(labelsId) as Electorate;
  const outcome = allocateOutcome(end - start, withShares ? electorate.classCount : 0);
  elect(indexOf(indexId), electorate, request, start, outcome, onProgress);
  return outcome;
}
