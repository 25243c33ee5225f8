// The log-linear model: a translation scores the sum of its features times their weights.

import { type OptionTypes, invalidOption, option } from '../core/options.js';
import { quote } from '../core/errors.js';
import { COPIES, DISTORTION, INSERTIONS, LANGUAGE, PHRASES, TABLE, WORDS } from '../wasm/translation.js';

/** Where each feature stands in the kernels' vectors. The table's own follow, from TABLE on. */
const PLACES = {
  languageModel: LANGUAGE,
  words: WORDS,
  phrases: PHRASES,
  distortion: DISTORTION,
  copies: COPIES,
  insertions: INSERTIONS,
};
const NAMES = /* @__PURE__ */ (Object.keys(PLACES) as (keyof typeof PLACES)[]).sort(
  (a, b) => PLACES[a] - PLACES[b],
);

/** A translation's features, or their weights. */
export interface Features {
  /** The log-probability, to base 10. */
  languageModel: number;
  /** Counts of target tokens, of phrases, and of source tokens jumped over. */
  words: number;
  phrases: number;
  distortion: number;
  /** Counts of tokens passed through unchanged, and of punctuation marks inserted. */
  copies: number;
  insertions: number;
  /** The sum of each of the phrase table's features. */
  table: number[];
}

export const WEIGHT_OPTIONS: OptionTypes<Features> = {
  languageModel: 'number',
  words: 'number',
  phrases: 'number',
  distortion: 'number',
  copies: 'number',
  insertions: 'number',
  table: 'object',
};

export function toFeatures(vector: ArrayLike<number>): Features {
  const values = Array.from(vector);
  return {
    ...Object.fromEntries(NAMES.map((name, i) => [name, values[i]])),
    table: values.slice(TABLE),
  } as Features;
}

/** A table's features past the given weights get none. */
export function toVector(weights: Features, width: number): number[] {
  if (!Array.isArray(weights.table) || weights.table.slice(Math.max(width, 4)).some(Boolean))
    throw invalidOption(
      `${option('weights.table')} must list at most ${width} numbers, one for each of the table's scores`,
    );
  const vector = [
    ...NAMES.map((name) => weights[name]),
    ...Array.from({ length: width }, (_, i) => weights.table[i] ?? 0),
  ];
  const wrong = vector.findIndex((weight) => typeof weight !== 'number' || !(Math.abs(weight) <= 1e6));
  if (wrong >= 0)
    throw invalidOption(
      `the weight of ${NAMES[wrong] ?? 'a table score'} is ${quote(vector[wrong])}; give a number up to a million`,
    );
  return vector;
}

/** Where tuning starts. They also serve a corpus that is too small to tune on. */
export function usualWeights(oneLanguage: boolean): Features {
  return oneLanguage
    ? {
        languageModel: 1,
        words: 0.5,
        phrases: 0,
        distortion: -0.3,
        copies: -1,
        insertions: -1,
        table: [0.4, 0.3, 0.6, 0.2],
      }
    : {
        languageModel: 1,
        words: 1,
        phrases: 0.2,
        distortion: -0.3,
        copies: -5,
        insertions: -1,
        table: [0.2, 0.2, 0.4, 0.2],
      };
}
