import type { Codes } from './labels.js';
import type { Neighbours } from './neighbours.js';

export const WEIGHTS = ['uniform', 'distance'] as const;
export type Weights = (typeof WEIGHTS)[number];

/** Counts one query's votes at a time, in time that does not depend on the number of classes. */
export class Ballot {
  /** The weight of each class. */
  readonly votes: Float64Array;
  /** The classes that got a vote, in the order of their nearest neighbour. */
  readonly voted: number[] = [];
  total = 0;

  constructor(
    private readonly codes: Codes,
    classes: number,
    private readonly weights: Weights,
  ) {
    this.votes = new Float64Array(classes);
  }

  /** Counts the nearest k of a query's neighbours. By distance, exact matches outvote all others. */
  count({ ids, distances, counts, k: slots }: Neighbours, query: number, k: number): void {
    const { votes, voted, codes } = this;
    for (const code of voted) votes[code] = 0;
    voted.length = 0;
    const first = query * slots;
    const weighted = this.weights === 'distance';
    const matched = weighted && distances[first] === 0;
    let total = 0;
    for (let slot = first, end = first + Math.min(k, counts[query]); slot < end; slot++) {
      if (matched && distances[slot] > 0) break;
      const code = codes[ids[slot]];
      const weight = weighted && !matched ? 1 / distances[slot] : 1;
      if (votes[code] === 0) voted.push(code);
      votes[code] += weight;
      total += weight;
    }
    this.total = total;
  }

  /** A tie goes to the class with the nearest neighbour, so renaming classes changes nothing. */
  winner(): number {
    let best = this.voted[0];
    for (const code of this.voted) if (this.votes[code] > this.votes[best]) best = code;
    return best;
  }
}
