// Rules rows out by 16-bit dot products, which cost under half of scoring them. A sweep rounds each leaf once, for
// all the queries that wait on it.

import { addProduct } from '../lanes';
import { Span } from '../span';
import { UNIT } from './rows';
import { Query, scoreLeaf } from './scan';
import { worstDistance } from './top-k';
import { FAN, Tree } from './tree';

/** The length of a rounded row. Dot products stay below 2^31. */
const LENGTH: f32 = 32000;
const SCALE: f32 = LENGTH / <f32>UNIT;

/** Unused slots become 0. Adding 2^23 leaves the nearest whole number in the low bits. */
function rounded(values: v128): v128 {
  const finite = v128.and(values, f32x4.lt(values, f32x4.splat(Infinity)));
  return v128.and(
    f32x4.add(f32x4.mul(finite, f32x4.splat(SCALE)), f32x4.splat(8388608)),
    i32x4.splat(0xffff),
  );
}

/** Rounding moves each value of both rows by about a half, and so their distance by at most the slip. */
function setFloor(query: Query, dim: i32): void {
  const reach = 1.001 * SCALE * sqrt(<f64>worstDistance(query.list)) + 1.01 * sqrt(<f64>dim);
  query.floor = <i32>max(-2e9, (query.square - reach * reach) / 2 - 2);
}

export function roundQuery(query: Query, dim: i32): void {
  query.square = 0;
  for (let c = 0; c <= dim; c++) {
    const value = c < dim ? <i32>nearest(query.values[c] * SCALE) : 0;
    query.coarse[c] = <i16>value;
    query.square += value * value;
  }
  setFloor(query, dim);
}

/** Writes a line of minus half each row's squared length, then a line for each pair of classes. */
export function roundLeaf(tree: Tree, leaf: i32, lines: Span<i32>): void {
  for (let row = 0; row < FAN; row += 4) {
    const values = tree.leafRows(leaf).from(row);
    let squares = i32x4.splat(0);
    for (let c = 0; c < tree.dim; c += 2) {
      let pair = rounded(values.vector(c * FAN));
      if (c + 1 < tree.dim) pair = v128.or(pair, i32x4.shl(rounded(values.vector((c + 1) * FAN)), 16));
      lines.setVector((c / 2 + 1) * FAN + row, pair);
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(pair, pair));
    }
    lines.setVector(row, i32x4.neg(i32x4.shr_s(squares, 1)));
  }
}

function scoreHopefuls(tree: Tree, query: Query, leaf: i32, s0: v128, s1: v128, s2: v128, s3: v128): void {
  const floor = i32x4.splat(query.floor);
  if (!v128.any_true(i32x4.gt_s(i32x4.max_s(i32x4.max_s(s0, s1), i32x4.max_s(s2, s3)), floor))) return;
  scoreLeaf(tree, query, leaf);
  setFloor(query, tree.dim);
}

/** Searches a rounded leaf for two queries, which may be the same one. */
export function searchRounded(tree: Tree, leaf: i32, lines: Span<i32>, first: Query, second: Query): void {
  let a0 = lines.vector(0),
    a1 = lines.vector(4),
    a2 = lines.vector(8),
    a3 = lines.vector(12);
  let b0 = a0,
    b1 = a1,
    b2 = a2,
    b3 = a3;
  let line = lines.address(FAN);
  let at = first.coarse.address(0);
  const step = second.coarse.address(0) - at;
  const end = first.coarse.address(tree.dim);
  do {
    const a = v128.load32_splat(at);
    const b = v128.load32_splat(at + step);
    let four = v128.load(line);
    a0 = addProduct(a0, a, four);
    b0 = addProduct(b0, b, four);
    four = v128.load(line, 16);
    a1 = addProduct(a1, a, four);
    b1 = addProduct(b1, b, four);
    four = v128.load(line, 32);
    a2 = addProduct(a2, a, four);
    b2 = addProduct(b2, b, four);
    four = v128.load(line, 48);
    a3 = addProduct(a3, a, four);
    b3 = addProduct(b3, b, four);
    line += 64;
  } while ((at += 4) < end);
  scoreHopefuls(tree, first, leaf, a0, a1, a2, a3);
  if (step != 0) scoreHopefuls(tree, second, leaf, b0, b1, b2, b3);
}
