// A range of single frames and their tree of boxes. assembly/posteriors/tree.ts explains the arrays.

import { type ModelReader, type Section, damagedModel } from '../../formats/model-file.js';
import { FAN, NONE, type PosteriorWorkspace, posteriorModule } from '../../wasm/posteriors.js';
import type { Pointer } from '../../wasm/workspace.js';
import type { SearchMetric } from '../row-buffer.js';
import type { PartRange } from '../searcher.js';

export interface TreeShape extends PartRange {
  leaves: number;
  nodes: number;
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

export class TreePart {
  /** The address of each array. */
  readonly at: Record<string, Pointer> = {};
  /** The kernels' view of the arrays. */
  tree: Pointer = 0;
  /** The child to search under: for all rows, then for each bucket. NONE if the part has no row of it. */
  readonly roots: Int32Array;

  /** Allocates the leaves. The nodes follow once their number is known. */
  constructor(
    readonly dim: number,
    readonly metric: SearchMetric,
    readonly shape: TreeShape,
    buckets: number,
    readonly workspace: PosteriorWorkspace = posteriorModule().acquire(shape.size * bytesPerRow(dim)),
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
    this.tree = this.workspace.struct({ ...sizes, rows, ids, runs, nodes, nodeBytes: nodeBytes(this.dim) });
  }

  children(node: number): Int32Array {
    return this.workspace.integers(this.at.nodes + node * nodeBytes(this.dim), FAN);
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

  /** The kernels check no bounds, so a loaded part must refer to nothing outside itself, and hold no cycle. */
  private isTree(): boolean {
    const { firstId, size, leaves, nodes } = this.shape;
    const ids = this.workspace.integers(this.at.ids, leaves * FAN);
    const under = (child: number, parent: number): boolean =>
      child < 0 ? child === NONE || ~child < leaves : child > parent && child < nodes;
    for (let i = 0; i < ids.length; i++) {
      if (ids[i] !== -1 && (ids[i] < firstId || ids[i] >= firstId + size)) return false;
    }
    for (let node = 0; node < nodes; node++) {
      if (!this.children(node).every((child) => under(child, node))) return false;
    }
    return (
      this.roots.every((root) => under(root, -1)) &&
      this.workspace.bytes(this.at.runs, leaves)[leaves - 1] === 0
    );
  }
}
