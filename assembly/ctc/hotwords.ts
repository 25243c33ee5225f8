// Hot words and phrases as an Aho-Corasick automaton over bytes, so that a step costs the same for any number of
// them. Each pattern has a space before and after every word. State 0 is inside a word that matches nothing.

import { create, room, zeros } from '../host';
import { Lines } from '../list';
import { PairTable, createTrie } from '../lm/pair-table';
import { Span } from '../span';

export const SPACE = 32;
/** The state between two words where no phrase is under way. */
export const BETWEEN = 1;

@unmanaged
export class Hotwords {
  trie: PairTable;
  /** By state: its longest proper end that is a state. */
  suffixes: Span<i32>;
  /** By state: the words in all patterns that end there. */
  matched: Span<f32>;
  /** By state: the words of a pattern that is under way, times the share of it that has been spelt. */
  lookaheads: Span<f32>;

  next(from: i32, byte: i32): i32 {
    for (let state = from; state > 0; state = this.suffixes[state]) {
      const child = this.trie.find(state, byte);
      if (child >= 0) return child;
    }
    return byte == SPACE ? BETWEEN : 0;
  }
}

/** `patterns` are distinct, and the longest come first. */
export function createHotwords(patterns: Lines): Hotwords {
  const hotwords = create<Hotwords>();
  const most = patterns.starts[patterns.count] + 2;
  const trie = (hotwords.trie = createTrie(most));
  const suffixes = (hotwords.suffixes = zeros<i32>(most));
  const matched = (hotwords.matched = zeros<f32>(most));
  const lookaheads = (hotwords.lookaheads = zeros<f32>(most));
  trie.add(0, SPACE);
  const states = room<i32>(patterns.count);
  const words = zeros<f32>(patterns.count);
  for (let pattern = 0; pattern < patterns.count; pattern++) {
    states[pattern] = BETWEEN;
    for (let i = 1; i < patterns.lengthOf(pattern); i++)
      if (patterns.words(pattern)[i] == SPACE) words[pattern] += 1;
  }
  // All patterns advance together, so a state's suffix is complete before the state is made.
  for (let depth = 1; depth < patterns.lengthOf(0); depth++) {
    for (let pattern = 0; pattern < patterns.count && depth < patterns.lengthOf(pattern); pattern++) {
      const byte = patterns.words(pattern)[depth];
      const size = trie.size;
      const state = trie.add(states[pattern], byte);
      if (state == size) {
        const suffix = (suffixes[state] = hotwords.next(suffixes[states[pattern]], byte));
        matched[state] = matched[suffix];
        lookaheads[state] = lookaheads[suffix];
      }
      const last = patterns.lengthOf(pattern) - 1;
      if (depth == last) matched[state] += words[pattern];
      else lookaheads[state] = max(lookaheads[state], (words[pattern] * <f32>depth) / <f32>last);
      states[pattern] = state;
    }
  }
  return hotwords;
}
