// One prefix of the search, and how a label changes its text and its score.

import { mix } from '../hash';
import { Lines } from '../list';
import { END, UNKNOWN, advance, firstState, probabilityOf } from '../lm/ngrams';
import { Span } from '../span';
import { BETWEEN, Hotwords, SPACE } from './hotwords';
import { Lexicon } from './lexicon';

/** No one factor is further from 1 than this, as a logarithm, so that products neither overflow nor underflow. */
const MOST_LOG_FACTOR = 120;
/** The least log-probability that the language model may give a hot word. */
const HOTWORD_FLOOR: f32 = -10;
export const HYPOTHESIS_BYTES = 96;

/** What is fixed during a search. Weights multiply natural logarithms. */
@unmanaged
export class Settings {
  dim: i32;
  /** By column: its kind as in frame.ts, its bytes, and its bytes as the lexicon and the hot words spell them. */
  kinds: Span<u8>;
  texts: Lines;
  keys: Lines;
  /** Either may be absent. */
  lexicon: Lexicon;
  hotwords: Hotwords;
  lmWeight: f32;
  wordBonus: f32;
  hotwordWeight: f32;
  /** An unknown word's unigram log-probability is that of its spelling, less this. */
  unknownPenalty: f32;
  /** The most hypotheses, and labels in a frame; and how far below the best each may be. */
  beam: i32;
  mostLabels: i32;
  beamThreshold: f32;
  labelThreshold: f32;
  /** Whether a hypothesis that loses to one with the same future is kept for the lattice. */
  keepsJoins: i32;
}

@unmanaged
export class Hypothesis {
  /** The probabilities of its paths that end in a blank and in `label`, times the factors of its complete words. */
  inBlank: f64;
  inLabel: f64;
  /** An estimate of the factor of the word under way. It serves only for pruning. */
  lookahead: f64;
  /** The greatest single addition to this frame's probabilities. The times are those of that addition. */
  greatest: f64;
  /** Hashes of the complete words, and of the word under way, which is 0 if there is none. */
  text: u64;
  word: u64;
  /** The last label, or -1 between words. */
  label: i32;
  /** Of the word under way: its length in key bytes, and its node of the lexicon or -1. */
  length: i32;
  node: i32;
  /** Its state in the model of spelling, and its log-probability there, to base 10. */
  letterState: i32;
  letterScore: f32;
  lmState: i32;
  hotState: i32;
  /** Trace nodes: the complete words, and the labels of this word before `label`. */
  history: i32;
  spelling: i32;
  /** The first and last frames of `label`, and its peak probability. */
  first: i32;
  last: i32;
  peak: f32;

  @inline get score(): f64 {
    return (this.inBlank + this.inLabel) * this.lookahead;
  }

  @inline copy(source: Hypothesis): void {
    const to = changetype<Span<u8>>(this);
    const from = changetype<Span<u8>>(source);
    for (let i = 0; i < HYPOTHESIS_BYTES; i += 32) {
      to.setVector(i, from.vector(i));
      to.setVector(i + 16, from.vector(i + 16));
    }
  }

  /** The record this many places on. */
  @inline at(index: i32): Hypothesis {
    return changetype<Hypothesis>(changetype<usize>(this) + <usize>index * HYPOTHESIS_BYTES);
  }
}

function factorOf(logarithm: f64): f64 {
  return logarithm == 0 ? 1 : Math.exp(min<f64>(max<f64>(logarithm, -MOST_LOG_FACTOR), MOST_LOG_FACTOR));
}

/** The unigram log-probability of an unknown word whose spelling has this one, to base 10. */
function unknownScore(settings: Settings, spelling: f64): f64 {
  return Math.LN10 * spelling - settings.unknownPenalty;
}

/** However rare a hot word is in the language model, the list vouches for it. */
function weigh(settings: Settings, hypothesis: Hypothesis, logarithm: f64): f64 {
  const least = hypothesis.hotState > BETWEEN ? HOTWORD_FLOOR : -f32.MAX_VALUE;
  return <f64>settings.lmWeight * max<f64>(logarithm, least);
}

/** Completes the word under way, and returns its factor. A word of punctuation alone is not scored. */
export function endWord(settings: Settings, hypothesis: Hypothesis): f64 {
  const lexicon = settings.lexicon;
  const hotwords = settings.hotwords;
  let score: f64 = 0;
  if (hypothesis.length && changetype<usize>(hotwords)) {
    hypothesis.hotState = hotwords.next(hypothesis.hotState, SPACE);
    score += <f64>settings.hotwordWeight * hotwords.matched[hypothesis.hotState];
  }
  if (hypothesis.length && changetype<usize>(lexicon)) {
    const word = hypothesis.node < 0 ? UNKNOWN : lexicon.words[hypothesis.node];
    const ngrams = lexicon.ngrams;
    const step = advance(ngrams, hypothesis.lmState, word);
    let logarithm = Math.LN10 * probabilityOf(step);
    if (word == UNKNOWN) {
      const ending = probabilityOf(advance(lexicon.letters, hypothesis.letterState, END));
      // Of the model's own probability for an unknown word, only what the context adds is kept.
      logarithm -= Math.LN10 * max<f32>(ngrams.probabilities[UNKNOWN + 1], -f32.MAX_VALUE);
      logarithm += unknownScore(settings, hypothesis.letterScore + ending);
    }
    score += weigh(settings, hypothesis, logarithm);
    hypothesis.letterState = firstState(lexicon.letters);
    hypothesis.letterScore = 0;
    hypothesis.lmState = <i32>step;
  }
  if (hypothesis.length) score += settings.wordBonus;
  if (hypothesis.word) hypothesis.text = mix(hypothesis.text, hypothesis.word);
  hypothesis.word = 0;
  hypothesis.length = hypothesis.node = 0;
  hypothesis.label = -1;
  return factorOf(score);
}

/** The factor of the sentence's end. */
export function endSentence(settings: Settings, hypothesis: Hypothesis): f64 {
  if (!changetype<usize>(settings.lexicon)) return 1;
  const step = advance(settings.lexicon.ngrams, hypothesis.lmState, END);
  return factorOf(Math.LN10 * settings.lmWeight * max<f64>(probabilityOf(step), -f32.MAX_VALUE));
}

/** Adds a label's text to the word under way. */
export function spell(settings: Settings, hypothesis: Hypothesis, label: i32): void {
  const texts = settings.texts;
  for (let i = texts.starts[label]; i < texts.starts[label + 1]; i++)
    hypothesis.word = mix(hypothesis.word, texts.ids[i] + 1);
  const keys = settings.keys;
  const lexicon = settings.lexicon;
  for (let i = keys.starts[label]; i < keys.starts[label + 1]; i++) {
    if (changetype<usize>(lexicon)) {
      if (hypothesis.node >= 0) hypothesis.node = lexicon.trie.find(hypothesis.node, keys.ids[i]);
      const step = advance(lexicon.letters, hypothesis.letterState, lexicon.letterIds[keys.ids[i]]);
      hypothesis.letterState = <i32>step;
      hypothesis.letterScore += probabilityOf(step);
    }
    if (hypothesis.hotState) hypothesis.hotState = settings.hotwords.next(hypothesis.hotState, keys.ids[i]);
    hypothesis.length++;
  }
  hypothesis.label = label;
}

export function lookAhead(settings: Settings, hypothesis: Hypothesis): void {
  let score: f64 = hypothesis.length ? settings.wordBonus : 0;
  if (hypothesis.hotState)
    score += <f64>settings.hotwordWeight * settings.hotwords.lookaheads[hypothesis.hotState];
  if (hypothesis.length && changetype<usize>(settings.lexicon)) {
    let best = unknownScore(settings, hypothesis.letterScore);
    if (hypothesis.node >= 0) best = max(best, Math.LN10 * settings.lexicon.lookaheads[hypothesis.node]);
    score += weigh(settings, hypothesis, best);
  }
  hypothesis.lookahead = factorOf(score);
}
