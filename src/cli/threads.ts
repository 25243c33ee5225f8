// Whether a command's search is worth starting workers for.

import { type ThreadOptions, coreCount } from '../parallel/pool.js';
import { leastShare } from '../parallel/shares.js';
import { rowCount } from '../frames/matrix.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import type { Mode } from '../search/searcher.js';
import type { Matrix } from '../core/types.js';

/** A worker repays its start with about this many of the least shares. */
const SHARES_A_THREAD = 8;

export function threadsFor(
  index: PosteriorIndex,
  queries: Matrix,
  mode: Mode,
  { threads }: ThreadOptions,
): number {
  return (
    threads ??
    Math.min(coreCount(), Math.floor(rowCount(queries) / leastShare({ index, mode }) / SHARES_A_THREAD))
  );
}
