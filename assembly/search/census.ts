// Counts the rows under each key, at every level up to the finest. Keys nest, so each has one parent.

import { Span } from '../span';
import { KeyTable } from './key-table';
import { hashKey, packKey } from './keys';

/** Four i32 an entry: its bits, its parent entry or -1, its first row, and its number of rows. */
const FIELDS = 4;
const PARENT = 1;
const FIRST_ROW = 2;
const SIZE = 3;

function entryOf(
  table: KeyTable,
  entries: Span<i32>,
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
  const fields = entries.from(entry * FIELDS);
  fields[0] = bits;
  fields[PARENT] = parent;
  fields[FIRST_ROW] = id;
  fields[SIZE] = 0;
  return entry;
}

/** Writes each row's finest entry to `found`. Returns the number of entries so far. */
export function countKeys(
  table: KeyTable,
  entries: Span<i32>,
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
    for (let entry = found[i]; entry >= 0; entry = entries[entry * FIELDS + PARENT]) {
      entries[entry * FIELDS + SIZE]++;
    }
  }
  return table.count;
}
