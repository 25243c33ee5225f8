// The labels of one frame that are likely enough to try.

import { LOGITS, PROBABILITIES } from '../frames/rows';
import { create, room, zeros } from '../host';
import { Span } from '../span';

/** What a label does. The blank and special labels are silent, and a delimiter is a boundary with no text. */
export const SILENT = 0;
export const BOUNDARY = 1;
export const STARTS = 2;
export const CONTINUES = 3;

/** The most labels that are tried in one frame. */
export const MOST_LIVE = 64;
/** A logit this far below the greatest adds nothing to a 32-bit sum. */
const NEGLIGIBLE: f32 = 17;

@unmanaged
export class Frame {
  /** The live labels, likeliest first, and in the order of their columns where they tie. */
  labels: Span<i32>;
  count: i32;
  /** By column. It is 0 for a label that is not live. */
  probabilities: Span<f64>;

  static create(dim: i32): Frame {
    const frame = create<Frame>();
    frame.labels = room<i32>(MOST_LIVE + 1);
    frame.count = 0;
    frame.probabilities = zeros<f64>(dim);
    return frame;
  }
}

function greatest(row: Span<f32>, dim: i32): f32 {
  let lanes = row.splat(0);
  let column = 0;
  for (; column + 4 <= dim; column += 4) lanes = f32x4.pmax(lanes, row.vector(column));
  for (; column < dim; column++) lanes = f32x4.pmax(lanes, row.splat(column));
  lanes = f32x4.pmax(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(lanes, f32x4.shuffle(lanes, lanes, 1, 0, 3, 2)), 0);
}

/** Keeps up to `most` labels whose log-probability is within `threshold` of the best. */
export function readFrame(
  frame: Frame,
  row: Span<f32>,
  dim: i32,
  input: i32,
  threshold: f32,
  most: i32,
): void {
  const labels = frame.labels;
  for (let i = 0; i < frame.count; i++) frame.probabilities[labels[i]] = 0;
  const top = greatest(row, dim);
  const least = f32x4.splat(
    input == PROBABILITIES
      ? max(top * Mathf.exp(-threshold), f32.MIN_VALUE)
      : max(top - threshold, -f32.MAX_VALUE),
  );
  let count = 0;
  for (let first = 0; first < dim; first += 4) {
    for (let lanes = i32x4.bitmask(f32x4.ge(row.vector(first), least)); lanes; lanes &= lanes - 1) {
      const column = first + ctz(lanes);
      if (column >= dim) break;
      let at = count;
      for (; at > 0 && row[labels[at - 1]] < row[column]; at--) labels[at] = labels[at - 1];
      labels[at] = column;
      count = min(count + 1, most);
    }
  }
  frame.count = count;

  let logTotal: f64 = 0;
  if (input == LOGITS) {
    let total: f32 = 0;
    for (let column = 0; column < dim; column++)
      if (top - row[column] < NEGLIGIBLE) total += Mathf.exp(row[column] - top);
    logTotal = <f64>top + Math.log(total);
  }
  for (let i = 0; i < count; i++) {
    const value = <f64>row[labels[i]];
    frame.probabilities[labels[i]] = input == PROBABILITIES ? value : Math.exp(value - logTotal);
  }
}
