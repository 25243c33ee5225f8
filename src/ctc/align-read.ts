// Reads words, letters, confidences and gaps off a path.

import type { RowRange, Word } from '../core/types.js';
import type { Posteriorgram } from '../frames/posteriorgram.js';
import { AT_GAP, AT_LABEL } from '../wasm/forced-align.js';
import type { Path, TextWord } from './align-path.js';
import { ANY_LETTER } from './align-spelling.js';
import type { CtcVocabulary } from './vocabulary.js';
import { type WordFrames, toMilliseconds, wordTimes } from './word-times.js';

export interface Stretch {
  start: number;
  end: number;
}

export interface TimedWord extends Stretch {
  confidence: number;
  letters?: Word[];
}

export interface Reading {
  /** For each word of the text. One that the path passed over has nothing. */
  words: (TimedWord | undefined)[];
  /** Speech in gaps, with the model's greedy reading of it. */
  untranscribed: (Stretch & { text: string })[];
}

export interface ReadSettings {
  rows: Posteriorgram;
  vocabulary: CtcVocabulary;
  frameShift: number;
  letters: boolean;
  /** Filled in for the path's rows, if given. */
  frameLabels?: Int32Array;
}

/** A word, or with no `word` the speech in a gap. Each letter has its first frame and its highest probability. */
interface Span extends WordFrames {
  word?: number;
  letters: { text: string; first: number; peak: number }[];
}

/** The most words in a row that are taken as misheard, and the most seconds for each. */
const MOST_MISHEARD = 3;
const LONGEST_MISHEARD = 1.5;

export function roundConfidence(confidence: number): number {
  return Math.round(1e4 * confidence) / 1e4;
}

function probabilityOf({ data, dim, input }: Posteriorgram, row: number, column: number): number {
  const value = data[row * dim + column];
  if (input !== 'logits') return Math.min(1, input === 'probabilities' ? value : Math.exp(value));
  let sum = 0;
  for (let at = row * dim; at < (row + 1) * dim; at++) sum += Math.exp(data[at] - value);
  return 1 / sum || 0;
}

/** The greedy words of some frames. */
function greedyText(best: Int32Array, vocabulary: CtcVocabulary): string {
  const words: number[][] = [[]];
  for (const [frame, label] of best.entries()) {
    if (label === best[frame - 1]) continue;
    if (vocabulary.labels[label].startsWord) words.push([]);
    words.at(-1)!.push(label);
  }
  return words.flatMap((labels) => vocabulary.join(labels) || []).join(' ');
}

/** The words and the speech in gaps along a path, in order of time. It also fills in the frame labels. */
function findSpans(
  { states, best }: Path,
  range: RowRange,
  words: readonly TextWord[],
  { rows, vocabulary, frameLabels }: ReadSettings,
): Span[] {
  const { blank, delimiter } = vocabulary;
  const isText = vocabulary.labels.map(({ kind }) => kind === 'text');
  const endToken = words.reduce(
    (sum, { spelt }) => sum + spelt.labels.length,
    delimiter === undefined ? 0 : -1,
  );
  const spans: Span[] = [];
  const reach = (frame: number, word?: number): Span => {
    let span = spans.at(-1);
    if (!span || span.word !== word) spans.push((span = { word, first: frame, last: frame, letters: [] }));
    span.last = frame;
    return span;
  };
  let [word, firstToken, lastToken] = [0, 0, -1];
  for (let frame = 0; frame < states.length; frame++) {
    const row = range.start + frame;
    const token = states[frame] >> 2;
    const state = states[frame] & 3;
    let label = blank;
    if (state === AT_LABEL) {
      while (token >= firstToken + words[word].spelt.labels.length)
        firstToken += words[word++].spelt.labels.length;
      const { spelt } = words[word];
      const own = spelt.labels[token - firstToken];
      label = own === ANY_LETTER ? best[frame] : own;
      if (own === ANY_LETTER || isText[own]) {
        const { letters } = reach(frame, word);
        if (token !== lastToken)
          letters.push({ text: spelt.letters[token - firstToken], first: frame, peak: 0 });
        lastToken = token;
        const letter = letters.at(-1)!;
        if (own !== ANY_LETTER) letter.peak = Math.max(letter.peak, probabilityOf(rows, row, own));
      }
    } else if (state === AT_GAP) {
      label = best[frame];
      if (isText[label]) reach(frame);
    } else if (token === 0 || token >= endToken) {
      // The pauses at the two ends may hold a delimiter.
      const at = row * rows.dim;
      if (delimiter !== undefined && rows.data[at + delimiter] > rows.data[at + blank]) label = delimiter;
    } else if (words[word].spelt.guessed && token < firstToken + words[word].spelt.labels.length) {
      label = best[frame];
      if (isText[label] && spans.at(-1)?.word === word) reach(frame, word);
    }
    if (frameLabels) frameLabels[row] = label;
  }
  return spans;
}

/**
 * Where a gap holds both a few words of a sentence and a little speech, those words were said in some other way, as a
 * name or an abbreviation may be. They share that speech evenly by letter.
 */
function placeMisheard(spans: readonly Span[], words: readonly TextWord[], frameShift: number): Span[] {
  return spans.flatMap((span, i) => {
    if (span.word !== undefined) return span;
    const [from, to] = [(spans[i - 1]?.word ?? -1) + 1, spans[i + 1]?.word ?? words.length];
    const passed = words.slice(from, to).flatMap(({ spelt, startsSentence }, at) => {
      const letters = spelt.letters.filter(Boolean);
      return letters.length > 0 ? { word: from + at, letters, startsSentence } : [];
    });
    const frames = span.last - span.first + 1;
    const count = passed.reduce((sum, { letters }) => sum + letters.length, 0);
    if (
      passed.length > MOST_MISHEARD ||
      frames < passed.length ||
      frames * frameShift > passed.length * LONGEST_MISHEARD
    )
      return span;
    if (passed[0].startsSentence && (words[to]?.startsSentence ?? true)) return span;
    let used = 0;
    // Each word keeps a frame of its own, and the others go by letter.
    const frameAt = (at: number): number =>
      span.first + at + Math.floor((used * (frames - passed.length)) / count);
    return passed.map(({ word, letters }, at) => ({
      word,
      first: frameAt(at),
      letters: letters.map((text) => {
        const first = frameAt(at);
        used++;
        return { text, first, peak: 0 };
      }),
      last: frameAt(at),
    }));
  });
}

export function readPath(
  path: Path,
  range: RowRange,
  words: readonly TextWord[],
  settings: ReadSettings,
): Reading {
  const { states, best } = path;
  const { vocabulary, frameShift, letters } = settings;
  const spans = placeMisheard(findSpans(path, range, words, settings), words, frameShift);
  const reading: Reading = { words: Array.from(words, () => undefined), untranscribed: [] };
  for (const [i, { start, end }] of wordTimes(spans, states.length, frameShift).entries()) {
    const own = spans[i];
    if (own.word === undefined) {
      const text = greedyText(best.subarray(own.first, own.last + 1), vocabulary);
      reading.untranscribed.push({ start, end, text });
      continue;
    }
    const confidence = roundConfidence(
      own.letters.reduce((sum, { peak }) => sum + peak, 0) / own.letters.length,
    );
    const timed: TimedWord = (reading.words[own.word] = { start, end, confidence });
    if (!letters) continue;
    // The letters fill their word: each lasts until the next is written.
    const named = own.letters.filter(({ text }) => text);
    const startOf = (at: number): number =>
      at === 0 ? start : at === named.length ? end : toMilliseconds(named[at].first * frameShift);
    timed.letters = named.map(({ text, peak }, at) => ({
      text,
      start: startOf(at),
      end: startOf(at + 1),
      confidence: roundConfidence(peak),
    }));
  }
  return reading;
}
