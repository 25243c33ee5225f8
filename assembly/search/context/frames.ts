// Frames in order of time. A stacked row is never stored: it is the frames at fixed offsets from its own,
// and an offset that would leave the utterance takes the edge frame.
//
// Each frame is kept twice: as a unit vector, which gives true distances, and as 16-bit integers, which
// give close ones fast.

import { Span } from '../../span';
import { floatSum, integerSum } from '../../lanes';
import { rounded } from '../products';
import { UNIT, toUnit } from '../../frames/rows';

@unmanaged
export class Frames {
  dim: i32;
  /** `dim`, padded with zeros to a multiple of 8. */
  width: i32;
  /** The context, rising, and how far it reaches back and ahead. */
  offsets: Span<i32>;
  offsetCount: i32;
  lead: i32;
  lag: i32;
  /** The length of a coarse frame: as great as lets a stacked squared distance fit 31 bits. */
  scale: i32;
  units: Span<f32>;
  coarse: Span<i16>;
  /** For each frame, two bytes: the frames before it and after it in its utterance, up to 255. */
  edges: Span<u8>;
  /** The squared length of each coarse stacked row. */
  squares: Span<i32>;

  /** The frame that stands at the i-th offset of a row. */
  @inline frameAt(row: i32, i: i32): i32 {
    return row + min(max(this.offsets[i], -(<i32>this.edges[2 * row])), <i32>this.edges[2 * row + 1]);
  }

  @inline isInner(row: i32): bool {
    return <i32>this.edges[2 * row] >= this.lead && <i32>this.edges[2 * row + 1] >= this.lag;
  }

  @inline get stackWidth(): i32 {
    return this.width * this.offsetCount;
  }
}

/** Stores rows as the frames from `first` on, and writes each row's length to `norms`. */
export function storeFrames(frames: Frames, first: i32, rows: Span<f32>, count: i32, norms: Span<f32>): void {
  for (let i = 0; i < count; i++) {
    const unit = frames.units.from((first + i) * frames.width);
    for (let c = frames.width - 8; c < frames.width; c += 4) unit.setVector(c, f32x4.splat(0));
    norms[i] = toUnit(rows.from(i * frames.dim), frames.dim, unit);
  }
}

export function squaredLength(values: Span<i16>, count: i32): i32 {
  let sum = i32x4.splat(0);
  for (let c = 0; c < count; c += 8)
    sum = i32x4.add(sum, i32x4.dot_i16x8_s(values.vector(c), values.vector(c)));
  return integerSum(sum);
}

/** Works out all else from the units of one utterance: the frames from `start` up to `end`. */
export function finishUtterance(frames: Frames, start: i32, end: i32): void {
  const width = frames.width;
  const factor = f32x4.splat(<f32>(frames.scale / UNIT));
  for (let at = start * width; at < end * width; at += 8) {
    const low = rounded(frames.units.vector(at), factor);
    frames.coarse.setVector(at, i16x8.narrow_i32x4_s(low, rounded(frames.units.vector(at + 4), factor)));
  }
  for (let row = start; row < end; row++) {
    frames.edges[2 * row] = <u8>min(row - start, 255);
    frames.edges[2 * row + 1] = <u8>min(end - 1 - row, 255);
    let sum = 0;
    for (let i = 0; i < frames.offsetCount; i++)
      sum += squaredLength(frames.coarse.from(frames.frameAt(row, i) * width), width);
    frames.squares[row] = sum;
  }
}

/** Copies a coarse stacked row out. */
export function gather(frames: Frames, row: i32, stack: Span<i16>): void {
  const width = frames.width;
  for (let i = 0; i < frames.offsetCount; i++)
    stack.from(i * width).copyFrom(frames.coarse.from(frames.frameAt(row, i) * width), width);
}

/** The mean squared distance between two stacked rows' frames, summed in one fixed order. */
export function trueDistance(frames: Frames, row: i32, queries: Frames, query: i32): f32 {
  const width = frames.width;
  let even = f32x4.splat(0);
  let odd = even;
  for (let i = 0; i < frames.offsetCount; i++) {
    let x = frames.units.address(frames.frameAt(row, i) * width);
    let y = queries.units.address(queries.frameAt(query, i) * width);
    const end = x + 4 * width;
    do {
      const low = f32x4.sub(v128.load(x), v128.load(y));
      const high = f32x4.sub(v128.load(x, 16), v128.load(y, 16));
      even = f32x4.add(even, f32x4.mul(low, low));
      odd = f32x4.add(odd, f32x4.mul(high, high));
      y += 32;
    } while ((x += 32) < end);
  }
  return floatSum(f32x4.add(even, odd)) / <f32>frames.offsetCount;
}

/** What turns a coarse squared distance into the terms of `trueDistance`. */
export function coarseToTrue(frames: Frames): f64 {
  return (UNIT * UNIT) / (<f64>frames.scale * frames.scale * frames.offsetCount);
}
