// The innermost loops: squared distances from one query to a leaf's 16 rows or a node's 16 boxes.
//
// A row's distance is summed over all classes in rising order, so it does not depend on where the
// row is stored. A sum over some of the classes, in the same order, is never greater, even in float32.

import { Span } from '../span';
import { leastUnsigned } from './lanes';
import { keyOf, offer, worstDistance } from './top-k';
import { FAN, NONE, Tree } from './tree';

/** One query and what has been found for it. */
@unmanaged
export class Query {
  values: Span<f32>;
  mask: Span<u64>;
  list: Span<u64>;
  k: i32;
  /** The child to search under. */
  root: i32;
  /** Leaves looked at. */
  scanned: i32;
  /** Whether it still waits for a sweep. */
  pending: i32;
  /** 16 floats of scratch. */
  sums: Span<f32>;
}

function addSquare(sum: v128, a: v128, b: v128): v128 {
  const difference = f32x4.sub(a, b);
  return f32x4.add(sum, f32x4.mul(difference, difference));
}

/** Scores a leaf's rows in full and offers those that could win. Returns whether its last row is kept. */
export function scoreLeaf(tree: Tree, query: Query, leaf: i32): bool {
  let line = tree.leafRows(leaf).address(0);
  let s0 = f32x4.splat(0), s1 = s0, s2 = s0, s3 = s0;
  for (let at = query.values.address(0), end = query.values.address(tree.dim); at < end; at += 4, line += 64) {
    const value = v128.load32_splat(at);
    s0 = addSquare(s0, value, v128.load(line));
    s1 = addSquare(s1, value, v128.load(line, 16));
    s2 = addSquare(s2, value, v128.load(line, 32));
    s3 = addSquare(s3, value, v128.load(line, 48));
  }
  const list = query.list;
  const worst = f32x4.splat(worstDistance(list));
  let winners = i8x16.bitmask(
    i8x16.narrow_i16x8_s(
      i16x8.narrow_i32x4_s(f32x4.le(s0, worst), f32x4.le(s1, worst)),
      i16x8.narrow_i32x4_s(f32x4.le(s2, worst), f32x4.le(s3, worst)),
    ),
  );
  if (winners == 0) return false;
  const sums = query.sums;
  sums.setVector(0, s0);
  sums.setVector(4, s1);
  sums.setVector(8, s2);
  sums.setVector(12, s3);
  const ids = tree.ids.from(leaf * FAN);
  const k = query.k;
  for (; winners != 0; winners &= winners - 1) {
    const row = ctz(winners);
    offer(list, k, keyOf(sums[row], ids[row]));
  }
  return keyOf(sums[FAN - 1], ids[FAN - 1]) <= list[0];
}

/** Whether any row of a leaf could win, going by the masked classes alone. */
function mayWin(tree: Tree, query: Query, leaf: i32): bool {
  const words = tree.maskWords;
  const leafMask = tree.leafMasks.from(leaf * words);
  const worst = f32x4.splat(worstDistance(query.list));
  let s0 = f32x4.splat(0), s1 = s0, s2 = s0, s3 = s0;
  for (let word = 0; word < words; word++) {
    const lines = tree.leafRows(leaf).address(word * 64 * FAN);
    const values = query.values.from(word * 64);
    for (let bits = query.mask[word] | leafMask[word]; bits != 0; bits &= bits - 1) {
      const c = <i32>ctz(bits);
      const value = values.splat(c);
      const line = lines + (c << 6);
      s0 = addSquare(s0, value, v128.load(line));
      s1 = addSquare(s1, value, v128.load(line, 16));
      s2 = addSquare(s2, value, v128.load(line, 32));
      s3 = addSquare(s3, value, v128.load(line, 48));
    }
    if (!v128.any_true(f32x4.le(f32x4.pmin(f32x4.pmin(s0, s1), f32x4.pmin(s2, s3)), worst))) return false;
  }
  return true;
}

/** Searches a leaf, and the rest of its run for as long as the copies keep winning. */
export function searchLeaf(tree: Tree, query: Query, leaf: i32): void {
  query.scanned++;
  if (worstDistance(query.list) < f32.MAX_VALUE && !mayWin(tree, query, leaf)) return;
  for (let at = leaf; scoreLeaf(tree, query, at) && tree.runs[at] != 0; at++) query.scanned++;
}

function addGap(sum: v128, value: v128, box: v128): v128 {
  return addSquare(sum, value, f32x4.pmin(box, f32x4.pmax(value, i32x4.shl(box, 16))));
}

/** A bound with its child's position in the low four bits; all ones where there is no child. */
function ticket(sum: v128, slack: v128, children: v128, positions: v128): v128 {
  const bound = v128.and(f32x4.mul(sum, slack), i32x4.splat(-FAN));
  return v128.or(v128.or(bound, positions), i32x4.eq(children, i32x4.splat(NONE)));
}

/** Writes a ticket for each child of a node. No row under the child is nearer than its ticket's bound. */
export function boundChildren(tree: Tree, query: Query, node: i32, tickets: Span<u32>): void {
  const words = tree.maskWords;
  const nodeMask = tree.nodeMasks.from(node * words);
  let s0 = f32x4.splat(0), s1 = s0, s2 = s0, s3 = s0;
  for (let word = 0; word < words; word++) {
    const lines = tree.nodeBoxes(node).address(word * 64 * FAN);
    const origins = tree.origins.from(node * tree.dim + word * 64);
    const values = query.values.from(word * 64);
    for (let bits = query.mask[word] | nodeMask[word]; bits != 0; bits &= bits - 1) {
      const c = <i32>ctz(bits);
      const value = f32x4.sub(values.splat(c), origins.splat(c));
      const line = lines + (c << 6);
      s0 = addGap(s0, value, v128.load(line));
      s1 = addGap(s1, value, v128.load(line, 16));
      s2 = addGap(s2, value, v128.load(line, 32));
      s3 = addGap(s3, value, v128.load(line, 48));
    }
  }
  // A bound and a row's distance round differently, by at most 2^-23 for each class.
  const slack = f32x4.splat(1 - <f32>(tree.dim + 8) * f32.EPSILON);
  const children = tree.children.from(node * FAN);
  tickets.setVector(0, ticket(s0, slack, children.vector(0), i32x4(0, 1, 2, 3)));
  tickets.setVector(4, ticket(s1, slack, children.vector(4), i32x4(4, 5, 6, 7)));
  tickets.setVector(8, ticket(s2, slack, children.vector(8), i32x4(8, 9, 10, 11)));
  tickets.setVector(12, ticket(s3, slack, children.vector(12), i32x4(12, 13, 14, 15)));
}

/** The greatest ticket that could still hold a winner. */
export function lastUsefulTicket(query: Query): u32 {
  return reinterpret<u32>(worstDistance(query.list)) | (FAN - 1);
}

/** How far past `from` the next ticket is. Those before `from` wrap round to beyond any useful one. */
export function stepToTicket(tickets: Span<u32>, from: u32): u32 {
  const start = i32x4.splat(from);
  const first = i32x4.min_u(i32x4.sub(tickets.vector(0), start), i32x4.sub(tickets.vector(4), start));
  const second = i32x4.min_u(i32x4.sub(tickets.vector(8), start), i32x4.sub(tickets.vector(12), start));
  return leastUnsigned(i32x4.min_u(first, second));
}
