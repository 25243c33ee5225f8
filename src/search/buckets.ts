// The kept buckets of an index, and the choice of one for each query.

import type { Ref } from '../wasm/struct.js';
import { BucketsStruct, KeyTableStruct, type PosteriorWorkspace, posteriorModule } from '../wasm/search.js';
import type { Pointer } from '../wasm/workspace.js';
import { rowCount } from '../frames/matrix.js';
import { type CheckedRows, RowBuffer } from '../frames/row-buffer.js';

/** One row of the hashing paper's Table 1. */
export interface LevelStatistics {
  bits: number;
  distinctKeys: number;
  /** Buckets of at least the minimum size. The figures below are of these alone. */
  buckets: number;
  rowsInBuckets: number;
  meanBucketSize: number;
  largestBucket: number;
}

export function levelOf(bits: number, distinctKeys: number, sizes: number[]): LevelStatistics {
  const rowsInBuckets = sizes.reduce((a, b) => a + b, 0);
  return {
    bits,
    distinctKeys,
    buckets: sizes.length,
    rowsInBuckets,
    meanBucketSize: sizes.length && rowsInBuckets / sizes.length,
    largestBucket: sizes.reduce((a, b) => Math.max(a, b), 0),
  };
}

/** Group b + 1 is bucket b's; group 0 is no bucket's. */
export interface Placement {
  /** For each row, the group of the finest kept bucket that holds it. */
  groups: Int32Array;
  /** For each bucket, the group of the bucket that holds it. */
  parents: ArrayLike<number>;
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
): { table: Ref<'KeyTable'>; hashes: Pointer } {
  const capacity = 2 ** Math.ceil(Math.log2(2 * entries + 2));
  const hashes = workspace.allocate(entries * 8);
  return {
    table: KeyTableStruct.create(workspace, {
      slots: workspace.allocate(capacity * 4),
      capacity,
      hashes,
      count: 0,
    }),
    hashes,
  };
}

interface Router {
  workspace: PosteriorWorkspace;
  pointer: Ref<'Buckets'>;
  sizes: Pointer;
  buffer: RowBuffer;
  key: Pointer;
  chosen: Pointer;
}

/** The buckets are those of the build. Rows that come later join them. */
export class Buckets {
  /** Buckets of b bits are `starts[b - 1]` up to `starts[b]`. */
  readonly starts = [0];
  private router?: Router;

  constructor(
    private readonly dim: number,
    levels: readonly LevelStatistics[],
    readonly kept: KeptBuckets,
  ) {
    for (const [i, { buckets }] of levels.entries()) this.starts.push(this.starts[i] + buckets);
  }

  /** For each number of bits, the size of each bucket. */
  get sizes(): number[][] {
    return this.starts.slice(1).map((end, i) => [...this.kept.sizes.subarray(this.starts[i], end)]);
  }

  private open(): Router {
    const { dim, kept, starts } = this;
    const workspace = posteriorModule().acquire(0);
    const { table } = allocateKeyTable(workspace, kept.sizes.length);
    const sizes = workspace.put(kept.sizes);
    const pointer = BucketsStruct.create(workspace, {
      dim,
      table,
      starts: workspace.put(Int32Array.from(starts)),
      sizes,
      keys: workspace.put(kept.keys),
    });
    workspace.kernels.hashBuckets(pointer, starts.length - 1);
    workspace.kernels.rehash(table, kept.sizes.length);
    const buffer = new RowBuffer(workspace, dim);
    const key = workspace.allocate(workspace.kernels.keyBytes(dim, starts.length - 1));
    return { workspace, pointer, sizes, buffer, key, chosen: workspace.allocate(buffer.capacity * 4) };
  }

  /** Each row's bucket, of `coarsest` to `finest` bits, or -1. With `nearest`, it need not have the row's key. */
  route(rows: CheckedRows, coarsest: number, finest: number, nearest: boolean): Int32Array {
    const buckets = new Int32Array(rowCount(rows));
    if (this.kept.sizes.length === 0) return buckets.fill(-1);
    const { workspace, pointer, buffer, key, chosen } = (this.router ??= this.open());
    const { kernels, i32 } = workspace;
    buffer.each(rows, 0, buckets.length, (start, count) => {
      kernels.route(pointer, buffer.pointer, count, finest, coarsest, nearest, key, chosen);
      for (let i = 0; i < count; i++) buckets[start + i] = i32[chosen / 4 + i];
    });
    return buckets;
  }

  place(rows: CheckedRows): Placement {
    const [groups, parents] = [new Int32Array(rowCount(rows)), new Int32Array(this.kept.sizes.length)];
    for (let bits = 1; bits < this.starts.length; bits++) {
      this.route(rows, bits, bits, false).forEach((bucket, row) => {
        if (bucket < 0) return;
        parents[bucket] = groups[row];
        groups[row] = bucket + 1;
      });
    }
    return { groups, parents };
  }

  /** Notes that a row has come to each of `groups`, or left it. */
  count({ groups, parents }: Placement, change: 1 | -1): void {
    const { sizes } = this.kept;
    for (let group of groups) for (; group > 0; group = parents[group - 1]) sizes[group - 1] += change;
    this.router?.workspace.integers(this.router.sizes, sizes.length).set(sizes);
  }

  free(): void {
    this.router?.workspace.release();
    this.router = undefined;
  }
}
