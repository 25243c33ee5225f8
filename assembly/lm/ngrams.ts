// A back-off language model as an automaton. An n-gram is a node of a trie, lower orders first, and word w's
// unigram is node w + 1. A state is the longest end of the text so far that can still change a probability.

import { Span } from '../span';
import { PairTable } from './pair-table';

export const UNKNOWN = 0;
export const BEGIN = 1;
export const END = 2;

const MEMO_BITS = 15;
export const MEMO_BYTES = 16 << MEMO_BITS;

@unmanaged
export class Ngrams {
  trie: PairTable;
  /** Words from this number on are unknown. */
  vocabulary: i32;
  /** By node, as logarithms to base 10. */
  probabilities: Span<f32>;
  backoffs: Span<f32>;
  /** By node: its longest proper end that is a node, and the state after it. */
  suffixes: Span<i32>;
  states: Span<i32>;
  /** A cache of recent steps, two entries each: the state and the word as a key, then the step's result. */
  memo: Span<u64>;
}

/** A step's result has a log-probability in its high 32 bits, and the next state in its low ones. */
export function probabilityOf(step: u64): f32 {
  return reinterpret<f32>(<u32>(step >> 32));
}

function walk(ngrams: Ngrams, from: i32, word: i32): u64 {
  let sum: f32 = 0;
  let node = word + 1;
  for (let state = from; state > 0; state = ngrams.suffixes[state]) {
    const child = ngrams.trie.find(state, word);
    if (child >= 0) {
      node = child;
      break;
    }
    sum += ngrams.backoffs[state];
  }
  return ((<u64>reinterpret<u32>(sum + ngrams.probabilities[node])) << 32) | ngrams.states[node];
}

export function advance(ngrams: Ngrams, state: i32, given: i32): u64 {
  const word = given < ngrams.vocabulary ? given : UNKNOWN;
  const key = ((<u64>state) << 32) | word;
  const slot = (<i32>((key * 0x9e3779b97f4a7c15) >> (64 - MEMO_BITS))) << 1;
  const memo = ngrams.memo;
  if (memo[slot] != key) {
    memo[slot] = key;
    memo[slot + 1] = walk(ngrams, state, word);
  }
  return memo[slot + 1];
}

export function firstState(ngrams: Ngrams): i32 {
  return ngrams.states[BEGIN + 1];
}

/** Fills in suffixes and states, and by backing off, any probability that is NaN. */
export function linkNgrams(ngrams: Ngrams): void {
  const trie = ngrams.trie;
  const states = ngrams.states;
  ngrams.memo.fill(0xff, MEMO_BYTES / 8);
  states.fill(0, trie.size);
  for (let node = 1; node < trie.size; node++) states[trie.first(node)] = trie.first(node);
  for (let node = 1; node < trie.size; node++) {
    const parent = trie.first(node);
    const word = trie.second(node);
    let suffix = parent > 0 ? -1 : 0;
    for (let context = parent; suffix < 0;) {
      context = ngrams.suffixes[context];
      suffix = context > 0 ? trie.find(context, word) : word + 1;
    }
    ngrams.suffixes[node] = suffix;
    if (isNaN(ngrams.probabilities[node]))
      ngrams.probabilities[node] =
        ngrams.backoffs[parent] + probabilityOf(walk(ngrams, ngrams.suffixes[parent], word));
    if (states[node] == 0) states[node] = ngrams.backoffs[node] != 0 ? node : states[suffix];
  }
}

/** Writes the log-probability of each word, and then of the sentence's end. */
export function scoreSentence(ngrams: Ngrams, words: Span<i32>, count: i32, scores: Span<f32>): void {
  let state = firstState(ngrams);
  for (let i = 0; i <= count; i++) {
    const step = advance(ngrams, state, i < count ? words[i] : END);
    scores[i] = probabilityOf(step);
    state = <i32>step;
  }
}
