// An index is a list of parts, each a range of rows in a WebAssembly memory of its own.
// This is what the index asks of a part, whichever way the part stores its rows.

import type { ModelReader, Section } from '../core/model-file.js';
import type { Utterance } from '../core/types.js';
import type { CheckedRows, SearchMetric } from '../frames/row-buffer.js';
import type { PosteriorWorkspace } from '../wasm/search.js';
import type { Placement } from './buckets.js';
import type { Mode } from './modes.js';
import type { Neighbours } from './neighbours.js';

/** What the distance between two rows depends on. */
export interface Space {
  dim: number;
  metric: SearchMetric;
  /** The offsets of the stacked frames, rising. [0] for single frames. */
  context: readonly number[];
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

export interface Part {
  readonly workspace: PosteriorWorkspace;
  /** Its range, and the counts from which its layout in memory follows. */
  readonly shape: PartRange;
  /** All that a tree holds outside its memory. */
  readonly roots?: Int32Array;
  /** Whether so many rows have gone that repacking would give memory back. */
  readonly isSparse: boolean;
  /** Views of the part's own memory. */
  sections(): Section[];
  read(reader: ModelReader, utterances?: readonly Utterance[]): void;
  holds(row: number): boolean;
  /** Copies a row's stored unit vector to `target`, and returns the length that the row had. */
  copyRow(row: number, target: Float32Array): number;
  /** It must hold them all. Returns the buckets that they left, if it keeps its rows by bucket. */
  remove(rows: Int32Array, utterances?: readonly Utterance[]): Placement | void;
  /** Adds to every row's number. Searchers made before are then of no use. */
  shift(by: number): void;
}

export interface SearchJob {
  queries: CheckedRows;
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

/** A way to store rows: a tree of single frames, or frames in order of time for search with context. */
export interface PartKind<P extends Part = Part> {
  readonly modes: readonly Mode[];
  /** The modes whose time grows in proportion to the rows. */
  readonly scanningModes: readonly Mode[];
  /** Whether a row depends on the frames around it, so that exemplars and queries need their utterances. */
  readonly needsUtterances: boolean;
  /** About what a part holds for each row. */
  bytesPerRow(space: Space): number;
  /** Cuts rows into ranges of at most `most`. */
  split(rows: CheckedRows, most: number): PartRange[];
  build(
    rows: CheckedRows,
    space: Space,
    range: PartRange,
    advance: (rows: number) => void,
    placement: Placement,
  ): P;
  /** A new part in place of several that follow one another. */
  join(parts: P[], utterances?: readonly Utterance[]): P;
  /** The least that a part takes in a model file, or NaN if no part has this shape. */
  storedBytes(shape: P['shape'], space: Space): number;
  /** Lays a part out as its build did: to be filled or, in another thread's memory, as it is. */
  layOut(shape: P['shape'], space: Space, buckets: number, workspace?: PosteriorWorkspace): P;
  searcher(part: P): Searcher;
}

export function areCounts(...values: number[]): boolean {
  return values.every((value) => Number.isInteger(value) && value >= 0);
}
