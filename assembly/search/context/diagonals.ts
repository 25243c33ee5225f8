// Exact search of stacked rows, at little more than the cost of a scan of single frames.
//
// A stacked dot product is a sum of frame dot products along a diagonal, and neighbouring queries and rows
// need the same ones. So each frame is multiplied once with each frame of the window, in 16 bits, and the
// last few rows of products are kept in a ring. Only a row that could win despite rounding is scored in full.

import { Span } from '../../span';
import { laneBits } from '../../lanes';
import { multiplyTwo, productFloor } from '../products';
import { neighbourKey, offer, worstDistance } from '../top-k';
import { Frames, coarseToTrue, trueDistance } from './frames';
import { Window } from './window';

@unmanaged
export class Diagonals {
  /** The window's coarse frames: for every 16 of them, for each pair of classes, the 16 pairs. */
  pairs: Span<i32>;
  /** The products of frame f are at `(f & ringMask) * ringStride`. */
  ring: Span<i32>;
  ringMask: i32;
  ringStride: i32;
  /** For each query, what a row's dot product less half its squared length must exceed for it to win. */
  floors: Span<i32>;
  /** For each offset, the address of the products that query 0 needs. */
  lines: Span<usize>;
}

function floorOf(window: Window, query: i32, k: i32): i32 {
  const frames = window.frames;
  const worst = worstDistance(window.list(query, k));
  // Rows come in order of id, so a tie loses.
  if (worst == 0) return i32.MAX_VALUE;
  const distance = sqrt(worst / coarseToTrue(frames));
  return productFloor(frames.squares[frames.lead + query], distance, frames.dim * frames.offsetCount);
}

export function startScan(window: Window, diagonals: Diagonals, count: i32, k: i32): void {
  const frames = window.frames;
  const half = frames.width / 2;
  const values = changetype<Span<i32>>(frames.coarse);
  for (let frame = 0; frame < frames.lead + count + frames.lag; frame++) {
    const to = diagonals.pairs.from((frame & ~15) * half + (frame & 15));
    for (let pair = 0; pair < half; pair++) to[16 * pair] = values[frame * half + pair];
  }
  for (let query = 0; query < count + 16; query++)
    diagonals.floors[query] = query < count ? floorOf(window, query, k) : i32.MAX_VALUE;
}

/** Multiplies two frames, `frame` and `next`, with the window's first `lanes`. */
function multiply(frames: Frames, diagonals: Diagonals, frame: i32, next: i32, lanes: i32): void {
  const first = frames.coarse.address(frame * frames.width);
  const step = frames.coarse.address(next * frames.width) - first;
  const dim = frames.dim;
  const blockBytes = <usize>(32 * frames.width);
  let block = diagonals.pairs.address(0);
  let out = diagonals.ring.address((frame & diagonals.ringMask) * diagonals.ringStride);
  const outStep = diagonals.ring.address((next & diagonals.ringMask) * diagonals.ringStride) - out;
  const outEnd = out + 4 * lanes;
  do {
    inline.always(multiplyTwo(first, step, dim, block, out, outStep));
    block += blockBytes;
  } while ((out += 64) < outEnd);
}

function offerRow(frames: Frames, window: Window, row: i32, query: i32, k: i32): void {
  const distance = trueDistance(frames, row, window.frames, frames.lead + query);
  offer(window.list(query, k), k, neighbourKey(distance, window.firstId + row));
}

/** A bit for each of the 16 queries from `first` on for which the row could win. */
function hopefuls(diagonals: Diagonals, offsetCount: i32, halfSquare: i32, first: i32): i32 {
  let s0 = i32x4.splat(-halfSquare),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  let at = diagonals.lines.address(0);
  const end = diagonals.lines.address(offsetCount);
  do {
    const line = load<usize>(at) + 4 * first;
    s0 = i32x4.add(s0, v128.load(line));
    s1 = i32x4.add(s1, v128.load(line, 16));
    s2 = i32x4.add(s2, v128.load(line, 32));
    s3 = i32x4.add(s3, v128.load(line, 48));
  } while ((at += 4) < end);
  const floors = diagonals.floors.address(first);
  return laneBits(
    i32x4.gt_s(s0, v128.load(floors)),
    i32x4.gt_s(s1, v128.load(floors, 16)),
    i32x4.gt_s(s2, v128.load(floors, 32)),
    i32x4.gt_s(s3, v128.load(floors, 48)),
  );
}

/** Offers the rows from `from` up to `to`, of `size` in all, to each of the window's `count` queries. */
export function scanDiagonals(
  frames: Frames,
  window: Window,
  diagonals: Diagonals,
  count: i32,
  k: i32,
  from: i32,
  to: i32,
  size: i32,
): void {
  const lanes = frames.lead + count + frames.lag;
  let multiplied = 0;
  for (let row = from; row < to; row++) {
    if (window.isBarred(row)) continue;
    multiplied = max(multiplied, row - frames.lead);
    for (; multiplied <= min(row + frames.lag, size - 1); multiplied += 2)
      multiply(frames, diagonals, multiplied, min(multiplied + 1, size - 1), lanes);
    for (let i = 0; i < frames.offsetCount; i++) {
      const products = (frames.frameAt(row, i) & diagonals.ringMask) * diagonals.ringStride;
      diagonals.lines[i] = diagonals.ring.address(products + frames.lead + frames.offsets[i]);
    }
    const halfSquare = frames.squares[row] >> 1;
    for (let first = 0; first < count; first += 16) {
      for (let bits = hopefuls(diagonals, frames.offsetCount, halfSquare, first); bits; bits &= bits - 1) {
        const query = first + ctz(bits);
        offerRow(frames, window, row, query, k);
        diagonals.floors[query] = floorOf(window, query, k);
      }
    }
  }
}

/** Scores each of those rows in full for each query. */
export function scanEveryRow(frames: Frames, window: Window, count: i32, k: i32, from: i32, to: i32): void {
  for (let row = from; row < to; row++) {
    if (window.isBarred(row)) continue;
    for (let query = 0; query < count; query++) offerRow(frames, window, row, query, k);
  }
}
