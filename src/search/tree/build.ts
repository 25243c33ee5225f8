// Builds a part in place. Kept buckets are the top of its tree, so all four modes share one copy of the rows.

import { FAN, NONE } from '../../wasm/search.js';
import type { Pointer } from '../../wasm/workspace.js';
import type { Placement } from '../buckets.js';
import { TreePart, nodeBytes } from './part.js';
import { type Posteriors, RowBuffer, type SearchMetric } from '../../frames/row-buffer.js';
import type { PartRange } from '../searcher.js';

/** As in assembly/search/split.ts. */
const SAMPLE = 128;

/** Where each cell lies in a part. */
interface Cells {
  sizes: Int32Array;
  firstLeaves: Int32Array;
}

function allocateBuilder({ workspace, dim }: TreePart, plan: Pointer, largestCell: number): Pointer {
  return workspace.struct({
    order: workspace.allocate(largestCell * 4),
    spare: workspace.allocate(largestCell * 4),
    values: workspace.allocate(largestCell * 4),
    sample: workspace.allocate(SAMPLE * 4),
    list: workspace.allocate(workspace.kernels.listSlots(FAN) * 8),
    leaf: workspace.allocate(FAN * dim * 4),
    plan,
    rows: 0,
    firstLeaf: 0,
  });
}

/** Sorts the rows into leaves, fills `part.roots`, and returns the children of every node. */
function planTree(
  part: TreePart,
  parents: ArrayLike<number>,
  cells: Cells,
  advance?: (rows: number) => void,
): Int32Array {
  const { workspace, roots } = part;
  const { kernels } = workspace;
  const plan = workspace.struct({
    splits: workspace.allocate((part.shape.leaves + 1) * kernels.SPLIT_BYTES.value),
    splitCount: 0,
    nodeCount: 0,
  });
  kernels.startPlan(plan);
  const scratch = workspace.top;
  const builder = allocateBuilder(
    part,
    plan,
    cells.sizes.reduce((a, b) => Math.max(a, b)),
  );

  const joinAll = (subtrees: number[]): number => {
    const half = subtrees.length >> 1;
    return half
      ? kernels.join(plan, joinAll(subtrees.slice(0, half)), joinAll(subtrees.slice(half)))
      : subtrees[0];
  };
  // Finer buckets have higher numbers, so each is done before the one that holds it.
  const inside: number[][] = [];
  for (let cell = roots.length - 1; cell >= 0; cell--) {
    const size = cells.sizes[cell];
    if (size > 0)
      (inside[cell] ??= []).push(kernels.buildCell(part.tree, builder, cells.firstLeaves[cell], size));
    if (!inside[cell]) continue;
    advance?.(size);
    roots[cell] = joinAll(inside[cell]);
    kernels.seal(plan, roots[cell]);
    if (cell > 0) (inside[parents[cell - 1]] ??= []).push(roots[cell]);
  }

  workspace.top = scratch;
  const children = workspace.allocate(part.shape.leaves * FAN * 4);
  const nodes = kernels.emitNodes(plan, roots[0], children);
  roots.set(roots.map((root) => (root === NONE ? NONE : kernels.childOf(plan, root))));
  return workspace.integers(children, nodes * FAN).slice();
}

/**
 * `placement` has a cell for each row that is there, in order. `place` writes each as a unit vector to the slot
 * that its cell's cursor names, and moves that on.
 */
export function buildTree(
  { dim, metric }: { dim: number; metric: SearchMetric },
  range: PartRange,
  { cells, parents }: Placement,
  place: (part: TreePart, cursors: Int32Array) => void,
  advance?: (rows: number) => void,
): TreePart {
  const sizes = new Int32Array(parents.length + 1);
  for (let i = 0; i < cells.length; i++) sizes[cells[i]]++;
  let leaves = 0;
  const firstLeaves = sizes.map((count) => {
    const first = leaves;
    leaves += Math.ceil(count / FAN);
    return first;
  });

  const part = new TreePart(dim, metric, { ...range, leaves, nodes: 0 }, parents.length);
  const { workspace } = part;
  // Memory never shrinks, so the nodes take the place of the working memory.
  let scratch = workspace.top;
  place(
    part,
    firstLeaves.map((leaf) => leaf * FAN),
  );
  const children = planTree(part, parents, { sizes, firstLeaves }, advance);
  workspace.top = scratch;

  part.shape.nodes = children.length / FAN;
  part.allocateNodes();
  scratch = workspace.top;
  // Padding is stored with the model, so it must not hold what the memory held before.
  workspace.bytes(part.at.nodes, part.shape.nodes * nodeBytes(dim)).fill(0);
  const boxes = workspace.allocate((2 * FAN + 1) * dim * 4);
  for (let node = part.shape.nodes - 1; node >= 0; node--) {
    part.children(node).set(children.subarray(node * FAN, (node + 1) * FAN));
    workspace.kernels.fitNode(part.tree, node, boxes);
  }
  workspace.top = scratch;
  return part;
}

export function buildTreePart(
  rows: Posteriors,
  metric: SearchMetric,
  { cells, parents }: Placement,
  range: PartRange,
  advance: (rows: number) => void,
): TreePart {
  const { firstId, size } = range;
  const place = ({ workspace, tree, at }: TreePart, firstSlots: Int32Array): void => {
    const buffer = new RowBuffer(workspace, rows.dim, metric);
    const chunkCells = workspace.allocate(buffer.capacity * 4);
    const cursors = workspace.put(firstSlots);
    buffer.each(rows, firstId, firstId + size, (start, count) => {
      workspace.i32.set(cells.subarray(start, start + count), chunkCells / 4);
      const norms = at.norms + (start - firstId) * 4;
      workspace.kernels.placeRows(tree, buffer.pointer, count, start, chunkCells, cursors, norms);
    });
  };
  const own = { cells: cells.subarray(firstId, firstId + size), parents };
  return buildTree({ dim: rows.dim, metric }, range, own, place, advance);
}
