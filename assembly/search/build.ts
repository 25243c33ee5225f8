// Builds leaves in place. A group is a range of whole leaves: the rows of one bucket that no finer bucket took.

import { Span } from '../span';
import { toUnit } from '../frames/rows';
import { Builder, splitRange } from './split';
import { FAN, Tree } from './tree';

/** Appends each row, as a unit vector, to its group. `cursors` holds the next free slot of each group. */
export function placeRows(
  tree: Tree,
  rows: Span<f32>,
  count: i32,
  firstId: i32,
  groups: Span<i32>,
  cursors: Span<i32>,
  norms: Span<f32>,
): void {
  const dim = tree.dim;
  for (let i = 0; i < count; i++) {
    const slot = cursors[groups[i]];
    cursors[groups[i]] = slot + 1;
    norms[i] = toUnit(rows.from(i * dim), dim, tree.rows.from(slot * dim));
    tree.ids[slot] = firstId + i;
  }
}

/** Moves rows and ids into `order`, one cycle of the permutation at a time. */
function permute(builder: Builder, ids: Span<i32>, count: i32, dim: i32): void {
  const order = builder.order;
  const rows = builder.rows;
  for (let i = 0; i < count; i++) builder.spare[i] = ids[order[i]];
  ids.copyFrom(builder.spare, count);
  for (let start = 0; start < count; start++) {
    if (order[start] != start) moveCycle(order, rows, start, dim, builder.leaf);
  }
}

function moveCycle(order: Span<i32>, rows: Span<f32>, start: i32, dim: i32, held: Span<f32>): void {
  held.copyFrom(rows.from(start * dim), dim);
  let at = start;
  for (let source = order[at]; source != start; source = order[at]) {
    rows.from(at * dim).copyFrom(rows.from(source * dim), dim);
    order[at] = at;
    at = source;
  }
  rows.from(at * dim).copyFrom(held, dim);
  order[at] = at;
}

/** Turns a leaf from row by row to class by class, in blocks of four by four. */
function transposeLeaf(leaf: Span<f32>, dim: i32, copy: Span<f32>): void {
  copy.copyFrom(leaf, FAN * dim);
  for (let row = 0; row < FAN; row += 4) {
    let c = 0;
    for (; c + 4 <= dim; c += 4) {
      const block = copy.from(row * dim + c);
      const low01 = v128.shuffle<f32>(block.vector(0), block.vector(dim), 0, 4, 1, 5);
      const high01 = v128.shuffle<f32>(block.vector(0), block.vector(dim), 2, 6, 3, 7);
      const low23 = v128.shuffle<f32>(block.vector(2 * dim), block.vector(3 * dim), 0, 4, 1, 5);
      const high23 = v128.shuffle<f32>(block.vector(2 * dim), block.vector(3 * dim), 2, 6, 3, 7);
      const target = leaf.from(c * FAN + row);
      target.setVector(0, v128.shuffle<i64>(low01, low23, 0, 2));
      target.setVector(FAN, v128.shuffle<i64>(low01, low23, 1, 3));
      target.setVector(2 * FAN, v128.shuffle<i64>(high01, high23, 0, 2));
      target.setVector(3 * FAN, v128.shuffle<i64>(high01, high23, 1, 3));
    }
    for (; c < dim; c++) for (let r = row; r < row + 4; r++) leaf[c * FAN + r] = copy[r * dim + c];
  }
}

/** Sorts a group's rows into finished leaves, and returns the plan of its subtree. */
export function buildGroup(tree: Tree, builder: Builder, firstLeaf: i32, count: i32): i32 {
  const dim = tree.dim;
  const leaves = (count + FAN - 1) / FAN;
  const ids = tree.ids.from(firstLeaf * FAN);
  builder.rows = tree.leafRows(firstLeaf);
  builder.firstLeaf = firstLeaf;
  tree.runs.from(firstLeaf).fill(0, leaves);
  for (let i = 0; i < count; i++) builder.order[i] = i;
  const subtree = splitRange(tree, builder, 0, count);
  permute(builder, ids, count, dim);
  for (let i = count; i < leaves * FAN; i++) ids[i] = -1;
  for (let i = count * dim; i < leaves * FAN * dim; i++) builder.rows[i] = Infinity;
  for (let i = 0; i < leaves; i++) transposeLeaf(tree.leafRows(firstLeaf + i), dim, builder.leaf);
  return subtree;
}
