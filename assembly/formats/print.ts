// Search results as ASCII text. Each function writes at an address, and returns the next.

import { Span } from '../span';
import { LINE_FEED, LOWER_E, MINUS, POINT, TAB, ZERO } from './ascii';

function put(at: usize, byte: i32): usize {
  store<u8>(at, byte);
  return at + 1;
}

/** The last `count` digits. */
function putDigits(at: usize, value: u64, count: i32): usize {
  for (let i = count - 1, rest = value; i >= 0; i--, rest /= 10) store<u8>(at + i, ZERO + <i32>(rest % 10));
  return at + count;
}

function putInteger(at: usize, value: u64): usize {
  let count = 1;
  for (let limit: u64 = 10; limit <= value; limit *= 10) count++;
  return putDigits(at, value, count);
}

/** A value from 0 to below 10, with the nine digits that read back as the same float, spelt as `toPrecision` does. */
function putDistance(start: usize, value: f32, powers: Span<f64>): usize {
  // From the binary exponent: how many places the first digit lies behind the point, or one fewer.
  let places = value > 0 ? max(0, ((126 - (reinterpret<i32>(value) >> 23)) * 1233) >> 12) : 0;
  while (value > 0 && <f64>value * powers[places + 8] < 99999999.95) places++;
  const digits = <u64>(<f64>value * powers[places + 8] + 0.5);
  if (places > 0 && places <= 6) return putDigits(put(put(start, ZERO), POINT), digits, places + 8);
  const at = putDigits(put(putDigits(start, digits / 100000000, 1), POINT), digits, 8);
  return places == 0 ? at : putInteger(put(put(at, LOWER_E), MINUS), places);
}

/** A line for each of one query's neighbours: query, rank from 1, id, distance. One takes at most 64 bytes. */
export function printNeighbours(
  text: usize,
  query: f64,
  ids: Span<i32>,
  distances: Span<f32>,
  count: i32,
  powers: Span<f64>,
): usize {
  let at = text;
  for (let rank = 0; rank < count; rank++) {
    at = put(putInteger(at, <u64>query), TAB);
    at = put(putInteger(at, rank + 1), TAB);
    at = put(putInteger(at, <u32>ids[rank]), TAB);
    at = put(putDistance(at, min<f32>(distances[rank], 9), powers), LINE_FEED);
  }
  return at;
}
