// A tree of k-means cells over stacked rows. It gives tracking its fresh candidates.

import { Span } from '../../span';
import { Frames, gather, squaredLength } from './frames';
import { Steps, measureCentres } from './stacks';

@unmanaged
export class Cells {
  /** Every row, those of one cell together. */
  order: Span<i32>;
  /** Two numbers a cell: its first child and their count, or its first place in `order` and minus its size. */
  links: Span<i32>;
  /** A coarse stacked row for each cell, and its squared length. Cell 0 is the root, and has none. */
  centres: Span<i16>;
  squares: Span<i32>;
}

@unmanaged
export class Splitter {
  steps: Steps;
  stack: Span<i16>;
  /** For each child: its squared length, the sum of its rows, and a distance. */
  squares: Span<i32>;
  sums: Span<i32>;
  distances: Span<i32>;
  /** For each row being split: its child, and room to move it. */
  owners: Span<u8>;
  moved: Span<i32>;
  /** The result: the centre and size of each child. */
  centres: Span<i16>;
  sizes: Span<i32>;
}

const ROUNDS = 3;
const SAMPLE_A_CHILD = 24;

export function squareCentres(frames: Frames, centres: Span<i16>, squares: Span<i32>, count: i32): void {
  const width = frames.stackWidth;
  for (let i = 0; i < count; i++) squares[i] = squaredLength(centres.from(i * width), width);
}

/** Leaves the row in `splitter.stack`. */
function nearestChild(frames: Frames, splitter: Splitter, row: i32, fan: i32): i32 {
  const distances = splitter.distances;
  gather(frames, row, splitter.stack);
  measureCentres(splitter.stack, splitter.centres, splitter.squares, fan, splitter.steps, distances);
  let best = i64.MAX_VALUE;
  for (let child = 0; child < fan; child++) best = min(best, ((<i64>distances[child]) << 32) | child);
  return <i32>best;
}

function addStack(sums: Span<i32>, stack: Span<i16>, width: i32): void {
  for (let c = 0; c < width; c += 4)
    sums.setVector(c, i32x4.add(sums.vector(c), v128.load16x4_s(stack.address(c))));
}

/** Rounds down, so that no centre is longer than a row. */
function storeMean(centre: Span<i16>, sums: Span<i32>, count: i32, width: i32): void {
  const share = f32x4.splat(1 / <f32>count);
  for (let c = 0; c < width; c += 8) {
    const low = i32x4.trunc_sat_f32x4_s(f32x4.mul(f32x4.convert_i32x4_s(sums.vector(c)), share));
    const high = i32x4.trunc_sat_f32x4_s(f32x4.mul(f32x4.convert_i32x4_s(sums.vector(c + 4)), share));
    centre.setVector(c, i16x8.narrow_i32x4_s(low, high));
  }
}

/** The i-th of `parts` evenly spaced places among `count`. */
function spaced(i: i32, parts: i32, count: i32): i32 {
  return <i32>(((2 * <i64>i + 1) * count) / (2 * parts));
}

/** Lloyd's algorithm on an evenly spaced sample, so the same rows always give the same cells. */
function findCentres(frames: Frames, splitter: Splitter, rows: Span<i32>, count: i32, fan: i32): void {
  const width = frames.stackWidth;
  const centres = splitter.centres;
  const sizes = splitter.sizes;
  const sample = min(count, SAMPLE_A_CHILD * fan);
  for (let child = 0; child < fan; child++)
    gather(frames, rows[spaced(child, fan, count)], centres.from(child * width));
  squareCentres(frames, centres, splitter.squares, fan);
  for (let round = 0; round < ROUNDS; round++) {
    splitter.sums.fill(0, fan * width);
    sizes.fill(0, fan);
    for (let i = 0; i < sample; i++) {
      const child = nearestChild(frames, splitter, rows[spaced(i, sample, count)], fan);
      addStack(splitter.sums.from(child * width), splitter.stack, width);
      sizes[child]++;
    }
    for (let child = 0; child < fan; child++) {
      if (sizes[child] > 0)
        storeMean(centres.from(child * width), splitter.sums.from(child * width), sizes[child], width);
    }
    squareCentres(frames, centres, splitter.squares, fan);
  }
}

/** Shares rows among `fan` children: sorts them by child, and otherwise keeps their order. */
export function splitCell(frames: Frames, splitter: Splitter, rows: Span<i32>, count: i32, fan: i32): void {
  const sizes = splitter.sizes;
  findCentres(frames, splitter, rows, count, fan);
  sizes.fill(0, fan);
  let largest = 0;
  for (let i = 0; i < count; i++) {
    const child = nearestChild(frames, splitter, rows[i], fan);
    splitter.owners[i] = <u8>child;
    largest = max(largest, ++sizes[child]);
  }
  // Rows that k-means cannot part, such as copies, are cut evenly. That bounds the depth.
  if (largest > count - count / 16) {
    for (let child = 0; child < fan; child++) sizes[child] = (count + child) / fan;
    return;
  }
  const cursors = splitter.distances;
  for (let child = 0, at = 0; child < fan; at += sizes[child++]) cursors[child] = at;
  for (let i = 0; i < count; i++) splitter.moved[cursors[splitter.owners[i]]++] = rows[i];
  rows.copyFrom(splitter.moved, count);
}
