// From a query's neighbours to a tally of their labels.

import type { RowRange } from '../core/types.js';
import type { CheckedRows } from '../frames/row-buffer.js';
import { utteranceAt } from '../frames/segments.js';
import type { Neighbours } from '../search/neighbours.js';
import type { Codes } from './labels.js';
import { Tally } from './tally.js';

export const WEIGHTS = ['uniform', 'distance'] as const;
export type Weights = (typeof WEIGHTS)[number];

export const MAX_SPREAD = 100;

/** The exemplars' labels, as a vote needs them. */
export interface Voters {
  codes: Codes;
  classCount: number;
  /** From `marginsOf`. Only a vote with a spread needs them. */
  margins?: Uint8Array;
}

/**
 * Two numbers for each of `span` rows: how many frames before it and after it may lend their labels, up to
 * MAX_SPREAD. They end at an utterance's edge, and at any row that is not among `allowed`, which must rise.
 */
export function marginsOf(span: number, utterances: readonly RowRange[], allowed: Int32Array): Uint8Array {
  const margins = new Uint8Array(2 * span);
  for (let first = 0, last = 0; first < allowed.length; first = ++last) {
    const { end } = utterances[utteranceAt(utterances, allowed[first])];
    while (allowed[last + 1] === allowed[last] + 1 && allowed[last + 1] < end) last++;
    for (let i = first; i <= last; i++) {
      margins[2 * allowed[i]] = Math.min(i - first, MAX_SPREAD);
      margins[2 * allowed[i] + 1] = Math.min(last - i, MAX_SPREAD);
    }
  }
  return margins;
}

/**
 * Counts one query's votes at a time.
 *
 * With a spread, the neighbours of the queries around it vote too: if row j is near query t + d, the label of
 * row j - d is a vote for query t.
 */
export class NeighbourVote extends Tally {
  /** The query's place among the neighbours, and how many queries before and after it take part. */
  private query = 0;
  private back = 0;
  private ahead = 0;
  private rank = 0;
  private matched = false;

  /** `neighbours` are those of the queries from `first` on. */
  constructor(
    private readonly voters: Voters,
    private readonly queries: CheckedRows,
    private readonly neighbours: Neighbours,
    private readonly first: number,
    private readonly weights: Weights,
    private readonly spread: number,
  ) {
    super(voters.classCount);
  }

  /** Starts on a query, with no votes. */
  open(row: number): void {
    this.clear();
    this.rank = 0;
    this.query = row - this.first;
    if (this.spread > 0) {
      const { start, end } = this.queries.utterances![utteranceAt(this.queries.utterances!, row)];
      this.back = Math.min(this.spread, row - start);
      this.ahead = Math.min(this.spread, end - 1 - row);
    }
    // By distance, exact matches outvote all others.
    this.matched = false;
    for (let step = -this.back; step <= this.ahead && this.weights === 'distance'; step++)
      this.matched ||= this.neighbours.distances[(this.query + step) * this.neighbours.k] === 0;
  }

  /** Counts on, up to the k-th neighbour. */
  count(k: number): void {
    const reach = Math.max(this.back, this.ahead);
    for (; this.rank < k; this.rank++) {
      this.cast(0);
      for (let step = 1; step <= reach; step++) {
        if (step <= this.back) this.cast(-step);
        if (step <= this.ahead) this.cast(step);
      }
    }
  }

  private cast(step: number): void {
    const { ids, distances, counts, k } = this.neighbours;
    const slot = (this.query + step) * k + this.rank;
    if (this.rank >= counts[this.query + step] || (this.matched && distances[slot] > 0)) return;
    const { codes, margins } = this.voters;
    let row = ids[slot];
    if (step !== 0)
      row += step > 0 ? -Math.min(step, margins![2 * row]) : Math.min(-step, margins![2 * row + 1]);
    this.add(codes[row], this.weights === 'distance' && !this.matched ? 1 / distances[slot] : 1);
  }
}
