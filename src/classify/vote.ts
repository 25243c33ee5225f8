// From a query's neighbours to its label.

import { utteranceAt } from '../frames/segments.js';
import type { Utterance } from '../core/types.js';
import { argmax } from './evaluation.js';
import type { Codes } from './labels.js';
import type { Neighbours } from '../search/neighbours.js';
import type { Posteriors } from '../frames/row-buffer.js';

export const WEIGHTS = ['uniform', 'distance'] as const;
export type Weights = (typeof WEIGHTS)[number];

export const MAX_SPREAD = 100;

/** A class that the network rules out can still win a large vote. */
const LOG_FLOOR = Math.log(1e-7);

/** The exemplars' labels, as votes need them. */
export class Electorate {
  private margins?: Uint8Array;

  /** `holds` says whether a row is still there, if any has gone. */
  constructor(
    readonly codes: Codes,
    readonly classCount: number,
    private readonly utterances: readonly Utterance[] = [],
    private readonly holds?: (row: number) => boolean,
  ) {}

  /** Two numbers for each row: the frames before and after it, to an edge or a removed row, up to MAX_SPREAD. */
  get room(): Uint8Array {
    if (this.margins) return this.margins;
    const room = new Uint8Array(2 * this.codes.length);
    for (const utterance of this.utterances) {
      for (let { start } = utterance, end = start; start < utterance.end; start = ++end) {
        while (end < utterance.end && (this.holds?.(end) ?? true)) end++;
        for (let row = start; row < end; row++) {
          room[2 * row] = Math.min(row - start, MAX_SPREAD);
          room[2 * row + 1] = Math.min(end - 1 - row, MAX_SPREAD);
        }
      }
    }
    return (this.margins = room);
  }
}

/**
 * Counts one query's votes at a time, in time that does not depend on the number of classes.
 *
 * With a spread, the neighbours of the queries around it vote too: if row j is near query t + d, the label of
 * row j - d is a vote for query t.
 */
export class Ballot {
  /** The weight of each class. */
  readonly votes: Float64Array;
  /** The classes that got a vote, in the order of their nearest neighbour. */
  readonly voted: number[] = [];
  total = 0;
  private readonly room: Uint8Array;
  /** The query's place among the neighbours, and the steps from it to the queries that take part. */
  private query = 0;
  private back = 0;
  private ahead = 0;
  private rank = 0;
  private matched = false;

  /** `neighbours` are those of the queries from `first` on. */
  constructor(
    private readonly electorate: Electorate,
    private readonly queries: Posteriors,
    private readonly neighbours: Neighbours,
    private readonly first: number,
    private readonly weights: Weights,
    private readonly spread: number,
  ) {
    this.votes = new Float64Array(electorate.classCount);
    this.room = spread > 0 ? electorate.room : new Uint8Array(0);
  }

  /** Starts on a query, with no votes. */
  open(row: number): void {
    for (const code of this.voted) this.votes[code] = 0;
    this.voted.length = this.total = this.rank = 0;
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
    let row = ids[slot];
    if (step !== 0)
      row += step > 0 ? -Math.min(step, this.room[2 * row]) : Math.min(-step, this.room[2 * row + 1]);
    const code = this.electorate.codes[row];
    const weight = this.weights === 'distance' && !this.matched ? 1 / distances[slot] : 1;
    if (this.votes[code] === 0) this.voted.push(code);
    this.votes[code] += weight;
    this.total += weight;
  }

  /** A tie goes to the class with the nearest neighbour, so renaming classes changes nothing. */
  winner(): number {
    let best = this.voted[0];
    for (const code of this.voted) if (this.votes[code] > this.votes[best]) best = code;
    return best;
  }
}

/** Mixes a vote with the network's own opinion: a class scores vote^(1 - mix) × posterior^mix. */
export class Mixer {
  private readonly everyClass: number[];
  /** For each class, the logarithm of its posterior over the row's greatest, and the row that it is of. */
  private readonly logs: Float64Array;
  private readonly rows: Int32Array;
  private row = -1;
  private peak = 0;

  /** `columns` has the column of each class. */
  constructor(
    private readonly queries: Posteriors,
    private readonly columns: readonly number[],
  ) {
    this.everyClass = [...columns.keys()];
    this.logs = new Float64Array(columns.length);
    this.rows = new Int32Array(columns.length).fill(-1);
  }

  open(row: number): void {
    this.row = row;
    this.peak = this.queries.data[row * this.queries.dim + argmax(this.queries, row)];
  }

  private logOf(code: number): number {
    if (this.rows[code] !== this.row) {
      const { data, dim, input } = this.queries;
      const value = data[this.row * dim + this.columns[code]];
      const log = input === 'probabilities' ? Math.log(value / this.peak) : value - this.peak;
      this.logs[code] = Math.max(log, LOG_FLOOR);
      this.rows[code] = this.row;
    }
    return this.logs[code];
  }

  /** The classes that can score above zero. */
  contenders({ voted }: Ballot, mix: number): readonly number[] {
    return mix < 1 ? voted : this.everyClass;
  }

  /** The logarithm of a class's score. */
  score({ votes, total }: Ballot, mix: number, code: number): number {
    return (mix < 1 ? (1 - mix) * Math.log(votes[code] / total) : 0) + mix * this.logOf(code);
  }

  winner(ballot: Ballot, mix: number): number {
    const contenders = this.contenders(ballot, mix);
    let best = contenders[0];
    for (const code of contenders) {
      if (ballot.votes[code] <= ballot.votes[best] && this.logOf(code) <= this.logOf(best)) continue;
      if (this.score(ballot, mix, code) > this.score(ballot, mix, best)) best = code;
    }
    return best;
  }
}
