// Bit-parallel edit distance (Myers 1999; Hyyrö 2003) over a strip of up to 256 reference words.
//
// Rows are reference words and columns hypothesis words. The strip is four lanes of 64 rows. Each lane
// needs the carries of the one above, so lane s runs s columns behind: vector A holds lanes 0 and 2, and
// vector B lanes 1 and 3. In Myers' and Hyyrö's terms, vp and vn mark the rows where a column rises and falls by 1,
// hp and hn the same along a row, and d0 where a cell equals its upper left neighbour.

import { Span } from '../span';

export const STRIP_ROWS = 256;
const LAG = 3;

/** For each step: vp, not hp, and d0, each as vectors A and B. */
export const RECORD_BYTES = 96;

@unmanaged
export class Strip {
  /** 32 bytes for each word: the strip's rows that hold it. All zeros between calls. Word 0 is no word. */
  masks: usize;
  /** The row above the strip. 260 entries before column 0, and after `right`, may be overwritten. */
  steps: Span<u16>;
  records: usize;
  /** The whole hypothesis; 260 valid words must follow it. */
  hypothesis: Span<i32>;
  /** The strip's own words. */
  reference: Span<i32>;
  height: i32;
  /** Column `left` is taken to rise by 1 in each row. */
  left: i32;
  right: i32;
}

/** The place of a row's 64-bit lane within 32 bytes. */
export function laneOffset(row: i32): usize {
  return ((row >> 6) & 1) * 16 + (row >> 7) * 8;
}

function rowsFrom(height: i32, lane: i32): u64 {
  const first = height - 64 * lane;
  return first <= 0 ? u64.MAX_VALUE : first >= 64 ? 0 : u64.MAX_VALUE << first;
}

function maskPair(low: usize, high: usize): v128 {
  return v128.load64_lane(high, v128.load64_zero(low), 1, 8);
}

/** `Recording` is u8 to keep every step's vectors, or u16 to turn `steps` into the strip's last row. */
function sweep<Recording>(strip: Strip): void {
  const recording = sizeof<Recording>() == 1;
  const masks = strip.masks;
  const height = strip.height;
  for (let row = 0; row < height; row++) {
    const at = masks + (strip.reference[row] << 5) + laneOffset(row);
    store<u64>(at, load<u64>(at) | ((<u64>1) << row));
  }
  // Rows that match everything fill up a short strip. Each hands the row above it on, one column later.
  const lag = recording ? (height - 1) >> 6 : LAG + STRIP_ROWS - height;
  const wildA = i64x2(rowsFrom(height, 0), rowsFrom(height, 2));
  const wildB = i64x2(rowsFrom(height, 1), rowsFrom(height, 3));
  strip.steps.from(strip.right + 1).fill(0, lag);

  // Until its first column, a lane sees no word and a step of 0, which leaves it as it is.
  let word1 = masks,
    word2 = masks,
    word3 = masks;
  let vpA = i64x2.splat(-1),
    vpB = vpA;
  let vnA = i64x2.splat(0),
    vnB = vnA;
  let notPlusA = i64x2.splat(1),
    notPlusB = notPlusA;
  let minusA = vnA,
    minusB = vnA;
  let words = strip.hypothesis.address(strip.left);
  let step = strip.steps.address(strip.left + 1);
  let out = recording ? strip.records : step - 2 * lag;
  const end = strip.steps.address(strip.right + 1 + lag);
  do {
    const word0 = masks + (load<i32>(words) << 5);
    const zero = i64x2.splat(0);
    const notPlusIn = v128.load8_lane(step, v128.shuffle<i64>(zero, notPlusB, 1, 2), 0);
    const minusIn = v128.load8_lane(step, v128.shuffle<i64>(zero, minusB, 1, 2), 0, 1);
    let xA = v128.or(maskPair(word0, word2), minusIn);
    let xB = v128.or(maskPair(word1 + 16, word3 + 16), minusA);
    if (!recording) {
      xA = v128.or(xA, wildA);
      xB = v128.or(xB, wildB);
    }
    // Adding carries a match down through the rows that rise.
    const d0A = v128.or(v128.xor(i64x2.add(v128.and(xA, vpA), vpA), vpA), v128.or(xA, vnA));
    const d0B = v128.or(v128.xor(i64x2.add(v128.and(xB, vpB), vpB), vpB), v128.or(xB, vnB));
    const notHpA = v128.andnot(v128.or(d0A, vpA), vnA);
    const notHpB = v128.andnot(v128.or(d0B, vpB), vnB);
    const hnA = v128.and(d0A, vpA);
    const hnB = v128.and(d0B, vpB);
    const aboveA = v128.or(i64x2.add(notHpA, notHpA), notPlusIn);
    const aboveB = v128.or(i64x2.add(notHpB, notHpB), notPlusA);
    vpA = v128.or(v128.or(i64x2.add(hnA, hnA), minusIn), v128.andnot(aboveA, d0A));
    vpB = v128.or(v128.or(i64x2.add(hnB, hnB), minusA), v128.andnot(aboveB, d0B));
    vnA = v128.andnot(d0A, aboveA);
    vnB = v128.andnot(d0B, aboveB);
    notPlusA = i64x2.shr_u(notHpA, 63);
    notPlusB = i64x2.shr_u(notHpB, 63);
    minusA = i64x2.shr_u(hnA, 63);
    minusB = i64x2.shr_u(hnB, 63);
    if (recording) {
      v128.store(out, vpA);
      v128.store(out, vpB, 16);
      v128.store(out, notHpA, 32);
      v128.store(out, notHpB, 48);
      v128.store(out, d0A, 64);
      v128.store(out, d0B, 80);
    } else {
      v128.store8_lane(out, notPlusB, 8);
      v128.store8_lane(out, minusB, 8, 1);
    }
    out += recording ? RECORD_BYTES : 2;
    word3 = word2;
    word2 = word1;
    word1 = word0;
    words += 4;
  } while ((step += 2) < end);

  for (let row = 0; row < height; row++) store<u64>(masks + (strip.reference[row] << 5) + laneOffset(row), 0);
}

/** Turns the row above the strip into its last row. */
export function advanceStrip(strip: Strip): void {
  sweep<u16>(strip);
}

/** Keeps what `walk` needs. `records` must have room for the columns and four more. */
export function recordStrip(strip: Strip): void {
  if (strip.height > 0) sweep<u8>(strip);
}
