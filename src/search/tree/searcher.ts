// Searches one tree.

import type { Ref } from '../../wasm/struct.js';
import { BatchStruct, DISTANCE_SCALE, DescentStruct, FAN, QUERY_BYTES } from '../../wasm/search.js';
import type { Pointer } from '../../wasm/workspace.js';
import { barOthers, rowsIn } from '../ids.js';
import type { Neighbours } from '../neighbours.js';
import { type CheckedRows, RowBuffer } from '../../frames/row-buffer.js';
import { type SearchJob, type Searcher, rowsLeft } from '../part.js';
import { TopLists } from '../top-lists.js';
import { type TreePart, maskWords } from './part.js';

/** Smaller batches share too few leaves to repay sorting. */
const LEAST_SORTED = 256;
/** Nor does a tree this small, which stays in the cache anyway. */
const CACHED_LINES = 8192;
/** A descent misses the cache at each box, so after this share of the leaves a sweep is cheaper. */
const STEPS_PER_LEAF = 1 / 16;
/** Past any distance, and short of the infinite ones of unused slots. */
const NO_LIMIT = 3e38;

export class TreeSearcher implements Searcher {
  private readonly buffer: RowBuffer;
  private readonly batch: Ref<'Batch'>;
  private readonly roots: Pointer;
  private readonly limits: Pointer;
  private readonly bars: Pointer;
  private readonly lists: TopLists;

  constructor(private readonly part: TreePart) {
    const { workspace, dim, shape } = part;
    this.buffer = new RowBuffer(workspace, dim, part.metric);
    const { capacity } = this.buffer;
    const budget = Math.max(128, Math.ceil(shape.leaves * STEPS_PER_LEAF));
    const places = budget + FAN + capacity;
    this.roots = workspace.allocate(capacity * 4);
    this.limits = workspace.allocate(capacity * 4);
    this.bars = workspace.allocate(shape.size / 8);
    this.lists = new TopLists(workspace, capacity, rowsLeft(shape));
    this.batch = BatchStruct.create(workspace, {
      rows: this.buffer.pointer,
      roots: this.roots,
      limits: this.limits,
      barred: 0,
      firstId: shape.firstId,
      lists: this.lists.pointer,
      masks: workspace.allocate(capacity * maskWords(dim) * 8),
      classes: workspace.allocate(capacity * dim * 4),
      coarse: workspace.allocate(capacity * (dim + 2) * 2),
      lines: workspace.allocate((dim / 2 + 4) * FAN * 4),
      queries: workspace.allocate(capacity * QUERY_BYTES),
      sums: workspace.allocate(FAN * 8),
      descent: DescentStruct.create(workspace, {
        budget,
        opened: workspace.allocate(places * 4),
        bounds: workspace.allocate(places * FAN * 4),
        untaken: workspace.allocate(places * 4),
        frontier: workspace.allocate(places * 8),
        leaves: workspace.allocate(places * 4),
        quads: workspace.allocate(places * 4),
        openedCount: 0,
        sink: 0,
      }),
    });
  }

  search(job: SearchJob, first: number, result: Neighbours, before?: Neighbours): number {
    const { workspace, tree, shape, roots, dim } = this.part;
    const { kernels } = workspace;
    const total = result.counts.length;
    const k = Math.min(result.k, rowsLeft(shape));
    BatchStruct.set(workspace, this.batch, 'barred', job.among ? this.bars : 0);
    if (job.among)
      barOthers(
        workspace.bytes(this.bars, Math.ceil(shape.size / 8)),
        rowsIn(job.among, shape),
        shape.firstId,
      );
    const chunk = this.lists.count(k);
    const exhaustive = job.mode === 'exhaustive';
    const order =
      exhaustive || total < LEAST_SORTED || shape.leaves * dim < CACHED_LINES
        ? undefined
        : this.orderByLocality(job.queries, first, total);
    const kernel = exhaustive ? kernels.searchExhaustive : kernels.searchPruned;
    let leaves = 0;
    for (let done = 0; done < total; done += chunk) {
      const count = Math.min(chunk, total - done);
      const start = order ? done : first + done;
      this.buffer.load(job.queries, start, count, order);
      for (let i = 0; i < count; i++) {
        const query = order ? order[start + i] : start + i;
        const farthest = before ? before.distances[(query - first + 1) * before.k - 1] : Infinity;
        workspace.i32[this.roots / 4 + i] = roots[job.buckets ? job.buckets[query] + 1 : 0];
        workspace.f32[this.limits / 4 + i] = Math.min(farthest / DISTANCE_SCALE, NO_LIMIT);
      }
      leaves += kernel(tree, this.batch, count, k);
      for (let i = 0; i < count; i++) {
        this.lists.read(i, k, result, order ? order[done + i] - first : done + i);
      }
      job.advance?.(count);
    }
    return leaves * FAN;
  }

  private orderByLocality(queries: CheckedRows, first: number, total: number): Int32Array {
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
