// Rules rows out by 16-bit dot products, which cost under half of scoring them. A sweep rounds each leaf once, for
// all the queries that wait on it.

import { Span } from '../span';
import { multiplyTwo, productFloor, rounded } from './products';
import { UNIT } from '../frames/rows';
import { Query, scoreLeaf } from './scan';
import { worstDistance } from './top-k';
import { FAN, Tree } from './tree';

/** The length of a rounded row. Dot products stay below 2^31. */
const LENGTH: f32 = 32000;
const SCALE: f32 = LENGTH / <f32>UNIT;

/** Unused slots become 0. */
function roundSlots(values: v128): v128 {
  return rounded(v128.and(values, f32x4.lt(values, f32x4.splat(Infinity))), f32x4.splat(SCALE));
}

function setFloor(query: Query, dim: i32): void {
  query.floor = productFloor(query.square, SCALE * sqrt(<f64>worstDistance(query.list)), dim);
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

/** Lines: half of each row's squared length, two for products, and one for each pair of classes. */
export function roundLeaf(tree: Tree, leaf: i32, lines: Span<i32>): void {
  for (let row = 0; row < FAN; row += 4) {
    const values = tree.leafRows(leaf).from(row);
    let squares = i32x4.splat(0);
    for (let c = 0; c < tree.dim; c += 2) {
      let pair = roundSlots(values.vector(c * FAN));
      if (c + 1 < tree.dim) pair = v128.or(pair, i32x4.shl(roundSlots(values.vector((c + 1) * FAN)), 16));
      lines.setVector((c / 2 + 3) * FAN + row, pair);
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(pair, pair));
    }
    lines.setVector(row, i32x4.shr_s(squares, 1));
  }
}

function couldWin(query: Query, halves: Span<i32>, products: Span<i32>): bool {
  let best = i32x4.sub(products.vector(0), halves.vector(0));
  for (let row = 4; row < FAN; row += 4)
    best = i32x4.max_s(best, i32x4.sub(products.vector(row), halves.vector(row)));
  return v128.any_true(i32x4.gt_s(best, i32x4.splat(query.floor)));
}

/** Searches a rounded leaf for two queries, which may be the same one. */
export function searchRounded(tree: Tree, leaf: i32, lines: Span<i32>, first: Query, second: Query): void {
  const at = first.coarse.address(0);
  const step = second.coarse.address(0) - at;
  const dim = tree.dim;
  const out = lines.address(FAN);
  inline.always(multiplyTwo(at, step, dim, out + 8 * FAN, out, 4 * FAN));
  for (let i = 1, query = first; i <= 1 + <i32>(step != 0); i++, query = second) {
    if (!couldWin(query, lines, lines.from(i * FAN))) continue;
    scoreLeaf(tree, query, leaf);
    setFloor(query, dim);
  }
}
