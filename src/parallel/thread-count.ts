// How many threads a job should use. Nothing here loads the pool, which a job on one thread can do without.

import { threadsThatFit } from '../core/address-space.js';
import { type OptionTypes, checkInteger } from '../core/options.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import { kindOf } from '../search/kinds.js';
import type { Mode } from '../search/modes.js';

export const MOST_THREADS = 256;

export interface ThreadOptions {
  /** The most workers to use. Default: one for each core, or one where memory cannot be shared. */
  threads?: number;
  /** Aborting rejects the call with the signal's reason, and stops the work. */
  signal?: AbortSignal;
}

export const THREAD_OPTIONS: OptionTypes<ThreadOptions> = { threads: 'number', signal: 'object' };

/** The number that was asked for, checked. By default one for each core, but no more than are `useful`. */
export function threadCount(asked: number | undefined, useful = MOST_THREADS): number {
  const cores =
    globalThis.process?.getBuiltinModule?.('node:os').availableParallelism() ?? navigator.hardwareConcurrency;
  const usual = Math.max(1, Math.min(cores || 1, Math.floor(useful), MOST_THREADS));
  return Math.min(checkInteger('threads', asked ?? usual, 1, MOST_THREADS), threadsThatFit());
}

/** The fewest queries that repay a message. Their cost is put in the values that a scan of every row would compare. */
export function leastQueries(index: PosteriorIndex, mode: Mode): number {
  const scans = kindOf(index).scanningModes.includes(mode);
  return Math.min(2048, Math.ceil((scans ? 2e9 : 1e10) / (index.size * index.dim)));
}

// The rest is for a program that runs one job, so that each worker must repay its start. One thread means the plain call.

export function threadsForSearch(index: PosteriorIndex, queries: number, mode: Mode, asked?: number): number {
  return threadCount(asked, queries / (8 * leastQueries(index, mode)));
}

export function threadsForTuning(rows: number, asked?: number): number {
  return threadCount(asked, rows < 2000 ? 1 : MOST_THREADS);
}

/** Each worker must load the model. Reordering makes each character take longer. */
export function threadsForTranslation(characters: number, reorders: boolean, asked?: number): number {
  return threadCount(asked, characters / (reorders ? 120_000 : 350_000));
}
