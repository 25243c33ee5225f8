// One call of a classifier: searches and votes, for any range of its queries.

import { damagedModel } from '../core/model-file.js';
import { allocateArray } from '../core/memory.js';
import { utteranceAt } from '../frames/segments.js';
import type { Progress, RowRange } from '../core/types.js';
import type { Codes } from './labels.js';
import { type Neighbours, allocateNeighbours } from '../search/neighbours.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import type { Posteriors } from '../frames/row-buffer.js';
import { isHashed } from '../search/searcher.js';
import { Ballot, Electorate, Mixer } from './vote.js';
import type { VoteSettings } from './vote-settings.js';

/** The paper's k: over all rows, in a 1-bit bucket, and in a finer one. */
export const [ALL_ROWS_K, ONE_BIT_K, FINER_K] = [150, 20, 11];

/** Neighbours held at once. Large blocks search faster, since their queries share more leaves. */
const BLOCK_SLOTS = 2 ** 23;

/** The last call's arrays, to use again: the collector is slow to notice large dead ones. */
let spare: WeakRef<Neighbours> | undefined;

export interface Request extends VoteSettings {
  queries: Posteriors;
  /** The column of each class, if the vote is mixed. */
  columns?: number[];
  among?: Int32Array;
}

export function electorateOf(index: PosteriorIndex, codes: Codes, classCount: number): Electorate {
  const holds = index.size < index.span ? (row: number): boolean => index.has(row) : undefined;
  return new Electorate(codes, classCount, index.utterances, holds);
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

/** A range and the rows within `spread` of it, in its own utterances. */
export function withSpread({ utterances }: Posteriors, { start, end }: RowRange, spread: number): RowRange {
  if (spread === 0) return { start, end };
  return {
    start: Math.max(start - spread, utterances![utteranceAt(utterances!, start)].start),
    end: Math.min(end + spread, utterances![utteranceAt(utterances!, end - 1)].end),
  };
}

function writeShares(shares: Float32Array, ballot: Ballot, mix: number, mixer?: Mixer): void {
  const contenders = mixer?.contenders(ballot, mix) ?? ballot.voted;
  const scores = contenders.map((code) =>
    mixer ? Math.exp(mixer.score(ballot, mix, code)) : ballot.votes[code],
  );
  const total = scores.reduce((a, b) => a + b);
  for (const [i, code] of contenders.entries()) shares[code] = scores[i] / total;
}

/** Fills `outcome` with the votes for the queries from `first` on. */
export function elect(
  index: PosteriorIndex,
  electorate: Electorate,
  { queries, k: given, mode, weights, mix, spread, columns, among }: Request,
  first: number,
  { winners, shares }: Outcome,
  onProgress?: Progress,
): void {
  const usual = given ?? (isHashed(mode) ? FINER_K : ALL_ROWS_K);
  const job = index.plan(queries, { mode, among, onProgress }, usual, given ?? ONE_BIT_K);
  const k = Math.min(index.size, job.ks?.reduce((a, b) => Math.max(a, b), 1) ?? usual);
  const mixer = columns && new Mixer(queries, columns);
  const classes = electorate.classCount;
  const block = Math.floor(BLOCK_SLOTS / k);
  const most = Math.min(block, winners.length) + 2 * spread;
  let room = spare?.deref();
  spare = undefined;
  if (!room || room.ids.length < most * k) room = allocateNeighbours(most, k);
  for (let start = first; start < first + winners.length; start += block) {
    const end = Math.min(start + block, first + winners.length);
    const searched = withSpread(queries, { start, end }, spread);
    const { neighbours } = index.run(job, k, searched.start, searched.end - searched.start, room);
    const { counts } = neighbours;
    for (let i = 0; job.ks && i < counts.length; i++)
      counts[i] = Math.min(counts[i], job.ks[searched.start + i]);
    const ballot = new Ballot(electorate, queries, neighbours, searched.start, weights, spread);
    for (let row = start; row < end; row++) {
      ballot.open(row);
      ballot.count(k);
      if (ballot.total === 0) throw damagedModel('its search finds no rows');
      mixer?.open(row);
      winners[row - first] = mixer ? mixer.winner(ballot, mix) : ballot.winner();
      if (shares) writeShares(shares.subarray((row - first) * classes), ballot, mix, mixer);
    }
  }
  spare = new WeakRef(room);
}
