// The k least of a stream of keys. A key is a float's bits above a row id, so one comparison orders
// by distance, then id. The worst key kept is always in slot 0.
//
// A short list is kept in falling order, and an insertion is a branch-free pass of min and max: keys
// read as doubles order as they do as integers. A long list is a heap until it is finished.

import { Span } from '../span';
import { replaceTop } from '../heap';

const LONGEST_SORTED = 512;

/** Slots to allocate: k, then zeros up to a whole vector and one more. */
export function listSlots(k: i32): i32 {
  return ((k + 1) & ~1) + 2;
}

export function keyOf(distance: f32, id: i32): u64 {
  return ((<u64>reinterpret<u32>(distance)) << 32) | (<u64>(<u32>id));
}

/** 2^-85, the least squared distance that is a normal float once it is scaled to 1 - cos. */
const NEAREST: u32 = 42 << 23;

/** Nearer rows count as that near, so that parts and shards, which merge by scaled distance, agree with a list. */
export function neighbourKey(distance: f32, id: i32): u64 {
  const bits = reinterpret<u32>(distance);
  return keyOf(reinterpret<f32>(bits - 1 < NEAREST ? NEAREST : bits), id);
}

export function worstDistance(list: Span<u64>): f32 {
  return load<f32>(list.address(0), 4);
}

/** Empties a list: every slot holds id -1 at distance `limit`, which any row that near displaces. */
export function clearList(list: Span<u64>, k: i32, limit: f32): void {
  for (let i = 0, slots = listSlots(k); i < slots; i++) list[i] = i < k ? keyOf(limit, -1) : 0;
}

export function offer(list: Span<u64>, k: i32, key: u64): void {
  if (k > LONGEST_SORTED) {
    if (key < list[0]) replaceTop(list, k, key);
    return;
  }
  const offered = i64x2.splat(key);
  let pair = list.vector(0);
  for (let start = 0; start < k; start += 32) {
    for (let i = start, end = min(start + 32, k); i < end; i += 2) {
      const next = list.vector(i + 2);
      list.setVector(i, f64x2.pmax(v128.shuffle<i64>(pair, next, 1, 2), f64x2.pmin(pair, offered)));
      pair = next;
    }
    if (<u64>i64x2.extract_lane(pair, 0) < key) break;
  }
}

/** Leaves the list in falling order. */
export function finishList(list: Span<u64>, k: i32): void {
  if (k <= LONGEST_SORTED) return;
  for (let size = k - 1; size > 0; size--) {
    const last = list[size];
    list[size] = list[0];
    replaceTop(list, size, last);
  }
  for (let i = 0, j = k - 1; i < j; i++, j--) {
    const low = list[i];
    list[i] = list[j];
    list[j] = low;
  }
}
