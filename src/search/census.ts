// The first pass of a build: counts keys, and decides which buckets are kept.

import { concatenate } from '../core/byte-reader.js';
import type { Ref } from '../wasm/struct.js';
import { EntryStruct, type PosteriorWorkspace, posteriorModule } from '../wasm/search.js';
import {
  type KeptBuckets,
  type LevelStatistics,
  type Placement,
  allocateKeyTable,
  levelOf,
} from './buckets.js';
import { rowCount } from '../frames/matrix.js';
import { type CheckedRows, RowBuffer } from '../frames/row-buffer.js';

export interface Census extends Placement {
  levels: LevelStatistics[];
  kept: KeptBuckets;
  minBucketSize: number;
}

/** The hashing paper's smallest bucket, and the rows from which it always serves. */
const [USUAL_BUCKET, MANY_ROWS] = [500, 500_000];
/** Smaller buckets save no time, and make a poor tree. */
const LEAST_BUCKET = 64;
/** The share of rows whose class may be left without a bucket. */
const MOST_LOST = 0.005;

/** An entry's length, in 32-bit fields. */
const FIELDS = EntryStruct.bytes / 4;
const { offsets } = EntryStruct;

function fieldOf(entries: Int32Array, entry: number, offset: number): number {
  return entries[entry * FIELDS + (offset >> 2)];
}

/** Writes each row's finest entry to `found`, and returns the entries. A parent precedes its children. */
function countKeys(
  workspace: PosteriorWorkspace,
  buffer: RowBuffer,
  rows: CheckedRows,
  bits: number,
  found: Int32Array,
  advance: (rows: number) => void,
): Int32Array {
  const { kernels } = workspace;
  const key = workspace.allocate(kernels.keyBytes(rows.dim, bits));
  const chunkFound = workspace.allocate(buffer.capacity * 4);
  let keys: ReturnType<typeof allocateKeyTable> = { table: 0, hashes: 0 };
  let entries: Ref<'Entry'> = 0;
  let room = 0;
  let used = 0;
  buffer.each(rows, 0, found.length, (start, count) => {
    if (used + count * bits > room) {
      room = 2 * (used + count * bits);
      const old = { hashes: keys.hashes, entries };
      keys = allocateKeyTable(workspace, room);
      entries = EntryStruct.allocate(workspace, room);
      workspace.bytes(keys.hashes, used * 8).set(workspace.bytes(old.hashes, used * 8));
      workspace.integers(entries, used * FIELDS).set(workspace.integers(old.entries, used * FIELDS));
      kernels.rehash(keys.table, used);
    }
    used = kernels.countKeys(
      keys.table,
      entries,
      buffer.pointer,
      count,
      start,
      rows.dim,
      bits,
      key,
      chunkFound,
    );
    found.set(workspace.integers(chunkFound, count), start);
    advance(count);
  });
  return workspace.integers(entries, used * FIELDS).slice();
}

function compareKeys(a: Uint8Array, b: Uint8Array): number {
  const at = a.findIndex((byte, i) => byte !== b[i]);
  return at < 0 ? 0 : a[at] - b[at];
}

/**
 * The largest minimum size, up to the usual one, that leaves nearly every class a bucket of the finest keys. The rows
 * of one 1-bit key stand for a class. If that takes tiny buckets, none is kept, and the hashed modes search exactly.
 */
function usualBucketSize(entries: Int32Array, bits: number, rows: number): number {
  if (rows >= MANY_ROWS) return USUAL_BUCKET;
  const largest = new Int32Array(entries.length / FIELDS);
  const classes: number[] = [];
  for (let entry = largest.length - 1; entry >= 0; entry--) {
    const [parent, level] = [fieldOf(entries, entry, offsets.parent), fieldOf(entries, entry, offsets.bits)];
    if (level === bits) largest[entry] = fieldOf(entries, entry, offsets.size);
    if (level === 1) classes.push(entry);
    else largest[parent] = Math.max(largest[parent], largest[entry]);
  }
  let lost = 0;
  classes.sort((a, b) => largest[a] - largest[b]);
  const smallest = classes.find(
    (entry) => (lost += fieldOf(entries, entry, offsets.size)) > MOST_LOST * rows,
  )!;
  return largest[smallest] < LEAST_BUCKET
    ? Math.max(USUAL_BUCKET, rows + 1)
    : Math.min(USUAL_BUCKET, largest[smallest]);
}

/** Without `askedSize`, the minimum size of a bucket is chosen from the keys. */
export function takeCensus(
  rows: CheckedRows,
  bits: number,
  askedSize: number | undefined,
  advance: (rows: number) => void,
): Census {
  return posteriorModule().borrow((workspace) => {
    const { kernels } = workspace;
    const buffer = new RowBuffer(workspace, rows.dim);
    const groups = new Int32Array(rowCount(rows));
    const entries = countKeys(workspace, buffer, rows, bits, groups, advance);
    const minBucketSize = askedSize ?? usualBucketSize(entries, bits, groups.length);
    const field = (entry: number, offset: number): number => fieldOf(entries, entry, offset);
    const groupOf = new Int32Array(entries.length / FIELDS);
    const parentGroup = (entry: number): number => groupOf[field(entry, offsets.parent)] ?? 0;

    const key = workspace.allocate(kernels.keyBytes(rows.dim, bits));
    const levels: LevelStatistics[] = [];
    const keys: Uint8Array[] = [];
    const sizes: number[] = [];
    const parents: number[] = [];
    for (let level = 1; level <= bits; level++) {
      const kept: { entry: number; key: Uint8Array }[] = [];
      let distinctKeys = 0;
      for (let entry = 0; entry < groupOf.length; entry++) {
        if (field(entry, offsets.bits) !== level) continue;
        distinctKeys++;
        groupOf[entry] = parentGroup(entry);
        if (field(entry, offsets.size) < minBucketSize) continue;
        buffer.load(rows, field(entry, offsets.firstRow), 1);
        kernels.packKeys(buffer.pointer, 1, rows.dim, level, key);
        kept.push({ entry, key: workspace.bytes(key, kernels.keyBytes(rows.dim, level)).slice() });
      }
      // In order of key, buckets that are alike become siblings in the tree.
      for (const bucket of kept.toSorted((a, b) => compareKeys(a.key, b.key))) {
        keys.push(bucket.key);
        parents.push(parentGroup(bucket.entry));
        groupOf[bucket.entry] = sizes.push(field(bucket.entry, offsets.size));
      }
      levels.push(levelOf(level, distinctKeys, sizes.slice(sizes.length - kept.length)));
    }
    for (let row = 0; row < groups.length; row++) groups[row] = groupOf[groups[row]];
    const packed = concatenate(keys, new Uint8Array(keys.reduce((sum, { length }) => sum + length, 0)));
    return { levels, kept: { sizes: Int32Array.from(sizes), keys: packed }, parents, groups, minBucketSize };
  });
}
