import { argmax } from '../frames/matrix.js';
import type { CheckedRows } from '../frames/row-buffer.js';
import type { Tally } from './tally.js';

/** A class that the network rules out can still win a large vote. */
const LOG_FLOOR = Math.log(1e-7);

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
    private readonly queries: CheckedRows,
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
  contenders({ voted }: Tally, mix: number): readonly number[] {
    return mix < 1 ? voted : this.everyClass;
  }

  /** The logarithm of a class's score. */
  score({ votes, total }: Tally, mix: number, code: number): number {
    return (mix < 1 ? (1 - mix) * Math.log(votes[code] / total) : 0) + mix * this.logOf(code);
  }

  winner(tally: Tally, mix: number): number {
    const contenders = this.contenders(tally, mix);
    let best = contenders[0];
    for (const code of contenders) {
      if (tally.votes[code] <= tally.votes[best] && this.logOf(code) <= this.logOf(best)) continue;
      if (this.score(tally, mix, code) > this.score(tally, mix, best)) best = code;
    }
    return best;
  }
}
