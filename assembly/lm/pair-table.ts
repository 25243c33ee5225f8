// Numbers pairs of integers in order of arrival. With a node and a word as the pair, it is a trie.

import { Span } from '../span';
import { create, room } from '../host';
import { List } from '../list';

function keyOf(first: i32, second: i32): u64 {
  return ((<u64>(<u32>second)) << 32) | (<u64>(<u32>first));
}

@unmanaged
export class PairTable {
  /** By number: the first integer, then the second. */
  keys: List<u64>;
  /** Open addressing, at most half full; -1 where empty. */
  slots: Span<i32>;
  bits: i32;

  @inline get size(): i32 {
    return this.keys.length;
  }

  @inline first(id: i32): i32 {
    return <i32>this.keys[id];
  }

  @inline second(id: i32): i32 {
    return <i32>(this.keys[id] >> 32);
  }

  @inline slotOf(key: u64): i32 {
    const slots = this.slots;
    const keys = this.keys.items;
    let slot = <i32>(((key ^ (key >> 29)) * 0x9e3779b97f4a7c15) >> (64 - this.bits));
    while (slots[slot] >= 0 && keys[slots[slot]] != key) slot = (slot + 1) & ((1 << this.bits) - 1);
    return slot;
  }

  /** -1 if the pair has not come. */
  find(first: i32, second: i32): i32 {
    return this.slots[this.slotOf(keyOf(first, second))];
  }

  add(first: i32, second: i32): i32 {
    const slot = this.slotOf(keyOf(first, second));
    if (this.slots[slot] >= 0) return this.slots[slot];
    this.slots[slot] = this.size;
    this.keys.push(keyOf(first, second));
    if (this.size > 1 << (this.bits - 1)) this.resize(this.bits + 1);
    return this.size - 1;
  }

  resize(bits: i32): void {
    this.bits = bits;
    this.slots = room<i32>(1 << bits);
    this.slots.fill(0xff, 1 << bits);
    for (let id = 0; id < this.size; id++) this.slots[this.slotOf(this.keys[id])] = id;
  }
}

export function createPairs(expected: i32): PairTable {
  const table = create<PairTable>();
  table.keys = List.create<u64>(expected);
  table.resize(33 - clz(expected | 8));
  return table;
}

export function addPair(table: PairTable, first: i32, second: i32): i32 {
  return table.add(first, second);
}

/** Node 0 is the root. */
export function createTrie(expected: i32): PairTable {
  const trie = createPairs(expected);
  trie.add(-1, -1);
  return trie;
}

/** A trie from each node's parent and word. It is smaller than `count` if a node is there twice. */
export function loadTrie(parents: Span<i32>, words: Span<i32>, count: i32): PairTable {
  const trie = createTrie(count);
  for (let node = 1; node < count; node++) trie.add(parents[node], words[node]);
  return trie;
}
