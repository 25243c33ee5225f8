import type { Progress } from './types.js';

/** Turns counts of work done into calls of `onProgress`. */
export function counter(total: number, onProgress?: Progress): (count: number) => void {
  let done = 0;
  return (count) => onProgress?.((done = Math.min(done + count, total)), total);
}
