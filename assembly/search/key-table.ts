// An open-addressing table that numbers keys in order of arrival.
// A key is known by its 64-bit hash, since keys of wide rows run to kilobytes. Among a million
// distinct keys two collide once in 10^7 builds, and would then share a bucket.

import { Span } from '../span';

@unmanaged
export class KeyTable {
  /** Entry number + 1, or 0 where empty. The capacity is a power of two, at least twice the entries. */
  slots: Span<i32>;
  capacity: i32;
  hashes: Span<u64>;
  count: i32;

  private slotOf(hash: u64): i32 {
    let slot = (<i32>hash) & (this.capacity - 1);
    while (this.slots[slot] != 0 && this.hashes[this.slots[slot] - 1] != hash) {
      slot = (slot + 1) & (this.capacity - 1);
    }
    return slot;
  }

  /** The entry with this hash, or -1. */
  find(hash: u64): i32 {
    return this.slots[this.slotOf(hash)] - 1;
  }

  add(hash: u64): i32 {
    this.hashes[this.count] = hash;
    this.slots[this.slotOf(hash)] = ++this.count;
    return this.count - 1;
  }
}

/** Fills a table's slots from its first `count` hashes. */
export function rehash(table: KeyTable, count: i32): void {
  table.slots.fill(0, table.capacity);
  table.count = 0;
  for (let i = 0; i < count; i++) table.add(table.hashes[i]);
}
