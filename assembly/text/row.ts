// One row of the edit-distance matrix, as the step from each column's left neighbour.
//
// A step is two bytes, which are the two carries of the bit-parallel recurrence: "not +1", then "-1".
// So +1 is 0x0000, 0 is 0x0001 and -1 is 0x0101. Entry j is the step into column j.

import { Span } from '../span';

export function stepAt(steps: Span<u16>, column: i32): i32 {
  return 1 - <i32>popcnt(<u32>steps[column]);
}

/** The value at `right` less the value at `left`. */
export function rise(steps: Span<u16>, left: i32, right: i32): i32 {
  let sums = i32x4.splat(0);
  let column = left + 1;
  for (; column + 7 <= right; column += 8) {
    sums = i32x4.add(
      sums,
      i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(steps.vector(column))),
    );
  }
  let total = column - 1 - left;
  total -=
    i32x4.extract_lane(sums, 0) +
    i32x4.extract_lane(sums, 1) +
    i32x4.extract_lane(sums, 2) +
    i32x4.extract_lane(sums, 3);
  for (; column <= right; column++) total += stepAt(steps, column);
  return total;
}

/**
 * Walks from column `from` towards `to`, and returns the first column at which the row has fallen by
 * `excess`, counting each column walked as a fall of `slope`. At slope 1 that fall never reverses,
 * so whole blocks can be skipped.
 */
export function fallBy(steps: Span<u16>, from: i32, to: i32, excess: i32, slope: i32): i32 {
  const direction = to > from ? 1 : -1;
  let column = from;
  while (slope == 1 && abs(to - column) > 64) {
    const next = column + 64 * direction;
    const left = excess + direction * rise(steps, min(column, next), max(column, next)) - 64;
    if (left <= 0) break;
    excess = left;
    column = next;
  }
  for (; excess > 0 && column != to; column += direction) {
    excess += direction * stepAt(steps, max(column, column + direction)) - slope;
  }
  return column;
}

/** The least value from `left` to `right`, less the value at `left`. */
export function lowest(steps: Span<u16>, left: i32, right: i32): i32 {
  let value = 0;
  let least = 0;
  for (let column = left + 1; column <= right; column++) least = min(least, (value += stepAt(steps, column)));
  return least;
}

/** Makes `steps` the lesser of itself and `other`, column by column. `other` starts `lead` higher. */
export function mergeRows(steps: Span<u16>, other: Span<u16>, left: i32, right: i32, lead: i32): void {
  let own = 0;
  let previous = min(0, lead);
  for (let column = left + 1; column <= right; column++) {
    own += stepAt(steps, column);
    lead += stepAt(other, column);
    const value = min(own, lead);
    steps[column] = <u16>((<i32>(value <= previous)) | ((<i32>(value < previous)) << 8));
    previous = value;
  }
}
