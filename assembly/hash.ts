/** Folds one word into a 64-bit hash. For a fixed `hash` it is a bijection of `word`. */
export function mix(hash: u64, word: u64): u64 {
  let x = (hash ^ word) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93;
  return x ^ (x >> 29);
}
