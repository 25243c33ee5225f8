// One call of a classifier: searches and votes, for any range of its queries.

import { allocateArray } from '../core/memory.js';
import { damagedModel } from '../core/model-file.js';
import type { Progress, RowRange } from '../core/types.js';
import type { CheckedRows } from '../frames/row-buffer.js';
import { widenRange } from '../frames/segments.js';
import { type Neighbours, allocateNeighbours } from '../search/neighbours.js';
import type { RowStore, Scope } from '../search/row-store.js';
import { Mixer } from './mixer.js';
import type { Tally } from './tally.js';
import { NeighbourVote, type Voters, type Weights } from './vote.js';

/** Neighbours held at once. Large blocks search faster, since their queries share more leaves. */
const BLOCK_SLOTS = 2 ** 23;

/** The last call's arrays, to use again: the collector is slow to notice large dead ones. */
let spare: WeakRef<Neighbours> | undefined;

/** A call's queries and options, once checked. It can be posted to a worker. */
export interface Request extends Omit<Scope, 'onProgress'> {
  queries: CheckedRows;
  k: number;
  /** In a hashed mode, the k of a query whose bucket has a 1-bit key. */
  oneBitK: number;
  weights: Weights;
  spread: number;
  mix: number;
  /** The column of each class, if the vote is mixed. */
  columns?: number[];
}

export interface Outcome {
  /** Each query's class. */
  winners: Int32Array;
  /** Each query's share for each class, if it is wanted. */
  shares?: Float32Array;
}

/** Shares are kept for `classes` classes, if that is not 0. */
export function allocateOutcome(queries: number, classes: number): Outcome {
  const shares =
    classes > 0 ? allocateArray(Float32Array, queries * classes, 'the probabilities') : undefined;
  return { winners: new Int32Array(queries), shares };
}

function writeShares(shares: Float32Array, tally: Tally, mix: number, mixer?: Mixer): void {
  const contenders = mixer?.contenders(tally, mix) ?? tally.voted;
  const scores = contenders.map((code) =>
    mixer ? Math.exp(mixer.score(tally, mix, code)) : tally.votes[code],
  );
  const total = scores.reduce((a, b) => a + b);
  for (const [i, code] of contenders.entries()) shares[code] = scores[i] / total;
}

/** Fills `outcome` with the votes for the queries from `first` on. */
export function predict(
  store: RowStore,
  voters: Voters,
  request: Request,
  first: number,
  { winners, shares }: Outcome,
  onProgress?: Progress,
): void {
  const { queries, mode, among, weights, mix, spread, columns } = request;
  const job = store.plan(queries, { mode, among, onProgress }, request.k, request.oneBitK);
  const k = Math.min(store.size, job.ks?.reduce((a, b) => Math.max(a, b), 1) ?? request.k);
  const mixer = columns && new Mixer(queries, columns);
  const block = Math.floor(BLOCK_SLOTS / k);
  const most = Math.min(block, winners.length) + 2 * spread;
  let room = spare?.deref();
  spare = undefined;
  if (!room || room.ids.length < most * k) room = allocateNeighbours(most, k);
  for (let start = first; start < first + winners.length; start += block) {
    const own: RowRange = { start, end: Math.min(start + block, first + winners.length) };
    const searched = widenRange(own, spread, queries.utterances);
    const { neighbours } = store.search(job, k, searched.start, searched.end - searched.start, room);
    const { counts } = neighbours;
    for (let i = 0; job.ks && i < counts.length; i++)
      counts[i] = Math.min(counts[i], job.ks[searched.start + i]);
    const vote = new NeighbourVote(voters, queries, neighbours, searched.start, weights, spread);
    for (let row = start; row < own.end; row++) {
      vote.open(row);
      vote.count(k);
      if (vote.total === 0) throw damagedModel('its search finds no rows');
      mixer?.open(row);
      winners[row - first] = mixer ? mixer.winner(vote, mix) : vote.winner();
      if (shares) writeShares(shares.subarray((row - first) * voters.classCount), vote, mix, mixer);
    }
  }
  spare = new WeakRef(room);
}
