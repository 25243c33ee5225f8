// Clipped n-gram matches, for BLEU and chrF.
//
// An n-gram is named by the first place where the hypothesis has it, and found from the name of its first
// n - 1 words and its last word. One that the hypothesis lacks is never looked up again at a higher order.

import { Span } from '../span';
import { Lines } from '../text/pairs';

const ABSENT = -1;

@unmanaged
export class NgramScratch {
  /** Up to eight slots for each word of the longest hypothesis line: a key, and the name that it has. */
  keys: Span<u64>;
  values: Span<i32>;
  /** For each word of a line, the hypothesis' first and then each reference's: the name of the n-gram there. */
  names: Span<i32>;
  /** By name: how often the hypothesis has it, the reference in hand, and the best reference. */
  wanted: Span<i32>;
  seen: Span<i32>;
  credited: Span<i32>;
}

function keyOf(name: i32, word: i32): u64 {
  return ((<u64>name) << 32) | (<u64>word);
}

function slotOf(keys: Span<u64>, bits: i32, key: u64): i32 {
  let slot = <i32>((key * 0x9e3779b97f4a7c15) >> (64 - bits));
  while (keys[slot] != key && keys[slot] != 0) slot = (slot + 1) & ((1 << bits) - 1);
  return slot;
}

/** `words` starts at the last word of the first n-gram. */
function nameNgrams(scratch: NgramScratch, bits: i32, words: Span<i32>, count: i32): void {
  scratch.keys.fill(0, 1 << bits);
  for (let i = 0; i < count; i++) {
    const key = keyOf(scratch.names[i], words[i]);
    const slot = slotOf(scratch.keys, bits, key);
    const name = scratch.keys[slot] == 0 ? i : scratch.values[slot];
    scratch.keys[slot] = key;
    scratch.values[slot] = scratch.names[i] = name;
    scratch.wanted[i] = scratch.seen[i] = scratch.credited[i] = 0;
    scratch.wanted[name] += 1;
  }
}

/** The matches that this reference adds to those before it. */
function matchNgrams(scratch: NgramScratch, bits: i32, words: Span<i32>, count: i32, names: Span<i32>): i32 {
  let matches = 0;
  for (let i = 0; i < count; i++) {
    if (names[i] == ABSENT) continue;
    const slot = slotOf(scratch.keys, bits, keyOf(names[i], words[i]));
    const name = scratch.keys[slot] == 0 ? ABSENT : scratch.values[slot];
    names[i] = name;
    if (name == ABSENT) continue;
    const seen = scratch.seen[name] + 1;
    const gain = (<i32>(seen <= scratch.wanted[name])) & (<i32>(seen > scratch.credited[name]));
    scratch.seen[name] = seen;
    scratch.credited[name] += gain;
    matches += gain;
  }
  return matches;
}

function matchLine(
  scratch: NgramScratch,
  hypothesis: Lines,
  references: Span<usize>,
  referenceCount: i32,
  line: i32,
  orders: i32,
  matches: Span<i32>,
): void {
  const length = hypothesis.length(line);
  const bits = 33 - clz(length | 1) + <i32>(length < 64);
  let total = length;
  for (let r = 0; r < referenceCount; r++) total += changetype<Lines>(references[r]).length(line);
  scratch.names.fill(0, total);
  for (let before = 0; before < orders; before++) {
    matches[before] = 0;
    if (before >= length) continue;
    nameNgrams(scratch, bits, hypothesis.words(line).from(before), length - before);
    for (let r = 0, at = length; r < referenceCount; r++) {
      const reference = changetype<Lines>(references[r]);
      if (r > 0) scratch.seen.fill(0, length);
      matches[before] += matchNgrams(
        scratch,
        bits,
        reference.words(line).from(before),
        reference.length(line) - before,
        scratch.names.from(at),
      );
      at += reference.length(line);
    }
  }
}

/** For each line and each order, the hypothesis n-grams that match, each at most as often as one reference has it. */
export function countMatches(
  scratch: NgramScratch,
  hypothesis: Lines,
  references: Span<usize>,
  referenceCount: i32,
  lines: i32,
  orders: i32,
  matches: Span<i32>,
): void {
  for (let line = 0; line < lines; line++)
    matchLine(scratch, hypothesis, references, referenceCount, line, orders, matches.from(line * orders));
}
