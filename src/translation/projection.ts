// Reads a one-language decoding as a tag for each input word, and as the places where its words differ.

import type { WordTag } from '../text/written/writer.js';
import type { Decoding } from './decoder.js';
import { isPunctuation, joinsRight, textOf } from './tokens.js';

/** Source tokens from `start` up to `end`, which the decoder turned into the target tokens from `from` up to `to`. */
export interface Difference {
  start: number;
  end: number;
  from: number;
  to: number;
}

export interface Projection {
  /** For each source token. */
  tags: WordTag[];
  differences: Difference[];
}

/** The mark that a token puts after a word. A stop inside a word, as in "a.m", is none. */
export function markOf(token: string): string {
  const text = textOf(token);
  return /^[\p{Terminal_Punctuation}…]$/u.test(text) && (!joinsRight(token) || text > '\u2fff') ? text : '';
}

/** `source` is in lower case. Within each phrase, a target word is matched to the next source token that spells it. */
export function project(source: readonly string[], { tokens, phrases }: Decoding): Projection {
  const tags = source.map((token): WordTag => ({ mark: '', cased: textOf(token) }));
  const differences: Difference[] = [];
  // The first source token and the first target token that are not yet accounted for.
  let [next, from] = [0, 0];
  const reach = (end: number, to: number): void => {
    let last = to;
    while (last > from && isPunctuation(tokens[last - 1])) last--;
    // Marks after words that differ go to the last of them, as after the "dollars" of "$5 million."
    for (let at = last; at < to && end > 0; at++)
      tags[end - 1].mark = markOf(tokens[at]) || tags[end - 1].mark;
    if (end > next || last > from) differences.push({ start: next, end, from, to: last });
    [next, from] = [end, to];
  };
  for (let phrase = 0, at = 0; phrase < phrases.length; phrase += 3) {
    const end = Math.max(next, phrases[phrase + 1]);
    for (; at < phrases[phrase + 2]; at++) {
      const text = textOf(tokens[at]);
      const lower = text.toLowerCase();
      let match = Math.max(next, phrases[phrase]);
      while (match < end && tags[match].cased !== lower) match++;
      if (match >= end) continue;
      if (match > next || at > from) reach(match, at);
      tags[match].cased = text;
      next++;
      from++;
    }
    if (end > next || at > from) reach(end, at);
  }
  return { tags, differences };
}
