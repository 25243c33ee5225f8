// A range of single frames and their tree of boxes. assembly/search/tree.ts explains the arrays.

import { type ModelReader, type Section, damagedModel } from '../../core/model-file.js';
import type { Ref } from '../../wasm/struct.js';
import { FAN, NONE, type PosteriorWorkspace, TreeStruct, posteriorModule } from '../../wasm/search.js';
import type { Pointer } from '../../wasm/workspace.js';
import { hasBit, setBit } from '../ids.js';
import type { SearchMetric } from '../../frames/row-buffer.js';
import type { Placement } from '../buckets.js';
import { type Part, type PartRange, rowsLeft } from '../part.js';

export interface TreeShape extends PartRange {
  leaves: number;
  nodes: number;
}

interface GroupMap {
  /** The group of each leaf. */
  groups: Int32Array;
  /** For each bucket that has rows here, the group that holds it. */
  parents: Int32Array;
}

/** About what an index holds for each row. */
export function bytesPerRow(dim: number): number {
  return dim * 4.5 + 16;
}

export function maskWords(dim: number): number {
  return Math.ceil(dim / 64);
}

/** The size in bytes of each array, in stored order. `norms` has each row's original length, by id. */
function leafArrays(dim: number, { size, leaves }: TreeShape): Record<string, number> {
  const slots = leaves * FAN;
  return { rows: slots * dim * 4, ids: slots * 4, runs: leaves, norms: size * 4 };
}

/** Children, mask and origins, padded to whole cache lines, then the boxes. */
export function nodeBytes(dim: number): number {
  return FAN * 4 + Math.ceil((maskWords(dim) * 8 + dim * 4) / 64) * 64 + FAN * dim * 4;
}

function nodeArrays(dim: number, { nodes }: TreeShape): Record<string, number> {
  return { nodes: nodes * nodeBytes(dim) };
}

export class TreePart implements Part {
  /** The address of each array. */
  readonly at: Record<string, Pointer> = {};
  /** The kernels' view of the arrays. */
  tree: Ref<'Tree'> = 0;
  /** The child to search under: for all rows, then for each bucket. NONE if the part has no row of it. */
  readonly roots: Int32Array;
  private slotOfRow?: Int32Array;
  private groupMap?: GroupMap;

  /** Allocates the leaves. The nodes follow once their number is known. */
  constructor(
    readonly dim: number,
    readonly metric: SearchMetric,
    readonly shape: TreeShape,
    buckets: number,
    readonly workspace: PosteriorWorkspace = posteriorModule().acquire(
      rowsLeft(shape) * bytesPerRow(dim) + 4 * (shape.removed ?? 0),
    ),
  ) {
    this.roots = new Int32Array(buckets + 1).fill(NONE);
    this.allocate(leafArrays(dim, shape));
  }

  allocateNodes(): void {
    this.allocate(nodeArrays(this.dim, this.shape));
  }

  private allocate(arrays: Record<string, number>): void {
    for (const [name, bytes] of Object.entries(arrays)) this.at[name] = this.workspace.allocate(bytes);
    const { rows, ids, runs, nodes } = this.at;
    const sizes = { dim: this.dim, maskWords: maskWords(this.dim), leafCount: this.shape.leaves };
    this.tree = TreeStruct.create(this.workspace, {
      ...sizes,
      rows,
      ids,
      runs,
      nodes,
      nodeBytes: nodeBytes(this.dim),
    });
  }

  children(node: number): Int32Array {
    return this.workspace.integers(this.at.nodes + node * nodeBytes(this.dim), FAN);
  }

  private get ids(): Int32Array {
    return this.workspace.integers(this.at.ids, this.shape.leaves * FAN);
  }

  get norms(): Float32Array {
    return this.workspace.floats(this.at.norms, this.shape.size);
  }

  /** Each row's slot among the leaves, or -1. Only changes and restricted searches pay for this. */
  get slots(): Int32Array {
    if (this.slotOfRow) return this.slotOfRow;
    const { ids, shape } = this;
    const slots = new Int32Array(shape.size).fill(-1);
    for (let slot = 0; slot < ids.length; slot++) if (ids[slot] >= 0) slots[ids[slot] - shape.firstId] = slot;
    return (this.slotOfRow = slots);
  }

  /** Read off the tree: a finer bucket lies under the root of the one that holds it, and has a higher number. */
  get map(): GroupMap {
    if (this.groupMap) return this.groupMap;
    const runs = this.workspace.bytes(this.at.runs, this.shape.leaves);
    const [groups, parents] = [new Int32Array(runs.length), new Int32Array(this.roots.length - 1)];
    for (let group = 1; group < this.roots.length; group++) {
      if (this.roots[group] === NONE) continue;
      for (const stack = [this.roots[group]]; stack.length > 0;) {
        const child = stack.pop()!;
        if (child >= 0) stack.push(...this.children(child));
        if (child >= 0 || child === NONE) continue;
        if (groups[~child] !== group) parents[group - 1] = groups[~child];
        let leaf = ~child;
        do groups[leaf] = group;
        while (runs[leaf++]);
      }
    }
    return (this.groupMap = { groups, parents });
  }

  groupsOf(rows: Int32Array): Int32Array {
    const [{ groups }, { slots, shape }] = [this.map, this];
    return rows.map((row) => groups[Math.floor(slots[row - shape.firstId] / FAN)]);
  }

  holds(row: number): boolean {
    return !this.shape.removed || this.slots[row - this.shape.firstId] >= 0;
  }

  /** Where in `workspace.f32` a row's first value is. The others follow, FAN apart. */
  valuesOf(row: number): number {
    const slot = this.slots[row - this.shape.firstId];
    return this.at.rows / 4 + (slot - (slot % FAN)) * this.dim + (slot % FAN);
  }

  copyRow(row: number, target: Float32Array): number {
    const { f32 } = this.workspace;
    for (let c = 0, first = this.valuesOf(row); c < this.dim; c++) target[c] = f32[first + c * FAN];
    return f32[this.at.norms / 4 + row - this.shape.firstId];
  }

  /** A removed row becomes an unused slot. Boxes stay as they were, which is safe. */
  remove(rows: Int32Array): Placement {
    const placement = { groups: this.groupsOf(rows), parents: this.map.parents };
    const { ids, slots, norms, dim, shape } = this;
    const { f32 } = this.workspace;
    for (const row of rows) {
      const slot = slots[row - shape.firstId];
      for (let c = 0, first = this.valuesOf(row); c < dim; c++) f32[first + c * FAN] = Infinity;
      ids[slot] = slots[row - shape.firstId] = -1;
      norms[row - shape.firstId] = 0;
    }
    shape.removed = (shape.removed ?? 0) + rows.length;
    return placement;
  }

  /** Whether over half of the slots are unused, not counting the last leaf of each group. */
  get isSparse(): boolean {
    const { shape, roots } = this;
    const used = rowsLeft(shape);
    return shape.leaves > 2 * Math.ceil(used / FAN) + Math.min(used, roots.length);
  }

  shift(by: number): void {
    const { ids } = this;
    for (let slot = 0; slot < ids.length; slot++) if (ids[slot] >= 0) ids[slot] += by;
    this.shape.firstId += by;
  }

  /** Views of the part's own memory. */
  sections(): Section[] {
    const arrays = Object.entries({
      ...leafArrays(this.dim, this.shape),
      ...nodeArrays(this.dim, this.shape),
    });
    const views = arrays.map(([name, bytes]): Section => [name, this.workspace.bytes(this.at[name], bytes)]);
    return [...views, ['roots', this.roots]];
  }

  read(reader: ModelReader): void {
    for (const [name, target] of this.sections()) reader.into(name, target);
    if (!this.isTree()) throw damagedModel('its tree is malformed');
  }

  /** The kernels check no bounds, so a loaded part must refer to nothing outside itself, and to nothing twice. */
  private isTree(): boolean {
    const { ids, shape } = this;
    const { firstId, size, leaves, nodes } = shape;
    const seen = new Uint8Array(Math.ceil(size / 8));
    let rows = 0;
    for (let slot = 0; slot < ids.length; slot++) {
      if (ids[slot] === -1) continue;
      const row = ids[slot] - firstId;
      if (row < 0 || row >= size || hasBit(seen, row)) return false;
      setBit(seen, row);
      rows++;
    }
    for (let leaf = 0; leaf < leaves; leaf += 256)
      if (!this.workspace.kernels.areLeavesSound(this.tree, leaf, Math.min(leaves, leaf + 256))) return false;
    const under = (child: number, parent: number): boolean =>
      child < 0 ? child === NONE || ~child < leaves : child > parent && child < nodes;
    const taken = new Uint8Array(leaves + nodes);
    for (let node = 0; node < nodes; node++) {
      for (const child of this.children(node))
        if (!under(child, node) || (child !== NONE && taken[leaves + child]++)) return false;
    }
    return (
      rows === rowsLeft(shape) &&
      this.roots.every((root) => under(root, -1)) &&
      !this.workspace.bytes(this.at.runs, leaves)[leaves - 1]
    );
  }
}
