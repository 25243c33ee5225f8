// What an index asks of its parts, whichever way they store their rows.

import { EarshotError } from '../core/errors.js';
import { checkChoice } from '../core/options.js';
import type { ModelReader, Section } from '../core/model-file.js';
import type { Utterance } from '../core/types.js';
import type { PosteriorWorkspace } from '../wasm/search.js';
import type { Neighbours } from './neighbours.js';
import type { Posteriors } from '../frames/row-buffer.js';

export const MODES = ['exact', 'single-level', 'multi-level', 'tracking', 'exhaustive'] as const;
export type Mode = (typeof MODES)[number];

/** The paper's two modes. */
export function isHashed(mode: Mode): boolean {
  return mode === 'single-level' || mode === 'multi-level';
}

export function isExact(mode: Mode): boolean {
  return mode === 'exact' || mode === 'exhaustive';
}

export function checkMode(mode: Mode, context: readonly number[], exactOnly = false): Mode {
  checkChoice('mode', mode, MODES);
  if (exactOnly && !isExact(mode))
    throw new EarshotError(
      `${mode} is approximate, so on shards of the exemplars it would differ from one machine; use exact, or shard the queries`,
    );
  if (context.length > 1 && isHashed(mode))
    throw new EarshotError(`${mode} hashes single frames, but the model has context; use tracking or exact`);
  if (context.length === 1 && mode === 'tracking')
    throw new EarshotError('tracking follows stacked frames, but the model has no context; use exact');
  return mode;
}

/** A part holds the rows from `firstId` up to `firstId + size`, less those removed. */
export interface PartRange {
  firstId: number;
  size: number;
  removed?: number;
}

export function endOf({ firstId, size }: PartRange): number {
  return firstId + size;
}

export function rowsLeft({ size, removed = 0 }: PartRange): number {
  return size - removed;
}

/** A range of rows in one memory. */
export interface Part {
  readonly workspace: PosteriorWorkspace;
  readonly shape: PartRange;
  /** Views of the part's own memory. */
  sections(): Section[];
  read(reader: ModelReader, utterances?: readonly Utterance[]): void;
  holds(row: number): boolean;
  /** It must hold them all. */
  remove(rows: Int32Array, utterances?: readonly Utterance[]): void;
  /** Adds to every row's number. Searchers made before are then of no use. */
  shift(by: number): void;
  /** All that a tree holds outside its memory. */
  readonly roots?: Int32Array;
}

export interface SearchJob {
  queries: Posteriors;
  mode: Mode;
  /** The bucket that each query searches; all rows where it is -1 or absent. */
  buckets?: Int32Array;
  /** The k of each query, where it depends on the bucket. */
  ks?: Int32Array;
  /** The only rows that may be found: rising, and none of them removed. */
  among?: Int32Array;
  advance?: (queries: number) => void;
}

/** All its working memory is allocated up front, so searching never grows the index. */
export interface Searcher {
  /**
   * Fills every slot of `result` for the queries from `first` on, and returns the number of rows looked at.
   * It may leave out rows that are farther than all k of those found `before`.
   */
  search(job: SearchJob, first: number, result: Neighbours, before?: Neighbours): number;
}
