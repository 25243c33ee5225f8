// A binary max-heap of 64-bit keys.

import { Span } from './span';

/** Puts `key` in place of the greatest. */
export function replaceTop(heap: Span<u64>, size: i32, key: u64): void {
  let at = 0;
  for (let child = 1; child < size; child = 2 * at + 1) {
    child += (<i32>(child + 1 < size)) & (<i32>(heap[child + 1] > heap[child]));
    if (heap[child] <= key) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = key;
}

/** Adds `key` to a heap of `size` keys. */
export function push(heap: Span<u64>, size: i32, key: u64): void {
  let at = size;
  while (at > 0 && heap[(at - 1) >> 1] < key) {
    heap[at] = heap[(at - 1) >> 1];
    at = (at - 1) >> 1;
  }
  heap[at] = key;
}
