// Quantized posterior keys (Asaei et al., equation 1) and their Jaccard similarity.
//
// A b-bit key has 2^b - 1 planes of one bit a class; plane j marks the classes at level j or above.
// Level n is thus n set bits, and popcount(a & b) / popcount(a | b) is the weighted Jaccard
// similarity of the levels. Planes are padded to 16 bits and keys to 16 bytes, with zeros.

import { mix } from '../hash';
import { Span } from '../span';
import { integerSum } from '../lanes';

export function keyBytes(dim: i32, bits: i32): i32 {
  return (((1 << bits) - 1) * ((dim + 15) >> 4) * 2 + 15) & ~15;
}

function fourLevels(row: Span<f32>, c: i32): v128 {
  const level = f32x4.floor(f32x4.pmin(f32x4.mul(row.vector(c), f32x4.splat(16)), f32x4.splat(15)));
  // Adding 2^23 moves a whole number into the low bits.
  return v128.and(f32x4.add(level, f32x4.splat(8388608)), i32x4.splat(15));
}

/** Packs `min(floor(2^bits z), 2^bits - 1)` of each class into `key`. */
export function packKey(row: Span<f32>, dim: i32, bits: i32, key: Span<u8>): void {
  const groups = (dim + 15) >> 4;
  const planes = changetype<Span<u16>>(key);
  key.setVector(keyBytes(dim, bits) - 16, i8x16.splat(0));
  const step = i8x16.splat(<i8>((<i32>16) >> bits));
  for (let group = 0; group < groups; group++) {
    const c = group << 4;
    const levels = i8x16.narrow_i16x8_u(
      i16x8.narrow_i32x4_u(fourLevels(row, c), fourLevels(row, c + 4)),
      i16x8.narrow_i32x4_u(fourLevels(row, c + 8), fourLevels(row, c + 12)),
    );
    const inside = (1 << min(dim - c, 16)) - 1;
    let threshold = step;
    for (let plane = 0; plane < (1 << bits) - 1; plane++) {
      planes[plane * groups + group] = <u16>(i8x16.bitmask(i8x16.ge_u(levels, threshold)) & inside);
      threshold = i8x16.add(threshold, step);
    }
  }
}

export function packKeys(rows: Span<f32>, count: i32, dim: i32, bits: i32, keys: Span<u8>): void {
  for (let i = 0; i < count; i++) packKey(rows.from(i * dim), dim, bits, keys.from(i * keyBytes(dim, bits)));
}

export function hashKey(key: Span<u8>, dim: i32, bits: i32): u64 {
  const words = changetype<Span<u64>>(key);
  let hash = mix(0, bits);
  for (let i = 0, count = keyBytes(dim, bits) >> 3; i < count; i++) hash = mix(hash, words[i]);
  return hash;
}

/** Set bits in each 32-bit lane. */
function popcount(v: v128): v128 {
  return i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(v)));
}

/**
 * Which of `count` keys is most like `key` by Jaccard similarity. Two zero keys count as equal.
 * The larger bucket wins a tie, then the earlier one.
 */
export function nearestKey(key: Span<u8>, bytes: i32, keys: Span<u8>, sizes: Span<i32>, count: i32): i32 {
  let best = 0;
  let bestShared: i64 = -1;
  let bestEither: i64 = 1;
  for (let i = 0; i < count; i++) {
    const other = keys.from(i * bytes);
    let both = i32x4.splat(0);
    let any = i32x4.splat(0);
    for (let at = 0; at < bytes; at += 16) {
      both = i32x4.add(both, popcount(v128.and(key.vector(at), other.vector(at))));
      any = i32x4.add(any, popcount(v128.or(key.vector(at), other.vector(at))));
    }
    const shared = <i64>integerSum(both);
    const either = <i64>integerSum(any);
    if (either == 0) return i;
    const lead = shared * bestEither - bestShared * either;
    if (lead > 0 || (lead == 0 && sizes[i] > sizes[best])) {
      best = i;
      bestShared = shared;
      bestEither = either;
    }
  }
  return best;
}
