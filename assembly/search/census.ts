// Counts the rows under each key, at every level up to the finest. Keys nest, so each has one parent.

import { Span } from '../span';
import { KeyTable } from './key-table';
import { hashKey, packKey } from './keys';

/** What is known of one key. Entries lie in a row, in the order of the key table. */
@unmanaged
export class Entry {
  bits: i32;
  /** The entry of the same rows' key with one bit less, or -1. */
  parent: i32;
  firstRow: i32;
  /** The number of rows with this key. */
  size: i32;

  @inline at(index: i32): Entry {
    return changetype<Entry>(changetype<usize>(this) + <usize>index * offsetof<Entry>());
  }
}

function entryOf(
  table: KeyTable,
  entries: Entry,
  row: Span<f32>,
  id: i32,
  dim: i32,
  bits: i32,
  key: Span<u8>,
): i32 {
  if (bits == 0) return -1;
  packKey(row, dim, bits, key);
  const hash = hashKey(key, dim, bits);
  const known = table.find(hash);
  if (known >= 0) return known;
  const parent = entryOf(table, entries, row, id, dim, bits - 1, key);
  const entry = table.add(hash);
  const fields = entries.at(entry);
  fields.bits = bits;
  fields.parent = parent;
  fields.firstRow = id;
  fields.size = 0;
  return entry;
}

/** Writes each row's finest entry to `found`. Returns the number of entries so far. */
export function countKeys(
  table: KeyTable,
  entries: Entry,
  rows: Span<f32>,
  count: i32,
  firstId: i32,
  dim: i32,
  bits: i32,
  key: Span<u8>,
  found: Span<i32>,
): i32 {
  for (let i = 0; i < count; i++) {
    found[i] = entryOf(table, entries, rows.from(i * dim), firstId + i, dim, bits, key);
    for (let entry = found[i]; entry >= 0; entry = entries.at(entry).parent) {
      entries.at(entry).size++;
    }
  }
  return table.count;
}
