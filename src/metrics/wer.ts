// Word and character error rates.

import { EarshotError } from '../core/errors.js';
import { type OptionTypes, checkChoice, checkInteger, option } from '../core/options.js';
import type { Edit } from '../text/edit-distance.js';
import {
  NORMALIZER_TYPES,
  type Normalizer,
  normalizeLines,
  normalizerName,
  rewriteLines,
  wordScheme,
} from '../text/normalize.js';
import { fillBlanks } from '../text/references.js';
import { UNITS, type Unit, chooseUnit, codePoints, lacksSpaces, tidySpaces } from '../text/words.js';
import {
  type Alignment,
  ERROR_WIDTH,
  type Texts,
  alignTexts,
  confusionsOf,
  countErrors,
  editsOf,
} from './alignment.js';
import { SCORE_OPTIONS, type ScoreInput, type Statistics, checkInput, sumRows } from './statistics.js';

export interface ErrorRateOptions {
  /** By default, text is compared as it is. */
  normalize?: Normalizer;
  /** Lists this many of the commonest errors. Default 0. */
  confusions?: number;
  /** Gives each line's alignment. */
  alignments?: boolean;
}

export const CER_OPTIONS: OptionTypes<ScoreInput & ErrorRateOptions> = {
  ...SCORE_OPTIONS,
  normalize: NORMALIZER_TYPES,
  confusions: 'number',
  alignments: 'boolean',
};

export interface WerOptions extends ErrorRateOptions {
  /** By default words, and text that lacks spaces is refused. */
  unit?: Unit;
  /** A code, or a pair such as 'zh-en'. It says whether the text lacks spaces. */
  language?: string;
}

export const WER_OPTIONS: OptionTypes<ScoreInput & WerOptions> = {
  ...CER_OPTIONS,
  unit: 'string',
  language: 'string',
};

export interface ErrorCounts {
  errors: number;
  substitutions: number;
  deletions: number;
  insertions: number;
  /** Names the unit and the normaliser. */
  signature: string;
  confusions?: (Edit<string> & { count: number })[];
  alignments?: Edit<string>[][];
}

export interface WerScore extends ErrorCounts {
  /** Errors over reference words, as a fraction. With no reference words, the number of errors. */
  wer: number;
  referenceWords: number;
}

export interface CerScore extends ErrorCounts {
  cer: number;
  referenceCharacters: number;
}

export interface ErrorStatistics extends Statistics {
  unit: Unit;
  signature: string;
}

export type ErrorAlignment = ErrorStatistics & Alignment;

function scoreSums(sums: Float64Array): number {
  return (sums[0] + sums[1] + sums[2]) / (sums[3] || 1);
}

function prepare(input: ScoreInput & WerOptions): [Texts, Omit<ErrorStatistics, 'rows'>] {
  const given = checkInput(input, WER_OPTIONS);
  const { normalize, language } = input;
  const [unit, name] = [checkChoice('unit', input.unit ?? 'word', UNITS), normalizerName(normalize)];
  // Text that a segmenter has split on both sides has words to count.
  if (
    !input.unit &&
    chooseUnit(given.references[0], language) === 'mixed' &&
    (language || lacksSpaces(given.references[0]) || lacksSpaces(given.hypothesis))
  ) {
    throw new EarshotError(
      `the text has no spaces between its words; use the metric cer, or set ${option('unit', 'mixed')} for the mixed error rate, or ${option('unit', 'word')} to count what lies between spaces`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  }
  const [hypothesis, ...references] = [given.hypothesis, ...fillBlanks(given.references)].map((lines) => {
    if (unit !== 'char') return rewriteLines(lines, normalize);
    return (name === 'basic' ? normalizeLines(lines, name) : rewriteLines(lines, normalize)).map(tidySpaces);
  });
  const scheme = unit === 'char' ? codePoints() : wordScheme(unit, normalize);
  const signature = `nrefs:${references.length}|unit:${unit}|norm:${name}`;
  return [
    { hypothesis, references, scheme },
    { width: ERROR_WIDTH, score: scoreSums, unit, signature },
  ];
}

/** Each line's counts. */
export function errorStatistics(input: ScoreInput & WerOptions): ErrorStatistics {
  const [texts, statistics] = prepare(input);
  return { ...statistics, rows: countErrors(texts) };
}

/** Each line's counts and alignment, from one pass. */
export function errorAlignment(input: ScoreInput & WerOptions): ErrorAlignment {
  const [texts, statistics] = prepare(input);
  return { ...statistics, ...alignTexts(texts) };
}

export function errorTotals(statistics: ErrorStatistics): WerScore {
  const sums = sumRows(statistics);
  const [substitutions, deletions, insertions, referenceWords] = sums;
  const errors = substitutions + deletions + insertions;
  return {
    wer: scoreSums(sums),
    errors,
    substitutions,
    deletions,
    insertions,
    referenceWords,
    signature: statistics.signature,
  };
}

/** Compares words as given, after NFC. */
export function wer(input: ScoreInput & WerOptions): WerScore {
  const confusions = checkInteger('confusions', input?.confusions ?? 0, 0, 2 ** 31);
  if (!confusions && !input?.alignments) return errorTotals(errorStatistics(input));
  const alignment = errorAlignment(input);
  const length = alignment.rows.length / ERROR_WIDTH;
  return {
    ...errorTotals(alignment),
    ...(confusions > 0 && { confusions: confusionsOf(alignment, confusions) }),
    ...(input.alignments && { alignments: Array.from({ length }, (_, line) => editsOf(alignment, line)) }),
  };
}

/** Compares code points, after NFC. White space between words counts as one, except in unspaced scripts. */
export function cer(input: ScoreInput & ErrorRateOptions): CerScore {
  checkInput(input, CER_OPTIONS);
  const { wer: rate, referenceWords, ...counts } = wer({ ...input, unit: 'char' });
  return { cer: rate, ...counts, referenceCharacters: referenceWords };
}
