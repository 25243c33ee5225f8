// Chooses the bucket that a query searches in the hashing paper's two modes.

import { Span } from '../span';
import { KeyTable } from './key-table';
import { hashKey, keyBytes, nearestKey, packKey } from './keys';

/** The kept buckets, numbered level by level. An entry of `table` is a bucket number. */
@unmanaged
export class Buckets {
  dim: i32;
  table: KeyTable;
  /** Buckets of b bits are `starts[b - 1]` up to `starts[b]`. */
  starts: Span<i32>;
  sizes: Span<i32>;
  keys: Span<u8>;

  keysAt(bits: i32): Span<u8> {
    let keys = this.keys;
    for (let b = 1; b < bits; b++)
      keys = keys.from((this.starts[b] - this.starts[b - 1]) * keyBytes(this.dim, b));
    return keys;
  }
}

export function hashBuckets(buckets: Buckets, bits: i32): void {
  for (let b = 1; b <= bits; b++) {
    const first = buckets.starts[b - 1];
    for (let i = first; i < buckets.starts[b]; i++) {
      const key = buckets.keysAt(b).from((i - first) * keyBytes(buckets.dim, b));
      buckets.table.hashes[i] = hashKey(key, buckets.dim, b);
    }
  }
}

/**
 * For each row, the finest bucket from `finest` down to `coarsest` bits that has the row's own key,
 * else, with `nearest`, the one of `coarsest` bits with the nearest key, else -1.
 */
export function route(
  buckets: Buckets,
  rows: Span<f32>,
  count: i32,
  finest: i32,
  coarsest: i32,
  nearest: bool,
  key: Span<u8>,
  chosen: Span<i32>,
): void {
  const dim = buckets.dim;
  const first = buckets.starts[coarsest - 1];
  const kept = buckets.starts[coarsest] - first;
  const keys = buckets.keysAt(coarsest);
  for (let i = 0; i < count; i++) {
    let bucket = -1;
    for (let bits = finest; bits >= coarsest && bucket < 0; bits--) {
      packKey(rows.from(i * dim), dim, bits, key);
      bucket = buckets.table.find(hashKey(key, dim, bits));
    }
    if (bucket < 0 && kept > 0 && nearest) {
      bucket = first + nearestKey(key, keyBytes(dim, coarsest), keys, buckets.sizes.from(first), kept);
    }
    chosen[i] = bucket;
  }
}
