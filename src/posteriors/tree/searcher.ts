// Searches one tree.

import { FAN } from '../../wasm/posteriors.js';
import type { Pointer } from '../../wasm/workspace.js';
import type { Neighbours } from '../neighbours.js';
import { type Posteriors, RowBuffer } from '../row-buffer.js';
import type { SearchJob, Searcher } from '../searcher.js';
import { TopLists } from '../top-lists.js';
import { type TreePart, maskWords } from './part.js';

/** Smaller batches share too few leaves to repay sorting. */
const LEAST_SORTED = 256;
/** A descent misses the cache at each box, so after this share of the leaves a sweep is cheaper. */
const STEPS_PER_LEAF = 1 / 16;

export class TreeSearcher implements Searcher {
  private readonly buffer: RowBuffer;
  private readonly batch: Pointer;
  private readonly roots: Pointer;
  private readonly lists: TopLists;

  constructor(private readonly part: TreePart) {
    const { workspace, dim, shape } = part;
    const { kernels } = workspace;
    this.buffer = new RowBuffer(workspace, dim, part.metric);
    const { capacity } = this.buffer;
    const budget = Math.max(128, Math.ceil(shape.leaves * STEPS_PER_LEAF));
    const places = budget + FAN + capacity;
    this.roots = workspace.allocate(capacity * 4);
    this.lists = new TopLists(workspace, capacity, shape.size);
    this.batch = workspace.struct({
      rows: this.buffer.pointer,
      roots: this.roots,
      lists: this.lists.pointer,
      masks: workspace.allocate(capacity * maskWords(dim) * 8),
      classes: workspace.allocate(capacity * dim * 4),
      queries: workspace.allocate(capacity * kernels.QUERY_BYTES.value),
      sums: workspace.allocate(FAN * 8),
      descent: workspace.struct({
        budget,
        opened: workspace.allocate(places * 4),
        tickets: workspace.allocate(places * FAN * 4),
        untaken: workspace.allocate(places * 4),
        frontier: workspace.allocate(places * 8),
        leaves: workspace.allocate(places * 4),
        quads: workspace.allocate(places * 4),
        openedCount: 0,
        sink: 0,
      }),
    });
  }

  search(job: SearchJob, first: number, result: Neighbours): number {
    const { workspace, tree, shape } = this.part;
    const { kernels } = workspace;
    const total = result.counts.length;
    const k = Math.min(result.k, shape.size);
    const chunk = this.lists.count(k);
    const exhaustive = job.mode === 'exhaustive';
    const order =
      exhaustive || total < LEAST_SORTED ? undefined : this.orderByLocality(job.queries, first, total);
    const kernel = exhaustive ? kernels.searchExhaustive : kernels.searchPruned;
    let leaves = 0;
    for (let done = 0; done < total; done += chunk) {
      const count = Math.min(chunk, total - done);
      const start = order ? done : first + done;
      this.buffer.load(job.queries, start, count, order);
      this.setRoots(job, start, count, order);
      leaves += kernel(tree, this.batch, count, k);
      for (let i = 0; i < count; i++) {
        this.lists.read(i, k, result, order ? order[done + i] - first : done + i);
      }
      job.advance?.(count);
    }
    return leaves * FAN;
  }

  private setRoots({ buckets }: SearchJob, start: number, count: number, order?: Int32Array): void {
    const { workspace, roots } = this.part;
    for (let i = 0; i < count; i++) {
      workspace.i32[this.roots / 4 + i] =
        roots[buckets ? buckets[order ? order[start + i] : start + i] + 1 : 0];
    }
  }

  private orderByLocality(queries: Posteriors, first: number, total: number): Int32Array {
    const { workspace, dim } = this.part;
    // Each 64-bit key is a locality key above a query's number.
    const keys = new Int32Array(2 * total);
    this.buffer.each(queries, first, first + total, (start, count) => {
      workspace.kernels.localityKeys(this.buffer.pointer, count, dim, this.roots);
      for (let i = 0; i < count; i++) {
        keys[2 * (start - first + i)] = start + i;
        keys[2 * (start - first + i) + 1] = workspace.i32[this.roots / 4 + i];
      }
    });
    new BigUint64Array(keys.buffer).sort();
    for (let i = 0; i < total; i++) keys[i] = keys[2 * i];
    return keys;
  }
}
