// Words to integers: an open-addressing table that numbers words from 1, in order of arrival.

import { Span } from '../span';

@unmanaged
export class Lexicon {
  /** Words so far. */
  count: i32;
  /** Where `intern` stopped in its tokens. */
  position: i32;
  /** A power of two. At most half the slots are used. */
  capacity: i32;
  /** A word's hash above its number; 0 where empty. */
  slots: Span<u64>;
  /** Word i is `letters` from `ends[i - 1]` up to `ends[i]`. */
  ends: Span<i32>;
  letters: Span<u16>;
  letterRoom: i32;
}

const ONES_THEN_ZEROS = memory.data<i64>([-1, -1, 0, 0], 32);

/** The first `count` of eight units, and zeros. */
function firstUnits(units: v128, count: i32): v128 {
  return v128.and(units, v128.load(ONES_THEN_ZEROS + 16 - 2 * min(count, 8)));
}

function sameWord(a: Span<u16>, b: Span<u16>, length: i32): bool {
  let at = 0;
  do {
    if (v128.any_true(firstUnits(v128.xor(a.vector(at), b.vector(at)), length - at))) return false;
  } while ((at += 8) < length);
  return true;
}

/** Numbers up to `count` tokens, each followed by a space. Returns how many: fewer if the lexicon must grow. */
export function intern(lexicon: Lexicon, tokens: Span<u16>, count: i32, ids: Span<i32>): i32 {
  const slots = lexicon.slots;
  const ends = lexicon.ends;
  const last = lexicon.capacity - 1;
  let word = tokens.from(lexicon.position);
  for (let i = 0; i < count; i++) {
    let length = 0;
    let hash: u64 = 0;
    let taken: i32;
    do {
      const units = word.vector(length);
      taken = ctz(i16x8.bitmask(i16x8.eq(units, i16x8.splat(32))) | 256);
      const own = firstUnits(units, taken);
      hash =
        (rotl(hash, 29) ^ i64x2.extract_lane(own, 0)) * 0x9e3779b97f4a7c15 +
        i64x2.extract_lane(own, 1) * 0xd6e8feb86659fd93;
      length += taken;
    } while (taken == 8);

    const tag = ((hash ^ (hash >> 32)) * 0xff51afd7ed558ccd) >> 32;
    let slot = (<i32>tag) & last;
    let id = <i32>slots[slot];
    for (; id != 0; id = <i32>slots[(slot = (slot + 1) & last)]) {
      if (slots[slot] >> 32 != tag || ends[id] - ends[id - 1] != length) continue;
      if (sameWord(word, lexicon.letters.from(ends[id - 1]), length)) break;
    }
    if (id == 0) {
      const used = ends[lexicon.count];
      lexicon.position = <i32>((word.address(0) - tokens.address(0)) >> 1);
      if (2 * lexicon.count >= last || used + length > lexicon.letterRoom) return i;
      id = ++lexicon.count;
      for (let at = 0; at < length; at += 8) lexicon.letters.setVector(used + at, word.vector(at));
      ends[id] = used + length;
      slots[slot] = (tag << 32) | id;
    }
    ids[i] = id;
    word = word.from(length + 1);
  }
  return count;
}

/** Fills an empty, roomier lexicon from another. */
export function moveLexicon(from: Lexicon, to: Lexicon): void {
  to.count = from.count;
  to.position = from.position;
  to.ends.copyFrom(from.ends, from.count + 1);
  to.letters.copyFrom(from.letters, from.ends[from.count]);
  for (let i = 0; i < from.capacity; i++) {
    if (from.slots[i] == 0) continue;
    let slot = (<i32>(from.slots[i] >> 32)) & (to.capacity - 1);
    while (to.slots[slot] != 0) slot = (slot + 1) & (to.capacity - 1);
    to.slots[slot] = from.slots[i];
  }
}
