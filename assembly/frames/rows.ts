// Checks rows and brings them into the form that the tree stores.
// Every buffer of rows has 64 bytes of slack, so a vector may run past the last row.

import { Span } from '../span';
import { firstLanes, floatSum, greatest } from '../lanes';

export const PROBABILITIES = 0;
export const LOG_PROBABILITIES = 1;
export const LOGITS = 2;

/**
 * Unit rows are stored times 2^20, and values under 2^-60 of the row's length become 0. Any two
 * stored values then differ by 0 or at least 2^-63, so no square is subnormal, which is slow.
 */
export const UNIT: f64 = 1048576;
const FLUSH: f32 = 9.094947017729282e-13;

/** Compressed archives round a logarithm near 0 to either side. */
const GREATEST_LOG: f32 = 0.1;
/** `exp` gives 0 from here down. */
const LEAST_LOG: f32 = -87;

/** e^x for x up to 88, to about one unit in the last place; 0 below -87. */
function exp(x: v128): v128 {
  const n = f32x4.nearest(f32x4.mul(x, f32x4.splat(1.442695041)));
  // ln 2 in two pieces, the first exact in few bits.
  let r = f32x4.sub(x, f32x4.mul(n, f32x4.splat(0.693359375)));
  r = f32x4.add(r, f32x4.mul(n, f32x4.splat(2.1219444e-4)));
  let p = f32x4.splat(1.0 / 5040);
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(1.0 / 720));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(1.0 / 120));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(1.0 / 24));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(1.0 / 6));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(0.5));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(1));
  p = f32x4.add(f32x4.mul(p, r), f32x4.splat(1));
  // Adding 2^23 + 127 leaves the biased exponent of 2^n in the low bits.
  const power = i32x4.shl(f32x4.add(n, f32x4.splat(8388735)), 23);
  return v128.and(f32x4.mul(p, power), f32x4.gt(x, f32x4.splat(LEAST_LOG)));
}

/** Replaces each value by `e^(value - shift)`, and returns their sum. */
function exponentiate(row: Span<f32>, dim: i32, shift: f32): f32 {
  let sum = f32x4.splat(0);
  for (let c = 0; c < dim; c += 4) {
    const inside = firstLanes(dim - c);
    const value = exp(f32x4.sub(row.vector(c), f32x4.splat(shift)));
    sum = f32x4.add(sum, v128.and(value, inside));
    row.setVector(c, v128.bitselect(value, row.vector(c), inside));
  }
  return floatSum(sum);
}

/** A row's greatest value, or NaN if it holds NaN or a value under `least`. */
function peakOf(row: Span<f32>, dim: i32, least: f32): f32 {
  const floor = f32x4.splat(least);
  let valid = i32x4.splat(-1);
  let top = floor;
  for (let c = 0; c < dim; c += 4) {
    const value = v128.bitselect(row.vector(c), floor, firstLanes(dim - c));
    valid = v128.and(valid, f32x4.ge(value, floor));
    top = f32x4.pmax(top, value);
  }
  return i32x4.all_true(valid) ? greatest(top) : NaN;
}

/** The first row that cannot be made into probabilities, or `count`. */
export function firstInvalidRow(rows: Span<f32>, count: i32, dim: i32, input: i32): i32 {
  for (let i = 0; i < count; i++) {
    const peak = peakOf(rows.from(i * dim), dim, input == PROBABILITIES ? 0 : -Infinity);
    const valid =
      input == PROBABILITIES ? peak > 0 : input == LOGITS || (peak > LEAST_LOG && peak <= GREATEST_LOG);
    if (!valid || !isFinite(peak)) return i;
  }
  return count;
}

/** The first of rows `from` to `count` whose values are all equal, or `count`. */
export function firstUniformRow(rows: Span<f32>, from: i32, count: i32, dim: i32): i32 {
  for (let i = from; i < count; i++) {
    const row = rows.from(i * dim);
    let c = 1;
    while (c < dim && row[c] == row[0]) c++;
    if (c == dim) return i;
  }
  return count;
}

/** Turns valid rows of logarithms or logits into probabilities, in place. */
export function toProbabilities(rows: Span<f32>, count: i32, dim: i32, input: i32): void {
  for (let i = 0; i < count; i++) {
    const row = rows.from(i * dim);
    const sum = exponentiate(row, dim, input == LOGITS ? peakOf(row, dim, -Infinity) : 0);
    if (input == LOGITS) for (let c = 0; c < dim; c++) row[c] = row[c] / sum;
  }
}

function lowPair(v: v128): v128 {
  return f64x2.promote_low_f32x4(v);
}

function highPair(v: v128): v128 {
  return f64x2.promote_low_f32x4(v128.shuffle<f32>(v, v, 2, 3, 2, 3));
}

/** Writes the stored form of a row, and returns its length. Float64 keeps tiny rows from underflowing. */
export function toUnit(row: Span<f32>, dim: i32, unit: Span<f32>): f32 {
  let squares = f64x2.splat(0);
  for (let c = 0; c < dim; c += 4) {
    const value = v128.and(row.vector(c), firstLanes(dim - c));
    const low = lowPair(value);
    const high = highPair(value);
    squares = f64x2.add(squares, f64x2.add(f64x2.mul(low, low), f64x2.mul(high, high)));
  }
  const norm = sqrt(f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1));
  const scale = f64x2.splat(UNIT / norm);
  for (let c = 0; c < dim; c += 4) {
    const low = f32x4.demote_f64x2_zero(f64x2.mul(lowPair(row.vector(c)), scale));
    const high = f32x4.demote_f64x2_zero(f64x2.mul(highPair(row.vector(c)), scale));
    let value = v128.shuffle<f32>(low, high, 0, 1, 4, 5);
    value = v128.and(value, f32x4.ge(value, f32x4.splat(FLUSH)));
    if (c + 4 > dim) value = v128.bitselect(value, unit.vector(c), firstLanes(dim - c));
    unit.setVector(c, value);
  }
  return <f32>norm;
}

/** The Hellinger distance of two rows is the cosine distance of their square roots. */
export function takeRoots(values: Span<f32>, count: i32): void {
  for (let i = 0; i < count; i += 4) values.setVector(i, f32x4.sqrt(values.vector(i)));
}
