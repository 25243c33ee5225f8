/** How well the things of one kind were found. The rates are fractions, and 0 where there is nothing to divide by. */
export interface F1Score {
  precision: number;
  recall: number;
  f1: number;
  /** How many are in the same place on both sides. */
  matches: number;
  inReference: number;
  inHypothesis: number;
}

export function f1Score(matches: number, inReference: number, inHypothesis: number): F1Score {
  return {
    precision: matches / (inHypothesis || 1),
    recall: matches / (inReference || 1),
    f1: (2 * matches) / (inReference + inHypothesis || 1),
    matches,
    inReference,
    inHypothesis,
  };
}

export function poolF1(scores: readonly F1Score[]): F1Score {
  const sum = (name: keyof F1Score): number => scores.reduce((total, score) => total + score[name], 0);
  return f1Score(sum('matches'), sum('inReference'), sum('inHypothesis'));
}
