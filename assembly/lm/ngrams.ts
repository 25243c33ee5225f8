// A back-off language model as an automaton. An n-gram is a node of a trie, lower orders first, and word w's
// unigram is node w + 1. A state is the longest end of the text so far that can still change a probability.

import { Span } from '../span';

export const UNKNOWN = 0;
export const BEGIN = 1;
export const END = 2;

const MEMO_BITS = 15;
export const MEMO_BYTES = 16 << MEMO_BITS;

@unmanaged
export class Ngrams {
  nodes: i32;
  /** By node: its parent, and its last word. */
  parents: Span<i32>;
  lasts: Span<i32>;
  /**
   * A node's children are in a hash table of their own, which is `slots` from `firsts[node]` up to `firsts[node + 1]`,
   * half full, with 0 where empty. So nodes that come in the order of their parents are entered without a cache miss.
   */
  firsts: Span<i32>;
  slots: Span<i32>;
  /** Words from this number on are unknown. */
  vocabulary: i32;
  /** By node, as logarithms to base 10. */
  probabilities: Span<f32>;
  backoffs: Span<f32>;
  /** By node: its longest proper end that is a node, and the state after it. Each is -1 until it is first needed. */
  suffixes: Span<i32>;
  states: Span<i32>;
  /** A cache of recent steps, two entries each: the state and the word as a key, then the step's result. */
  memo: Span<u64>;
}

/** A step's result has a log-probability in its high 32 bits, and the next state in its low ones. */
export function probabilityOf(step: u64): f32 {
  return reinterpret<f32>(<u32>(step >> 32));
}

/** The slot that holds a node's child, or else the empty one where that belongs. The node must have children. */
function slotOf(ngrams: Ngrams, node: i32, word: i32): i32 {
  const slots = ngrams.slots;
  const first = ngrams.firsts[node];
  const end = ngrams.firsts[node + 1];
  let slot = first + <i32>((<u64>(<u32>word * 0x9e3779b9) * <u64>(end - first)) >> 32);
  while (slots[slot] != 0 && ngrams.lasts[slots[slot]] != word) slot = slot + 1 < end ? slot + 1 : first;
  return slot;
}

function hasChildren(ngrams: Ngrams, node: i32): bool {
  return ngrams.firsts[node + 1] > ngrams.firsts[node];
}

/** 0 if the node has no such child. */
function childOf(ngrams: Ngrams, node: i32, word: i32): i32 {
  return hasChildren(ngrams, node) ? ngrams.slots[slotOf(ngrams, node, word)] : 0;
}

function findSuffix(ngrams: Ngrams, node: i32): i32 {
  const word = ngrams.lasts[node];
  let suffix = 0;
  for (let context = ngrams.parents[node]; context > 0 && suffix == 0;) {
    context = ngrams.suffixes[context] < 0 ? findSuffix(ngrams, context) : ngrams.suffixes[context];
    suffix = context > 0 ? childOf(ngrams, context, word) : word + 1;
  }
  ngrams.suffixes[node] = suffix;
  return suffix;
}

function suffixOf(ngrams: Ngrams, node: i32): i32 {
  return ngrams.suffixes[node] < 0 ? findSuffix(ngrams, node) : ngrams.suffixes[node];
}

function stateAfter(ngrams: Ngrams, node: i32): i32 {
  if (ngrams.states[node] < 0) {
    let state = node;
    while (state > 0 && !hasChildren(ngrams, state) && ngrams.backoffs[state] == 0)
      state = suffixOf(ngrams, state);
    ngrams.states[node] = state;
  }
  return ngrams.states[node];
}

function walk(ngrams: Ngrams, from: i32, word: i32): u64 {
  let sum: f32 = 0;
  let node = word + 1;
  for (let state = from; state > 0; state = suffixOf(ngrams, state)) {
    const child = childOf(ngrams, state, word);
    if (child > 0) {
      node = child;
      break;
    }
    sum += ngrams.backoffs[state];
  }
  return ((<u64>reinterpret<u32>(sum + ngrams.probabilities[node])) << 32) | stateAfter(ngrams, node);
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
  return stateAfter(ngrams, BEGIN + 1);
}

/** Makes the tables of children, and by backing off, any probability that is NaN. False if a node is there twice. */
export function linkNgrams(ngrams: Ngrams): bool {
  const nodes = ngrams.nodes;
  const parents = ngrams.parents;
  const firsts = ngrams.firsts;
  ngrams.memo.fill(0xff, MEMO_BYTES / 8);
  ngrams.suffixes.fill(0xff, nodes);
  ngrams.states.fill(0xff, nodes);
  ngrams.slots.fill(0, 2 * nodes);
  firsts.fill(0, nodes + 1);
  for (let node = 1; node < nodes; node++) firsts[parents[node] + 1] += 2;
  for (let node = 0; node < nodes; node++) firsts[node + 1] += firsts[node];
  for (let node = 1; node < nodes; node++) {
    const slot = slotOf(ngrams, parents[node], ngrams.lasts[node]);
    if (ngrams.slots[slot] != 0) return false;
    ngrams.slots[slot] = node;
  }
  for (let node = 1; node < nodes; node++) {
    if (!isNaN(ngrams.probabilities[node])) continue;
    const lower = walk(ngrams, suffixOf(ngrams, parents[node]), ngrams.lasts[node]);
    ngrams.probabilities[node] = ngrams.backoffs[parents[node]] + probabilityOf(lower);
  }
  return true;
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
