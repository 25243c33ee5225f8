// Every metric is counts for each line, summed and then scored. The bootstrap resamples the same counts.

import { type OptionTypes, checkOptions } from '../core/options.js';
import { type References, checkLines, checkReferences } from '../text/references.js';

export interface ScoreInput {
  reference: References;
  hypothesis: string | readonly string[];
}

export const SCORE_OPTIONS: OptionTypes<ScoreInput> = {
  reference: ['string', 'object'],
  hypothesis: ['string', 'object'],
};

export interface Statistics {
  /** `width` counts for each line. */
  rows: Float64Array;
  width: number;
  score(sums: Float64Array): number;
}

/** The release of sacreBLEU whose scores these equal. */
export const SACREBLEU_VERSION = '2.6.0';

export function checkInput<Input extends ScoreInput>(
  input: Input,
  types: OptionTypes<Input>,
): {
  references: readonly (readonly string[])[];
  hypothesis: readonly string[];
} {
  const hypothesis = checkLines('hypothesis', input?.hypothesis);
  const references = checkReferences(input.reference, hypothesis.length);
  checkOptions(input, types);
  return { references, hypothesis };
}

export function sumRows({ rows, width }: Statistics): Float64Array {
  const sums = new Float64Array(width);
  for (let first = 0; first < rows.length; first += width) {
    for (let i = 0; i < width; i++) sums[i] += rows[first + i];
  }
  return sums;
}

export function signatureOf(fields: Record<string, string | number | boolean>): string {
  const text = (value: string | number | boolean): string | number =>
    typeof value === 'boolean' ? (value ? 'yes' : 'no') : value;
  return Object.entries({ ...fields, version: SACREBLEU_VERSION })
    .map(([name, value]) => `${name}:${text(value)}`)
    .join('|');
}
