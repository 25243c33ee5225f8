// One call of a classifier: searches and votes, for any range of its queries.

import { utteranceAt } from '../segments.js';
import type { RowRange } from '../types.js';
import type { PosteriorIndex } from './posterior-index.js';
import type { Posteriors } from './row-buffer.js';
import type { SearchJob } from './searcher.js';
import { Ballot, type Electorate, Mixer } from './vote.js';
import type { VoteSettings } from './vote-settings.js';

/** Neighbours held at once. Large blocks search faster, since their queries share more leaves. */
const BLOCK_SLOTS = 2 ** 23;

export interface Election extends Omit<VoteSettings, 'mode'> {
  job: SearchJob;
  /** The greatest k of any query. */
  k: number;
  /** The column of each class, if the vote is mixed. */
  columns?: number[];
}

export interface Outcome {
  /** Each query's class. */
  winners: Int32Array;
  /** Each query's share for each class, if it is wanted. */
  shares?: Float32Array;
}

/** The queries whose neighbours vote for those of a range. */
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
  { job, k, weights, mix, spread, columns }: Election,
  first: number,
  { winners, shares }: Outcome,
): void {
  const mixer = columns && new Mixer(job.queries, columns);
  const classes = electorate.classCount;
  const block = Math.floor(BLOCK_SLOTS / k);
  for (let start = first; start < first + winners.length; start += block) {
    const end = Math.min(start + block, first + winners.length);
    const searched = withSpread(job.queries, { start, end }, spread);
    const { neighbours } = index.run(job, k, searched.start, searched.end - searched.start);
    const { counts } = neighbours;
    for (let i = 0; job.ks && i < counts.length; i++)
      counts[i] = Math.min(counts[i], job.ks[searched.start + i]);
    const ballot = new Ballot(electorate, job.queries, neighbours, searched.start, weights, spread);
    for (let row = start; row < end; row++) {
      ballot.open(row);
      ballot.count(k);
      mixer?.open(row);
      winners[row - first] = mixer ? mixer.winner(ballot, mix) : ballot.winner();
      if (shares) writeShares(shares.subarray((row - first) * classes), ballot, mix, mixer);
    }
  }
}
