// The accuracy of `classify`, from one run or from the shards of one.

import { formatCount } from '../core/errors.js';
import type { Confusion, Evaluation } from '../classify/evaluation.js';
import { percent } from './print.js';

/** Counts of queries. */
export interface Hits {
  queries: number;
  right: number;
  argmaxRight: number | null;
  confusion?: Confusion;
}

export type Accuracy = Pick<Evaluation, 'accuracy' | 'argmaxAccuracy'> & { queries: number };

export function hitsOf(evaluation?: Evaluation): Hits {
  const { predictions = [], accuracy = 0, argmaxAccuracy = 0 } = evaluation ?? {};
  const queries = predictions.length;
  const argmaxRight = argmaxAccuracy === null ? null : Math.round(argmaxAccuracy * queries);
  return { queries, right: Math.round(accuracy * queries), argmaxRight };
}

export function accuracyOf(shards: readonly Hits[]): Accuracy {
  const sum = (name: Exclude<keyof Hits, 'confusion'>): number =>
    shards.reduce((total, hits) => total + (hits[name] ?? NaN), 0);
  const [queries, argmaxRight] = [sum('queries'), sum('argmaxRight')];
  return {
    queries,
    accuracy: sum('right') / queries,
    argmaxAccuracy: Number.isNaN(argmaxRight) ? null : argmaxRight / queries,
  };
}

export function accuracyRows({ queries, accuracy, argmaxAccuracy }: Accuracy): string[][] {
  return [
    ['Queries', formatCount(queries)],
    ['Accuracy', percent(accuracy)],
    ...(argmaxAccuracy === null ? [] : [['Argmax accuracy', percent(argmaxAccuracy)]]),
  ];
}
