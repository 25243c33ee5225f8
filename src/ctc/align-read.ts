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

export function readPath(
  { states, best }: Path,
  range: RowRange,
  words: readonly TextWord[],
  { rows, vocabulary, frameShift, letters, frameLabels }: ReadSettings,
): Reading {
  const isText = vocabulary.labels.map(({ kind }) => kind === 'text');
  // A word, or with no `word` the speech in a gap. Each letter has its first frame and its highest probability.
  type Span = WordFrames & { word?: number; letters: { text: string; first: number; peak: number }[] };
  const spans: Span[] = [];
  const endToken = words.reduce((sum, { spelt }) => sum + spelt.labels.length, -1);
  let span: Span | undefined;
  let [word, firstToken, lastToken] = [0, 0, -1];
  for (let frame = 0; frame < states.length; frame++) {
    const token = states[frame] >> 2;
    const state = states[frame] & 3;
    let label = state === AT_GAP ? best[frame] : vocabulary.blank;
    if (state === AT_GAP && isText[label]) {
      if (!span || span.word !== undefined) spans.push((span = { first: frame, last: frame, letters: [] }));
      span.last = frame;
    } else if (state === AT_LABEL) {
      while (token >= firstToken + words[word].spelt.labels.length)
        firstToken += words[word++].spelt.labels.length;
      const { spelt } = words[word];
      label = spelt.labels[token - firstToken];
      const known = label !== ANY_LETTER;
      if (!known) label = best[frame];
      if (!known || isText[label]) {
        if (span?.word !== word) spans.push((span = { word, first: frame, last: frame, letters: [] }));
        span!.last = frame;
        if (token !== lastToken)
          span!.letters.push({ text: spelt.letters[token - firstToken], first: frame, peak: 0 });
        lastToken = token;
        const letter = span!.letters.at(-1)!;
        if (known) letter.peak = Math.max(letter.peak, probabilityOf(rows, range.start + frame, label));
      }
    } else if (best[frame] === vocabulary.delimiter && (token === 0 || token === endToken)) {
      // The pauses at the two ends may hold a delimiter.
      label = best[frame];
    }
    if (frameLabels) frameLabels[range.start + frame] = label;
  }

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
