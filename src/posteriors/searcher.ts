// Searches one part. All its working memory is allocated up front, so searching never grows the index.

import { DISTANCE_SCALE, FAN } from '../wasm/posteriors.js';
import type { Pointer } from '../wasm/workspace.js';
import { MAX_K, type Neighbours } from './neighbours.js';
import { type Part, maskWords } from './part.js';
import { type Posteriors, RowBuffer } from './row-buffer.js';

/** Smaller batches share too few leaves to repay sorting. */
const LEAST_SORTED = 256;
/** A full chunk of queries fits up to this k. */
const ROOMY_K = 160;
/** A descent misses the cache at each box, so after this share of the leaves a sweep is cheaper. */
const STEPS_PER_LEAF = 1 / 16;

export interface SearchJob {
  queries: Posteriors;
  exhaustive: boolean;
  /** The bucket that each query searches; all rows where it is -1 or absent. */
  buckets?: Int32Array;
  /** The k of each query, where it depends on the bucket. */
  ks?: Int32Array;
  advance?: (queries: number) => void;
}

export class Searcher {
  private readonly buffer: RowBuffer;
  private readonly batch: Pointer;
  private readonly roots: Pointer;
  private readonly lists: Pointer;
  private readonly listRoom: number;

  constructor(readonly part: Part) {
    const { workspace, dim, shape } = part;
    const { kernels } = workspace;
    this.buffer = new RowBuffer(workspace, dim);
    const { capacity } = this.buffer;
    const budget = Math.max(128, Math.ceil(shape.leaves * STEPS_PER_LEAF));
    const places = budget + FAN + capacity;
    this.listRoom = Math.max(
      capacity * kernels.listSlots(Math.min(shape.size, ROOMY_K)),
      kernels.listSlots(Math.min(shape.size, MAX_K)),
    );
    this.roots = workspace.allocate(capacity * 4);
    this.lists = workspace.allocate(this.listRoom * 8);
    this.batch = workspace.struct({
      rows: this.buffer.pointer,
      roots: this.roots,
      lists: this.lists,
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

  /** Fills every slot of `result` for the queries from `first` on, and returns the number of rows looked at. */
  search(job: SearchJob, first: number, result: Neighbours): number {
    const { workspace, tree, shape } = this.part;
    const { kernels } = workspace;
    const total = result.counts.length;
    const k = Math.min(result.k, shape.size);
    const slots = kernels.listSlots(k);
    const chunk = Math.min(this.buffer.capacity, Math.floor(this.listRoom / slots));
    const order =
      job.exhaustive || total < LEAST_SORTED ? undefined : this.orderByLocality(job.queries, first, total);
    const kernel = job.exhaustive ? kernels.searchExhaustive : kernels.searchPruned;
    let leaves = 0;
    for (let done = 0; done < total; done += chunk) {
      const count = Math.min(chunk, total - done);
      const start = order ? done : first + done;
      this.buffer.load(job.queries, start, count, order);
      this.setRoots(job, start, count, order);
      leaves += kernel(tree, this.batch, count, k);
      for (let i = 0; i < count; i++) {
        this.readList(this.lists / 4 + 2 * i * slots, k, result, order ? order[done + i] - first : done + i);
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

  /** A list holds pairs of id and distance, farthest first, with id -1 where nothing was found. */
  private readList(list: number, k: number, result: Neighbours, query: number): void {
    const { i32, f32 } = this.part.workspace;
    const { ids, distances } = result;
    const first = query * result.k;
    let found = 0;
    for (let at = list + 2 * (k - 1); found < k && i32[at] >= 0; at -= 2, found++) {
      ids[first + found] = i32[at];
      distances[first + found] = f32[at + 1] * DISTANCE_SCALE;
    }
    result.counts[query] = found;
    for (; found < result.k; found++) {
      ids[first + found] = -1;
      distances[first + found] = Infinity;
    }
  }
}
