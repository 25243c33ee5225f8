// The greatest values of a row.

import { Span } from '../span';
import { firstLanes, greatest } from '../lanes';

export function secondGreatest(row: Span<f32>, dim: i32): f32 {
  let first = f32x4.splat(0);
  let second = first;
  for (let c = 0; c < dim; c += 4) {
    const values = v128.and(row.vector(c), firstLanes(dim - c));
    second = f32x4.pmax(second, f32x4.pmin(first, values));
    first = f32x4.pmax(first, values);
  }
  // It is the second of some lane, or the lesser of two lanes' firsts.
  second = f32x4.pmax(second, f32x4.pmin(first, v128.shuffle<f32>(first, first, 1, 2, 3, 0)));
  return greatest(f32x4.pmax(second, f32x4.pmin(first, v128.shuffle<f32>(first, first, 2, 3, 0, 1))));
}

/**
 * Writes a number for each row such that rows with close numbers tend to be close: its four likeliest
 * classes, and the size of the second and third. Queries taken in that order share what is in the cache.
 */
export function localityKeys(rows: Span<f32>, count: i32, dim: i32, keys: Span<u32>): void {
  const classBits: u64 = 32 - clz(dim - 1);
  const classMask = (1 << (<i32>classBits)) - 1;
  for (let i = 0; i < count; i++) {
    const row = changetype<Span<i32>>(rows.from(i * dim));
    // The running top four, greatest first: a value's bits, with its class in the low ones.
    let top = i32x4.splat(0);
    for (let c = 0; c < dim; c++) {
      const value = i32x4.splat((row[c] & ~classMask) | c);
      const before = v128.shuffle<i32>(top, value, 4, 0, 1, 2);
      top = i32x4.max_s(top, i32x4.min_s(before, value));
    }
    const classes = v128.and(top, i32x4.splat(classMask));
    const sizes = i32x4.shr_u(top, 24);
    let key = <u64>i32x4.extract_lane(classes, 0);
    key = (((key << classBits) | i32x4.extract_lane(classes, 1)) << 4) | (i32x4.extract_lane(sizes, 1) & 15);
    key = (((key << classBits) | i32x4.extract_lane(classes, 2)) << 3) | (i32x4.extract_lane(sizes, 2) & 7);
    key <<= 57 - 3 * classBits;
    keys[i] = <u32>(
      ((key | ((<u64>i32x4.extract_lane(classes, 3)) << (57 - min<u64>(4 * classBits, 57)))) >> 32)
    );
  }
}
