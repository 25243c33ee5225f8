// Splits a group of rows, again and again, down to leaves. Rows stay where they are: only `order` moves.

import { mix } from '../hash';
import { Span } from '../span';
import { Plan, join } from './plan';
import { clearList, keyOf, offer } from './top-k';
import { FAN, Tree } from './tree';

export const SAMPLE = 128;
const SHORTEST_RUN = 2 * FAN;

/** Where to cut between a class's mean (0) and the middle of its range (1). Medians do badly on peaked rows. */
const TOWARDS_MIDDLE: f32 = 0.9;

/** Working memory. The first three have a slot for each row of the largest group. */
@unmanaged
export class Builder {
  /** Row numbers within the group. Every partition is stable, so ids rise within any range. */
  order: Span<i32>;
  spare: Span<i32>;
  values: Span<f32>;
  /** SAMPLE row addresses. */
  sample: Span<usize>;
  /** A top-k list for k = FAN. */
  list: Span<u64>;
  /** One leaf of floats. */
  leaf: Span<f32>;
  plan: Plan;
  /** The group in hand, row by row, and its first leaf. */
  rows: Span<f32>;
  firstLeaf: i32;
}

/** One row from each of up to SAMPLE equal stretches, jittered so that periodic input is not aliased. */
function drawSample(builder: Builder, dim: i32, start: i32, count: i32): i32 {
  const size = min(count, SAMPLE);
  const stretch = count / size;
  for (let i = 0; i < size; i++) {
    const jitter = <i32>(((mix(count, i) >> 32) * stretch) >> 32);
    const at = count == size ? i : <i32>((<i64>i * count) / SAMPLE) + jitter;
    builder.sample[i] = builder.rows.address(builder.order[start + at] * dim);
  }
  return size;
}

function sameRow(a: Span<f32>, b: Span<f32>, dim: i32): bool {
  let c = 0;
  for (; c + 4 <= dim; c += 4) if (v128.any_true(v128.xor(a.vector(c), b.vector(c)))) return false;
  for (; c < dim; c++) if (a[c] != b[c]) return false;
  return true;
}

/** If one row fills much of the sample, sets `values` to 0 at its copies and 1 elsewhere, and counts them. */
function markCopies(builder: Builder, dim: i32, start: i32, count: i32, sampled: i32): i32 {
  const common = Span.of<f32>(builder.sample[sampled >> 1]);
  let seen = 0;
  for (let i = 0; i < 8; i++)
    seen += <i32>sameRow(common, Span.of<f32>(builder.sample[(i * sampled) >> 3]), dim);
  if (seen < 4) return 0;
  let copies = 0;
  for (let i = 0; i < count; i++) {
    const same = sameRow(common, builder.rows.from(builder.order[start + i] * dim), dim);
    builder.values[i] = same ? 0 : 1;
    copies += <i32>same;
  }
  return copies;
}

/** The class that varies most in the sample. */
function widestClass(builder: Builder, dim: i32, sampled: i32): i32 {
  const sample = builder.sample;
  const spreads = builder.leaf;
  for (let c = 0; c < dim; c += 4) {
    // Measured from one of the rows, as a tight cluster far from 0 would otherwise cancel to noise.
    const first = Span.of<f32>(sample[0]).vector(c);
    let sum = f32x4.splat(0);
    let squares = f32x4.splat(0);
    for (let i = 1; i < sampled; i++) {
      const value = f32x4.sub(Span.of<f32>(sample[i]).vector(c), first);
      sum = f32x4.add(sum, value);
      squares = f32x4.add(squares, f32x4.mul(value, value));
    }
    spreads.setVector(c, f32x4.sub(f32x4.mul(squares, f32x4.splat(<f32>sampled)), f32x4.mul(sum, sum)));
  }
  let widest = 0;
  for (let c = 1; c < dim; c++) if (spreads[c] > spreads[widest]) widest = c;
  return widest;
}

function cutValue(builder: Builder, c: i32, sampled: i32): f32 {
  let sum: f64 = 0;
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(0);
  for (let i = 0; i < sampled; i++) {
    const row = Span.of<f32>(builder.sample[i]);
    sum += row[c];
    low = f32x4.pmin(low, row.splat(c));
    high = f32x4.pmax(high, row.splat(c));
  }
  const middle = f32x4.extract_lane(f32x4.add(low, high), 0) / 2;
  return <f32>(sum / sampled) * (1 - TOWARDS_MIDDLE) + middle * TOWARDS_MIDDLE;
}

/**
 * Moves the rows of the `wanted` least `values` to the front. `below` of the values are under `cut`,
 * and that is within a leaf of `wanted`, so the exact boundary is among the few nearest to the cut.
 */
function partition(builder: Builder, start: i32, count: i32, cut: f32, below: i32, wanted: i32): void {
  const values = builder.values;
  const list = builder.list;
  let boundary = keyOf(cut, 0);
  if (wanted != below) {
    const moved = abs(wanted - below);
    // Complementing turns "the greatest under the cut" into "the least"; the wrong side wraps to huge.
    const flip: u64 = wanted > below ? 0 : u64.MAX_VALUE;
    clearList(list, moved, f32.MAX_VALUE);
    for (let i = 0; i < count; i++) {
      const gap = (keyOf(values[i], i) - boundary) ^ flip;
      if (gap < list[0]) offer(list, moved, gap);
    }
    boundary += (list[0] ^ flip) + <u64>(wanted > below);
  }
  const order = builder.order.from(start);
  const spare = builder.spare;
  let left = 0;
  for (let i = 0; i < count; i++) {
    const row = order[i];
    order[left] = row;
    spare[i - left] = row;
    left += <i32>(keyOf(values[i], i) < boundary);
  }
  order.from(left).copyFrom(spare, count - left);
}

/** Cuts a range along its widest class. Returns the rows on the left, always whole leaves. */
function cutRange(builder: Builder, dim: i32, start: i32, count: i32, sampled: i32): i32 {
  const c = widestClass(builder, dim, sampled);
  const cut = cutValue(builder, c, sampled);
  const column = builder.rows.from(c);
  const order = builder.order.from(start);
  const values = builder.values;
  let below = 0;
  for (let i = 0; i < count; i++) {
    const value = column[order[i] * dim];
    values[i] = value;
    below += <i32>(value < cut);
  }
  const left = max(FAN, min((below + FAN / 2) & -FAN, (count - 1) & -FAN));
  partition(builder, start, count, cut, below, left);
  return left;
}

/** Orders a leaf's rows along its widest class, so that near rows share a quad. */
function sortLeaf(builder: Builder, dim: i32, start: i32, count: i32): void {
  const column = builder.rows.from(widestClass(builder, dim, drawSample(builder, dim, start, count)));
  const order = builder.order.from(start);
  const list = builder.list;
  clearList(list, count, f32.MAX_VALUE);
  for (let i = 0; i < count; i++) offer(list, count, keyOf(column[order[i] * dim], order[i]));
  for (let i = 0; i < count; i++) order[i] = <i32>list[i];
}

/** Plans the subtree of a range. A cut leaves a sampled row on each side, which bounds the depth. */
export function splitRange(tree: Tree, builder: Builder, start: i32, count: i32): i32 {
  const leaf = builder.firstLeaf + start / FAN;
  const dim = tree.dim;
  if (count <= FAN) {
    sortLeaf(builder, dim, start, count);
    return ~leaf;
  }
  const sampled = drawSample(builder, dim, start, count);
  const copies = count < SHORTEST_RUN ? 0 : markCopies(builder, dim, start, count, sampled);
  let left = copies & -FAN;
  let first = ~leaf;
  if (copies >= SHORTEST_RUN) {
    partition(builder, start, count, 0.5, copies, left);
    tree.runs.from(leaf).fill(1, left / FAN - 1);
    if (left == count) return first;
  } else {
    left = cutRange(builder, dim, start, count, sampled);
    first = splitRange(tree, builder, start, left);
  }
  return join(builder.plan, first, splitRange(tree, builder, start + left, count - left));
}
