// Partial ordering of distinct 64-bit keys, in linear time on average.

import { Span } from './span';

function median(a: u64, b: u64, c: u64): u64 {
  return max(min(a, b), min(max(a, b), c));
}

/** Moves the `wanted` least of `count` keys to the front. */
export function selectLeast(keys: Span<u64>, count: i32, wanted: i32): void {
  let low = 0;
  let high = count;
  while (low < wanted && wanted < high) {
    // The three places differ while there are three keys, so some key is above the pivot.
    const third = (high - low) / 3;
    const pivot = third
      ? median(keys[low + third / 2], keys[low + third + third / 2], keys[high - 1 - third / 2])
      : min(keys[low], keys[low + 1]);
    let front = keys.address(low);
    let at = front;
    const end = keys.address(high);
    // No branch: each key is swapped to the front, which advances only past the low ones.
    do {
      const key = load<u64>(at);
      store<u64>(at, load<u64>(front));
      store<u64>(front, key);
      front += (<usize>(key <= pivot)) << 3;
    } while ((at += 8) < end);
    const cut = <i32>((front - keys.address(0)) >> 3);
    if (cut < wanted) low = cut;
    else high = cut;
  }
}
