// Builds a part in place. Kept buckets are the top of its tree, so all four modes share one copy of the rows.

import type { Ref } from '../../wasm/struct.js';
import { BuilderStruct, FAN, NONE, PlanStruct, SAMPLE, SPLIT_BYTES } from '../../wasm/search.js';
import type { Placement } from '../buckets.js';
import { TreePart, nodeBytes } from './part.js';
import { type CheckedRows, RowBuffer, type SearchMetric } from '../../frames/row-buffer.js';
import type { PartRange, Space } from '../part.js';

/** Where each group lies in a part. */
interface Groups {
  sizes: Int32Array;
  firstLeaves: Int32Array;
}

function allocateBuilder(
  { workspace, dim }: TreePart,
  plan: Ref<'Plan'>,
  largestGroup: number,
): Ref<'Builder'> {
  return BuilderStruct.create(workspace, {
    order: workspace.allocate(largestGroup * 4),
    spare: workspace.allocate(largestGroup * 4),
    values: workspace.allocate(largestGroup * 4),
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
  groups: Groups,
  advance?: (rows: number) => void,
): Int32Array {
  const { workspace, roots } = part;
  const { kernels } = workspace;
  const plan = PlanStruct.create(workspace, {
    splits: workspace.allocate((part.shape.leaves + 1) * SPLIT_BYTES),
    splitCount: 0,
    nodeCount: 0,
  });
  kernels.startPlan(plan);
  const scratch = workspace.top;
  const builder = allocateBuilder(
    part,
    plan,
    groups.sizes.reduce((a, b) => Math.max(a, b)),
  );

  const joinAll = (subtrees: number[]): number => {
    const half = subtrees.length >> 1;
    return half
      ? kernels.join(plan, joinAll(subtrees.slice(0, half)), joinAll(subtrees.slice(half)))
      : subtrees[0];
  };
  // Finer buckets have higher numbers, so each is done before the one that holds it.
  const inside: number[][] = [];
  for (let group = roots.length - 1; group >= 0; group--) {
    const size = groups.sizes[group];
    if (size > 0)
      (inside[group] ??= []).push(kernels.buildGroup(part.tree, builder, groups.firstLeaves[group], size));
    if (!inside[group]) continue;
    advance?.(size);
    roots[group] = joinAll(inside[group]);
    kernels.forceNode(plan, roots[group]);
    if (group > 0) (inside[parents[group - 1]] ??= []).push(roots[group]);
  }

  workspace.top = scratch;
  const children = workspace.allocate(part.shape.leaves * FAN * 4);
  const nodes = kernels.emitNodes(plan, roots[0], children);
  roots.set(roots.map((root) => (root === NONE ? NONE : kernels.childOf(plan, root))));
  return workspace.integers(children, nodes * FAN).slice();
}

/**
 * `placement` has a group for each row that is there, in order. `place` writes each as a unit vector to the slot
 * that its group's cursor names, and moves that on.
 */
export function buildTree(
  { dim, metric }: { dim: number; metric: SearchMetric },
  range: PartRange,
  { groups, parents }: Placement,
  place: (part: TreePart, cursors: Int32Array) => void,
  advance?: (rows: number) => void,
): TreePart {
  const sizes = new Int32Array(parents.length + 1);
  for (let i = 0; i < groups.length; i++) sizes[groups[i]]++;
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
  rows: CheckedRows,
  { metric }: Space,
  range: PartRange,
  advance: (rows: number) => void,
  { groups, parents }: Placement,
): TreePart {
  const { firstId, size } = range;
  const place = ({ workspace, tree, at }: TreePart, firstSlots: Int32Array): void => {
    const buffer = new RowBuffer(workspace, rows.dim, metric);
    const chunkGroups = workspace.allocate(buffer.capacity * 4);
    const cursors = workspace.put(firstSlots);
    buffer.each(rows, firstId, firstId + size, (start, count) => {
      workspace.i32.set(groups.subarray(start, start + count), chunkGroups / 4);
      const norms = at.norms + (start - firstId) * 4;
      workspace.kernels.placeRows(tree, buffer.pointer, count, start, chunkGroups, cursors, norms);
    });
  };
  const own = { groups: groups.subarray(firstId, firstId + size), parents };
  return buildTree({ dim: rows.dim, metric }, range, own, place, advance);
}
