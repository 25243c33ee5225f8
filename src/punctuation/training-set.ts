// Tagged texts as arrays of features and labels, and the batches that are drawn from them.

import {
  FEATURES,
  FeatureWriter,
  PAUSE,
  UNKNOWN_PAUSE,
  UNKNOWN_WORD,
  WORD,
  FIRST_WORD,
  keyOf,
  pauseRow,
  pauseRows,
  wordRows,
} from './features.js';
import { HEAD_NAMES, type Head } from './learner.js';
import { CAPITALIZED, LOWER, MARKS, SPECIAL, capitalize, endsSentence, upperCase } from './tags.js';
import type { TaggedWord } from './training-text.js';

export interface TaggedText {
  words: TaggedWord[];
  weight: number;
}

/** Some whole sentences, as a range of words. */
export interface Passage {
  start: number;
  end: number;
  weight: number;
}

const MOST_WORDS = 30_000;
/** A passage ends with the first sentence that brings it to this many words. */
const PASSAGE_WORDS = 70;
/** The share of passages that are followed by padding, as the end of a text is. */
const PADDED = 0.15;
/**
 * One model serves text with the times of words, of cues and of nothing. So some stretches of timed text lose all their
 * pauses, and some keep only a few of the longer ones.
 */
const [UNTIMED, CUED] = [0.12, 0.12];
const CUE_PAUSE = /* @__PURE__ */ pauseRow(0.1);
const NO_LABEL = -1;

function caseOf(word: string, form: string): number {
  if (form === word) return LOWER;
  return form === capitalize(word) ? CAPITALIZED : SPECIAL;
}

function increment(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function commonestFirst(counts: Map<string, number>): [string, number][] {
  return [...counts].toSorted((a, b) => b[1] - a[1]);
}

export class TrainingSet {
  readonly vocabulary: string[];
  /** The commonest special form of each word, where that is not upper case. */
  readonly forms: string[];
  /** Words in one epoch, on average. */
  readonly epochWords: number;
  private readonly counts: number[];
  private readonly features: Int32Array;
  private readonly labels: Record<Head, Int8Array>;
  private readonly passages: Passage[] = [];

  constructor(texts: readonly TaggedText[]) {
    const [keys, forms] = [new Map<string, number>(), new Map<string, number>()];
    let size = 0;
    for (const { words } of texts) {
      size += words.length;
      for (const { word, form, initial } of words) {
        increment(keys, keyOf(word));
        if (form && !(initial && caseOf(word, form) === CAPITALIZED)) increment(forms, form);
      }
    }
    const known = commonestFirst(keys).filter(([, count], rank) => count > 1 && rank < MOST_WORDS);
    this.vocabulary = known.map(([key]) => key);
    this.counts = known.map(([, count]) => count);
    const [usual, special] = [new Map<string, number>(), new Map<string, string>()];
    for (const [form] of commonestFirst(forms).toReversed()) {
      const word = form.toLowerCase();
      usual.set(word, caseOf(word, form));
      if (usual.get(word) === SPECIAL) special.set(word, form);
    }
    this.forms = [...special]
      .filter(([word, form]) => form !== upperCase(word))
      .map(([, form]) => form)
      .slice(-MOST_WORDS);

    this.features = new Int32Array(size * FEATURES);
    this.labels = { mark: new Int8Array(size), case: new Int8Array(size), question: new Int8Array(size) };
    const rows = wordRows(this.vocabulary);
    let at = 0;
    for (const { words, weight } of texts) {
      const writer = new FeatureWriter(rows);
      let [start, sentence] = [at, at];
      words.forEach(({ word, form, mark, initial, pause }, i) => {
        writer.write(word, pause, this.features, at * FEATURES);
        const kind = form ? caseOf(word, form) : NO_LABEL;
        // A sentence's first word is capitalised by rule, so it is labelled as it is written elsewhere.
        this.labels.case[at] = initial && kind === CAPITALIZED ? (usual.get(word) ?? LOWER) : kind;
        this.labels.mark[at++] = MARKS.indexOf(mark);
        if (endsSentence(mark)) {
          this.labels.question.fill(mark === '?' ? 1 : 0, sentence, at);
          sentence = at;
        }
        if (i === words.length - 1 || at - start >= (endsSentence(mark) ? 1 : 5) * PASSAGE_WORDS) {
          this.passages.push({ start, end: at, weight });
          start = at;
        }
      });
    }
    this.epochWords = this.passages.reduce((sum, { start, end, weight }) => sum + (end - start) * weight, 0);
  }

  /** The rows of pauses that the texts have too seldom to learn from. */
  rarePauses(): number[] {
    const counts = new Int32Array(FIRST_WORD);
    for (let at = PAUSE; at < this.features.length; at += FEATURES) counts[this.features[at]]++;
    return pauseRows().filter((row) => counts[row] < 20);
  }

  /** Passages without end. Each comes `weight` times in an epoch, on average. */
  private *shuffled(random: () => number): Generator<Passage, never> {
    for (;;) {
      const drawn = this.passages.flatMap((passage) =>
        Array.from({ length: Math.floor(passage.weight + random()) }, () => ({ passage, place: random() })),
      );
      for (const { passage } of drawn.toSorted((a, b) => a.place - b.place)) yield passage;
    }
  }

  /** Each step fills `features` and `labels` with the next batch. A word's labels stand `delay` places after it. */
  *batches(
    features: Int32Array,
    labels: Record<Head, Int8Array>,
    delay: number,
    random: () => number,
  ): Generator<void, never> {
    const size = features.length / FEATURES;
    const passages = this.shuffled(random);
    let [next, end, timing] = [0, 0, 1];
    for (;;) {
      features.fill(0);
      for (const head of HEAD_NAMES) labels[head].fill(NO_LABEL);
      for (let step = next === end ? delay : 0; step < size; step++) {
        if (next === end) ({ start: next, end } = passages.next().value);
        // The stretches do not follow the passages, or a change in timing would give the end of a sentence away.
        if (random() < 1 / PASSAGE_WORDS) timing = random();
        const at = step * FEATURES;
        for (let i = 0; i < FEATURES; i++) features[at + i] = this.features[next * FEATURES + i];
        const betweenCues = timing >= UNTIMED && features[at + PAUSE] >= CUE_PAUSE && random() < 0.6;
        if (timing < UNTIMED + CUED && !betweenCues) features[at + PAUSE] = UNKNOWN_PAUSE;
        // Rare words are often hidden, so that the network learns what to do with unknown ones.
        if (random() < 0.02 + 1.5 / (1.5 + this.counts[features[at + WORD] - FIRST_WORD]))
          features[at + WORD] = UNKNOWN_WORD;
        if (step + delay < size)
          for (const head of HEAD_NAMES) labels[head][step + delay] = this.labels[head][next];
        if (++next === end && random() < PADDED) step += delay;
      }
      yield;
    }
  }
}
