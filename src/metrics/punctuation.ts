// Precision, recall and F1 of punctuation marks and of case. Words are aligned without either, and only the
// equal ones count, so that a misheard word is not also a fault of punctuation.

import type { OptionTypes } from '../core/options.js';
import { fillBlanks } from '../text/references.js';
import { caselessWords, chooseUnit, isUnspaced, linesToNfc } from '../text/words.js';
import { alignTexts } from './alignment.js';
import { type F1Score, f1Score, poolF1 } from './f1.js';
import { SCORE_OPTIONS, type ScoreInput, checkInput } from './statistics.js';

export const PUNCTUATION_OPTIONS: OptionTypes<ScoreInput> = SCORE_OPTIONS;

export interface PunctuationScore {
  /** Also semicolons and colons. */
  comma: F1Score;
  /** Also exclamation marks. */
  fullStop: F1Score;
  question: F1Score;
  /** The three, pooled. */
  marks: F1Score;
  /** Words with a capital. One matches if all its letters have the same case on both sides. */
  case: F1Score;
}

/** Question marks, full stops and commas. A word has the first kind that is among the marks after it. */
const MARKS = [/[?？؟፧]/, /[.!。．！｡।॥۔։።]/, /[,;:，、；：､،؛፣]/];
const CASE = MARKS.length;
/** Those, ellipses, quotation marks and brackets. Hyphens and apostrophes belong to their words. */
const MARK_RUN = /* @__PURE__ */ new RegExp(
  `(?:${MARKS.map(({ source }) => source).join('|')}|[…"“”«»¿¡\\p{Ps}\\p{Pe}])+`,
  'gu',
);

/** Puts spaces for the marks at the ends of words, so that each word keeps its place. "3.5" keeps its point. */
function blankMarks(line: string): string {
  const isEdge = (char = ' '): boolean => char === ' ' || /\s/.test(char) || isUnspaced(char);
  return line.replace(MARK_RUN, (marks, at: number) =>
    isEdge(line[at + marks.length]) || isEdge(line[at - 1]) || /[、-〿！-･]/.test(marks)
      ? ' '.repeat(marks.length)
      : marks,
  );
}

/** One side's lines run together, and where each ends. */
interface Side {
  text: string;
  ends: number[];
}

function sideOf(lines: readonly string[]): Side {
  let end = 0;
  return { text: lines.join(''), ends: lines.map((line) => (end += line.length)) };
}

/** The kind of mark after a word, or -1. A mark may stand apart, as in French, but not lead the next word. */
function markAfter({ text, ends }: Side, line: number, spans: Int32Array, word: number): number {
  const next: number | undefined = spans[2 * word + 2];
  const gap = text.slice(spans[2 * word + 1], next ?? ends[line]);
  if (gap === ' ') return -1;
  const marks = next === undefined || !gap.includes(' ') ? gap : gap.slice(0, gap.lastIndexOf(' '));
  return MARKS.findIndex((pattern) => pattern.test(marks));
}

/** A word as written if it has a capital, and otherwise nothing. */
function capitalized({ text }: Side, spans: Int32Array, word: number): string {
  const form = text.slice(spans[2 * word], spans[2 * word + 1]);
  return form === form.toLowerCase() ? '' : form;
}

export function punctuation(input: ScoreInput): PunctuationScore {
  const given = checkInput(input, PUNCTUATION_OPTIONS);
  const [hypothesis, ...references] = [given.hypothesis, ...fillBlanks(given.references)].map(linesToNfc);
  const alignment = alignTexts(
    {
      hypothesis: hypothesis.map(blankMarks),
      references: references.map((lines) => lines.map(blankMarks)),
      scheme: caselessWords(chooseUnit(references[0])),
    },
    true,
  );
  const [own, ...others] = [hypothesis, ...references].map(sideOf);
  const [matches, inReference, inHypothesis] = [0, 1, 2].map(() => new Float64Array(CASE + 1));
  const count = (wanted: number, found: number, same: boolean): void => {
    if (wanted >= 0) inReference[wanted]++;
    if (found >= 0) inHypothesis[found]++;
    if (wanted >= 0 && same) matches[wanted]++;
  };
  for (let line = 0; line < hypothesis.length; line++) {
    const [words, spans] = [alignment.line(line), alignment.spans(line)];
    const other = others[words.chosen];
    words.partners.forEach((j, i) => {
      if (j < 0 || words.reference[i] !== words.hypothesis[j]) return;
      const wanted = markAfter(other, line, spans.reference, i);
      const found = markAfter(own, line, spans.hypothesis, j);
      count(wanted, found, wanted === found);
      const wantedForm = capitalized(other, spans.reference, i);
      const foundForm = capitalized(own, spans.hypothesis, j);
      count(wantedForm ? CASE : -1, foundForm ? CASE : -1, wantedForm === foundForm);
    });
  }
  const [question, fullStop, comma, cased] = Array.from(matches, (matched, kind) =>
    f1Score(matched, inReference[kind], inHypothesis[kind]),
  );
  return { comma, fullStop, question, marks: poolF1([comma, fullStop, question]), case: cased };
}
