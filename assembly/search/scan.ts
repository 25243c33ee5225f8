// The innermost loops: squared distances from one query to a leaf's 16 rows or a node's 16 boxes.
//
// A row's distance is summed over all classes in rising order, so it does not depend on where the
// row is stored.
//
// The hot loops test at the bottom: otherwise V8 moves their address arithmetic into the body.

import { Span } from '../span';
import { hasBit, laneBits, leastUnsigned } from '../lanes';
import { neighbourKey, offer, worstDistance } from './top-k';
import { FAN, NONE, Tree } from './tree';

/** One query and what has been found for it. */
@unmanaged
export class Query {
  values: Span<f32>;
  /** The classes that matter to it, as a mask and as a rising list. */
  mask: Span<u64>;
  classes: Span<i32>;
  classCount: i32;
  /** At least its length in the other classes, and at most a row's squared length as `siftLeaf` would sum it. */
  rest: f32;
  leastSquares: f32;
  /** Whether those classes are few enough for sifting to save work. */
  sparse: i32;
  list: Span<u64>;
  k: i32;
  /** If not 0: a bit for each row that must not be found, from `firstId` on. */
  barred: usize;
  firstId: i32;
  /** The child to search under. */
  root: i32;
  /** Leaves looked at. */
  scanned: i32;
  /** Whether it still waits for a sweep. */
  pending: i32;
  /** In a sweep: the work that pruning has saved less what it has cost, in classes read. */
  credit: i32;
  /** In a sweep: its values in 16 bits, their squared length, and what a row's sum must exceed for it to win. */
  coarse: Span<i16>;
  square: i32;
  floor: i32;
  /** Scratch: 16 floats, then 8 quads. */
  sums: Span<f32>;
}

/** More than the relative error between two float32 sums of so many terms. Every bound gives this slack. */
export function rounding(terms: i32): f32 {
  return <f32>(terms + 8) * f32.EPSILON;
}

function addSquare(sum: v128, a: v128, b: v128): v128 {
  const difference = f32x4.sub(a, b);
  return f32x4.add(sum, f32x4.mul(difference, difference));
}

/**
 * Scores four quads in full, and offers the rows that could win. A quad is four rows of a leaf, numbered
 * `4 * leaf + (0 to 3)`. Only the first `count` are offered; the others must be valid but may repeat.
 * Returns whether any was near enough, barred or not.
 */
function scoreQuads(tree: Tree, query: Query, quads: Span<i32>, count: i32): bool {
  const first = tree.quadRows(quads[0]);
  const second = tree.quadRows(quads[1]) - first;
  const third = tree.quadRows(quads[2]) - first;
  const fourth = tree.quadRows(quads[3]) - first;
  let s0 = f32x4.splat(0),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  let line = first;
  let at = query.values.address(0),
    end = query.values.address(tree.dim);
  do {
    const value = v128.load32_splat(at);
    s0 = addSquare(s0, value, v128.load(line));
    s1 = addSquare(s1, value, v128.load(line + second));
    s2 = addSquare(s2, value, v128.load(line + third));
    s3 = addSquare(s3, value, v128.load(line + fourth));
    at += 4;
    line += 64;
  } while (at < end);
  const list = query.list;
  const worst = f32x4.splat(worstDistance(list));
  let winners = laneBits(f32x4.le(s0, worst), f32x4.le(s1, worst), f32x4.le(s2, worst), f32x4.le(s3, worst));
  winners &= (1 << (4 * count)) - 1;
  if (winners == 0) return false;
  const sums = query.sums;
  sums.setVector(0, s0);
  sums.setVector(4, s1);
  sums.setVector(8, s2);
  sums.setVector(12, s3);
  const ids = tree.ids;
  const k = query.k;
  const farthest = list[0];
  let near = false;
  for (; winners != 0; winners &= winners - 1) {
    const lane = ctz(winners);
    const id = ids[quads[lane >> 2] * 4 + (lane & 3)];
    const key = neighbourKey(sums[lane], id);
    near = near || key < farthest;
    if (query.barred == 0 || !hasBit(query.barred, id - query.firstId)) offer(list, k, key);
  }
  return near;
}

/** Scores a list of quads, which needs room for four more. */
export function scoreQuadList(tree: Tree, query: Query, quads: Span<i32>, count: i32): void {
  quads.setVector(count, quads.splat(0));
  for (let i = 0; i < count; i += 4) scoreQuads(tree, query, quads.from(i), min(4, count - i));
}

export function ownQuads(query: Query): Span<i32> {
  return changetype<Span<i32>>(query.sums.from(FAN));
}

export function scoreLeaf(tree: Tree, query: Query, leaf: i32): bool {
  const quads = ownQuads(query);
  quads.setVector(0, i32x4.add(i32x4.splat(4 * leaf), i32x4(0, 1, 2, 3)));
  return scoreQuads(tree, query, quads, 4);
}

/**
 * Whether any of four rows could win. `sum` is their distance over the query's own classes, and `squares`
 * their squared length there. The rest of a unit row's length lies in the other classes, where the query has little.
 */
function couldWin(query: Query, sum: v128, squares: v128, worst: v128): i32 {
  const zero = f32x4.splat(0);
  const rest = f32x4.sqrt(f32x4.pmax(zero, f32x4.sub(f32x4.splat(query.leastSquares), squares)));
  const gap = f32x4.pmax(zero, f32x4.sub(rest, f32x4.splat(query.rest)));
  return <i32>v128.any_true(f32x4.le(f32x4.add(sum, f32x4.mul(gap, gap)), worst));
}

/** Lists the quads of a leaf where a row could win, reading only the query's own classes, and counts them. */
export function siftLeaf(tree: Tree, query: Query, leaf: i32, quads: Span<i32>): i32 {
  const lines = tree.leafRows(leaf).address(0);
  const values = query.values;
  let s0 = f32x4.splat(0),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  let n0 = s0,
    n1 = s0,
    n2 = s0,
    n3 = s0;
  let at = query.classes.address(0);
  const end = query.classes.address(query.classCount);
  do {
    const c = load<i32>(at);
    const value = values.splat(c);
    const line = lines + (c << 6);
    const x0 = v128.load(line),
      x1 = v128.load(line, 16),
      x2 = v128.load(line, 32),
      x3 = v128.load(line, 48);
    s0 = addSquare(s0, value, x0);
    s1 = addSquare(s1, value, x1);
    s2 = addSquare(s2, value, x2);
    s3 = addSquare(s3, value, x3);
    n0 = f32x4.add(n0, f32x4.mul(x0, x0));
    n1 = f32x4.add(n1, f32x4.mul(x1, x1));
    n2 = f32x4.add(n2, f32x4.mul(x2, x2));
    n3 = f32x4.add(n3, f32x4.mul(x3, x3));
  } while ((at += 4) < end);
  const worst = f32x4.splat(worstDistance(query.list) * (1 + rounding(tree.dim)));
  let count = 0;
  quads[count] = 4 * leaf;
  count += couldWin(query, s0, n0, worst);
  quads[count] = 4 * leaf + 1;
  count += couldWin(query, s1, n1, worst);
  quads[count] = 4 * leaf + 2;
  count += couldWin(query, s2, n2, worst);
  quads[count] = 4 * leaf + 3;
  return count + couldWin(query, s3, n3, worst);
}

function isEmptied(tree: Tree, leaf: i32): bool {
  const ids = tree.ids.from(leaf * FAN);
  return laneBits(ids.vector(0), ids.vector(4), ids.vector(8), ids.vector(12)) == 0xffff;
}

/** Scores a leaf, and the rest of its run for as long as the copies keep winning. */
export function scoreRun(tree: Tree, query: Query, leaf: i32): void {
  for (let at = leaf; ; at++) {
    const near = scoreLeaf(tree, query, at);
    if (tree.runs[at] == 0 || !(near || isEmptied(tree, at))) return;
    query.scanned++;
  }
}

function addGap(sum: v128, value: v128, box: v128): v128 {
  return addSquare(sum, value, f32x4.pmin(box, f32x4.pmax(value, i32x4.shl(box, 16))));
}

/** A bound with its child's position in the low four bits; all ones where there is no child. */
function packBound(sum: v128, slack: v128, children: v128, positions: v128): v128 {
  const bound = v128.and(f32x4.mul(sum, slack), i32x4.splat(-FAN));
  return v128.or(v128.or(bound, positions), i32x4.eq(children, i32x4.splat(NONE)));
}

/** Writes a lower bound for each child of a node: no row under the child is nearer. Bounds order as integers. */
export function boundChildren(tree: Tree, query: Query, node: i32, bounds: Span<u32>): void {
  const words = tree.maskWords;
  const nodeMask = tree.nodeMask(node);
  let s0 = f32x4.splat(0),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  for (let word = 0; word < words; word++) {
    const lines = tree.nodeBoxes(node).address(word * 64 * FAN);
    const origins = tree.origins(node).from(word * 64);
    const values = query.values.from(word * 64);
    let bits = query.mask[word] | nodeMask[word];
    if (bits == 0) continue;
    do {
      const c = <i32>ctz(bits);
      const value = f32x4.sub(values.splat(c), origins.splat(c));
      const line = lines + (c << 6);
      s0 = addGap(s0, value, v128.load(line));
      s1 = addGap(s1, value, v128.load(line, 16));
      s2 = addGap(s2, value, v128.load(line, 32));
      s3 = addGap(s3, value, v128.load(line, 48));
      bits &= bits - 1;
    } while (bits != 0);
  }
  const slack = f32x4.splat(1 - rounding(tree.dim));
  const children = tree.children(node);
  bounds.setVector(0, packBound(s0, slack, children.vector(0), i32x4(0, 1, 2, 3)));
  bounds.setVector(4, packBound(s1, slack, children.vector(4), i32x4(4, 5, 6, 7)));
  bounds.setVector(8, packBound(s2, slack, children.vector(8), i32x4(8, 9, 10, 11)));
  bounds.setVector(12, packBound(s3, slack, children.vector(12), i32x4(12, 13, 14, 15)));
}

/** The greatest bound that could still hold a winner. */
export function lastUsefulBound(query: Query): u32 {
  return reinterpret<u32>(worstDistance(query.list)) | (FAN - 1);
}

/** How far past `from` the next bound is. Those before `from` wrap round to beyond any useful one. */
export function stepToBound(bounds: Span<u32>, from: u32): u32 {
  const start = i32x4.splat(from);
  const first = i32x4.min_u(i32x4.sub(bounds.vector(0), start), i32x4.sub(bounds.vector(4), start));
  const second = i32x4.min_u(i32x4.sub(bounds.vector(8), start), i32x4.sub(bounds.vector(12), start));
  return leastUnsigned(i32x4.min_u(first, second));
}

/** A bit for each bound from `first` to `last`. */
export function boundsBetween(bounds: Span<u32>, first: u32, last: u32): i32 {
  const low = i32x4.splat(first - 1);
  const high = i32x4.splat(last + 1);
  return laneBits(
    between(bounds.vector(0), low, high),
    between(bounds.vector(4), low, high),
    between(bounds.vector(8), low, high),
    between(bounds.vector(12), low, high),
  );
}

function between(v: v128, low: v128, high: v128): v128 {
  return v128.and(i32x4.gt_s(v, low), i32x4.lt_s(v, high));
}
