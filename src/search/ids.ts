// Sets of rows. Inside an index, rows count from 0 even in a shard; its first id is added on the way out.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import type { PartRange } from './part.js';

export type Ids = Iterable<number> | BigInt64Array | BigUint64Array;

/** The ids that an index has given out. `total` is more than `firstId + size` in all shards but the last. */
export interface IdRange extends PartRange {
  total: number;
}

/** The rows with these ids, rising and distinct. Ids of other shards are passed over. */
export function toRows(ids: Ids, { firstId, size, total }: IdRange): Int32Array {
  if (typeof ids !== 'object' || !ids?.[Symbol.iterator])
    throw new EarshotError(`expected a list of ids, not ${quote(ids)}`);
  const given = (ArrayBuffer.isView(ids) || Array.isArray(ids) ? ids : [...ids]) as ArrayLike<unknown>;
  const rows = new Int32Array(given.length);
  let [count, rising] = [0, true];
  for (let i = 0; i < given.length; i++) {
    const id = (typeof given[i] === 'bigint' ? Number(given[i]) : given[i]) as number;
    if (!Number.isInteger(id) || id < 0 || id >= total) {
      throw new EarshotError(
        `${typeof id === 'number' ? id : quote(id)} is no row's id; ids are whole numbers from 0 to ${formatCount(total - 1)}`,
      );
    }
    const row = id - firstId;
    if (row < 0 || row >= size) continue;
    if (count > 0 && row <= rows[count - 1]) rising = false;
    rows[count++] = row;
  }
  const own = rows.subarray(0, count);
  return rising ? own : own.sort().filter((row, i) => i === 0 || row !== own[i - 1]);
}

function countBelow(rows: Int32Array, limit: number): number {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rows[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function rowsIn(rows: Int32Array, { firstId, size }: PartRange): Int32Array {
  return rows.subarray(countBelow(rows, firstId), countBelow(rows, firstId + size));
}

export function hasBit(bits: Uint8Array, at: number): boolean {
  return (bits[at >> 3] & (1 << (at & 7))) !== 0;
}

export function setBit(bits: Uint8Array, at: number): void {
  bits[at >> 3] |= 1 << (at & 7);
}

/** Sets the bit of each of a part's rows that is not listed. */
export function barOthers(bars: Uint8Array, rows: Int32Array, firstId: number): void {
  bars.fill(255);
  for (let i = 0; i < rows.length; i++) bars[(rows[i] - firstId) >> 3] ^= 1 << ((rows[i] - firstId) & 7);
}
