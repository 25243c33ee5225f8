/** The votes for each class. Clearing and reading it take time in proportion to the classes that got a vote. */
export class Tally {
  readonly votes: Float64Array;
  /** The classes that got a vote, in the order of their first. */
  readonly voted: number[] = [];
  total = 0;

  constructor(classCount: number) {
    this.votes = new Float64Array(classCount);
  }

  clear(): void {
    for (const code of this.voted) this.votes[code] = 0;
    this.voted.length = this.total = 0;
  }

  add(code: number, weight: number): void {
    if (this.votes[code] === 0) this.voted.push(code);
    this.votes[code] += weight;
    this.total += weight;
  }

  /**
   * Classes within `tolerance` of each other tie. A tie goes to the class with the greater `precedence`, and then to
   * the one voted for first, so renaming classes changes nothing.
   */
  winner(precedence?: readonly number[], tolerance = 0): number {
    const { votes, voted } = this;
    let best = voted[0];
    for (const code of voted) {
      const lead = votes[code] - votes[best];
      if (lead > tolerance || (precedence && lead >= -tolerance && precedence[code] > precedence[best]))
        best = code;
    }
    return best;
  }
}
