// The kept buckets of an index, and the choice of one for each query.

import { damagedModel } from '../formats/model-file.js';
import type { PosteriorWorkspace } from '../wasm/posteriors.js';
import type { Pointer } from '../wasm/workspace.js';
import { rowCount } from './matrix.js';
import { type Posteriors, RowBuffer } from './row-buffer.js';

/** One row of the paper's Table 1. */
export interface LevelStatistics {
  bits: number;
  distinctKeys: number;
  /** Buckets of at least the minimum size. The figures below are of these alone. */
  buckets: number;
  rowsInBuckets: number;
  meanBucketSize: number;
  largestBucket: number;
}

/** Buckets are numbered level by level, coarsest first. */
export interface KeptBuckets {
  sizes: Int32Array;
  keys: Uint8Array;
}

/** A table for up to `entries` keys. Its slots are not valid until `rehash`. */
export function allocateKeyTable(
  workspace: PosteriorWorkspace,
  entries: number,
): { table: Pointer; hashes: Pointer } {
  const capacity = 2 ** Math.ceil(Math.log2(2 * entries + 2));
  const hashes = workspace.allocate(entries * 8);
  return {
    table: workspace.struct({ slots: workspace.allocate(capacity * 4), capacity, hashes, count: 0 }),
    hashes,
  };
}

export class Buckets {
  /** Buckets of b bits are `starts[b - 1]` up to `starts[b]`. */
  readonly starts = [0];
  private readonly pointer: Pointer;
  private readonly buffer: RowBuffer;
  private readonly key: Pointer;
  private readonly chosen: Pointer;

  constructor(
    private readonly workspace: PosteriorWorkspace,
    dim: number,
    levels: readonly LevelStatistics[],
    readonly kept: KeptBuckets,
  ) {
    const { kernels } = workspace;
    let keyBytes = 0;
    for (const [i, { buckets }] of levels.entries()) {
      this.starts.push(this.starts[i] + buckets);
      keyBytes += buckets * kernels.keyBytes(dim, i + 1);
    }
    if (keyBytes !== kept.keys.length) throw damagedModel('its keys do not match its buckets');
    const { table } = allocateKeyTable(workspace, kept.sizes.length);
    this.pointer = workspace.struct({
      dim,
      table,
      starts: workspace.put(Int32Array.from(this.starts)),
      sizes: workspace.put(kept.sizes),
      keys: workspace.put(kept.keys),
    });
    kernels.hashBuckets(this.pointer, levels.length);
    kernels.rehash(table, kept.sizes.length);
    this.buffer = new RowBuffer(workspace, dim);
    this.key = workspace.allocate(kernels.keyBytes(dim, levels.length));
    this.chosen = workspace.allocate(this.buffer.capacity * 4);
  }

  /** Each query's bucket, of `coarsest` bits or finer, or -1 if none is kept. */
  route(queries: Posteriors, coarsest: number): Int32Array {
    const { kernels, i32 } = this.workspace;
    const buckets = new Int32Array(rowCount(queries));
    this.buffer.each(queries, 0, buckets.length, (start, count) => {
      kernels.route(
        this.pointer,
        this.buffer.pointer,
        count,
        this.starts.length - 1,
        coarsest,
        this.key,
        this.chosen,
      );
      for (let i = 0; i < count; i++) buckets[start + i] = i32[this.chosen / 4 + i];
    });
    return buckets;
  }
}
