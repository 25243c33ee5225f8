// Word and character error rates.

import { EarshotError } from '../core/errors.js';
import { type OptionTypes, checkChoice, checkInteger, option } from '../core/options.js';
import { type Edit, editOf } from '../text/edit-distance.js';
import { Lexicon, lineStarts } from '../text/lexicon.js';
import { alignPairs, eachStep } from '../text/pairs.js';
import { codePoints, lacksSpaces, plainWords, toNfc } from '../text/words.js';
import { textModule } from '../wasm/text.js';
import { SCORE_OPTIONS, type ScoreInput, type Statistics, checkInput, sumRows } from './statistics.js';

export interface ErrorRateOptions {
  /** Lower-cases, and strips `.,?!;:…` from both ends of each word. */
  normalize?: boolean;
  /** Lists this many of the commonest errors. Default 0. */
  confusions?: number;
  /** Gives each line's alignment. */
  alignments?: boolean;
}

export const CER_OPTIONS: OptionTypes<ScoreInput & ErrorRateOptions> = {
  ...SCORE_OPTIONS,
  normalize: 'boolean',
  confusions: 'number',
  alignments: 'boolean',
};

export interface WerOptions extends ErrorRateOptions {
  /** By default words, and text that lacks spaces is refused. */
  unit?: 'word' | 'char';
}

export const WER_OPTIONS: OptionTypes<ScoreInput & WerOptions> = { ...CER_OPTIONS, unit: 'string' };

export interface ErrorCounts {
  errors: number;
  substitutions: number;
  deletions: number;
  insertions: number;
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

/** A line's counts: substitutions, deletions, insertions and reference words. */
const WIDTH = 4;

/** Calls `visit` with the word numbers of each step of a line's alignment; 0 on the side that has no word. */
type Steps = (line: number, visit: (reference: number, hypothesis: number) => void) => void;

function normalizeLine(line: string): string {
  const isEdge = (char?: string): boolean => !char || /\p{White_Space}/u.test(char);
  return line
    .toLowerCase()
    .replace(/[.,?!;:…]+/g, (marks, at: number, text: string) =>
      isEdge(text[at - 1]) || isEdge(text[at + marks.length]) ? '' : marks,
    );
}

function scoreSums([substitutions, deletions, insertions, length]: Float64Array): number {
  return (substitutions + deletions + insertions) / (length || 1);
}

function describe(
  input: ErrorRateOptions,
  lexicon: Lexicon,
  lines: number,
  steps: Steps,
): Pick<ErrorCounts, 'confusions' | 'alignments'> {
  const words: string[] = [];
  const wordOf = (id: number): string | undefined => (id ? (words[id] ??= lexicon.word(id)) : undefined);
  const details: Pick<ErrorCounts, 'confusions' | 'alignments'> = {};
  if (input.confusions) {
    const base = lexicon.size + 1;
    const counts = new Map<number, number>();
    for (let line = 0; line < lines; line++) {
      steps(line, (a, b) => a === b || counts.set(a * base + b, (counts.get(a * base + b) ?? 0) + 1));
    }
    const commonest = [...counts].toSorted((a, b) => b[1] - a[1]).slice(0, input.confusions);
    details.confusions = commonest.map(([key, count]) => ({
      ...editOf(wordOf(Math.floor(key / base)), wordOf(key % base)),
      count,
    }));
  }
  if (input.alignments) {
    details.alignments = Array.from({ length: lines }, (_, line) => {
      const edits: Edit<string>[] = [];
      steps(line, (a, b) => edits.push(editOf(wordOf(a), wordOf(b))));
      return edits;
    });
  }
  return details;
}

export function errorStatistics(
  input: ScoreInput & WerOptions,
): Statistics & Pick<ErrorCounts, 'confusions' | 'alignments'> {
  const { references, hypothesis } = checkInput(input, WER_OPTIONS);
  const byCharacter = checkChoice('unit', input.unit ?? 'word', ['word', 'char']) === 'char';
  checkInteger('confusions', input.confusions ?? 0, 0, 2 ** 31);
  if (!input.unit && lacksSpaces(references[0])) {
    throw new EarshotError(
      `the text has no spaces between its words; use the metric cer, or set ${option('unit', 'word')} to count whole phrases as words`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  }
  const prepare = (line: string): string => {
    const text = toNfc(input.normalize ? normalizeLine(line) : line);
    return byCharacter ? text.replace(/\p{White_Space}{2,}/gu, ' ').trim() : text;
  };
  return textModule().borrow((workspace) => {
    const lexicon = new Lexicon(workspace);
    const [own, ...others] = [hypothesis, ...references].map((lines) =>
      lexicon.encode(lines.map(prepare), byCharacter ? codePoints() : plainWords()),
    );
    const aligned = others.map((other) => alignPairs(workspace, lexicon.size, other, own));
    // Each line counts against the first reference with the fewest errors.
    const rows = Float64Array.from(aligned[0].counts);
    const chosen = new Uint32Array(hypothesis.length);
    for (let r = 1; r < aligned.length; r++) {
      const { counts } = aligned[r];
      for (let at = 0; at < rows.length; at += WIDTH) {
        if (counts[at] + counts[at + 1] + counts[at + 2] >= rows[at] + rows[at + 1] + rows[at + 2]) continue;
        rows.set(counts.subarray(at, at + WIDTH), at);
        chosen[at / WIDTH] = r;
      }
    }
    const [ownStarts, ...starts] = [own, ...others].map((text) => lineStarts(workspace, text));
    const steps: Steps = (line, visit) => {
      const r = chosen[line];
      const { i32 } = workspace;
      const partners = workspace.integers(aligned[r].partners + 4 * starts[r][line], rows[line * WIDTH + 3]);
      const [first, second] = [others[r].ids / 4 + starts[r][line], own.ids / 4 + ownStarts[line]];
      eachStep(partners, ownStarts[line + 1] - ownStarts[line], (i, j) =>
        visit(i < 0 ? 0 : i32[first + i], j < 0 ? 0 : i32[second + j]),
      );
    };
    return { rows, width: WIDTH, score: scoreSums, ...describe(input, lexicon, hypothesis.length, steps) };
  });
}

/** Compares words as given, after NFC. */
export function wer(input: ScoreInput & WerOptions): WerScore {
  const statistics = errorStatistics(input);
  const { confusions, alignments } = statistics;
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
    ...(confusions && { confusions }),
    ...(alignments && { alignments }),
  };
}

/** Compares code points, after NFC. White space between words counts as one character. */
export function cer(input: ScoreInput & ErrorRateOptions): CerScore {
  checkInput(input, CER_OPTIONS);
  const { wer: rate, referenceWords, ...counts } = wer({ ...input, unit: 'char' });
  return { cer: rate, ...counts, referenceCharacters: referenceWords };
}
