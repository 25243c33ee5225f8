// The public face of an index. It checks what callers pass, and row-store.ts does the work.

import type { Bytes } from '../core/byte-reader.js';
import { EarshotError, quote } from '../core/errors.js';
import { ModelReader, modelToBytes } from '../core/model-file.js';
import { type OptionTypes, checkInteger, checkOptions, invalidOption, option } from '../core/options.js';
import type { Input, Progress, RowRange, Shard, Utterance } from '../core/types.js';
import { requireUtterances } from '../frames/context.js';
import type { Rows } from '../frames/matrix.js';
import { Posteriorgram, ROW_OPTIONS, type RowOptions, toPosteriorgram } from '../frames/posteriorgram.js';
import type { SearchMetric } from '../frames/row-buffer.js';
import type { LevelStatistics } from './buckets.js';
import { BUILD_OPTIONS, type BuildOptions, buildContents } from './build.js';
import { type ExemplarShard, readContents } from './description.js';
import type { Ids } from './ids.js';
import { type Mode, checkMode, isHashed } from './modes.js';
import { MAX_K, type Neighbours, USUAL_K } from './neighbours.js';
import type { SearchJob } from './part.js';
import { RowStore, type Scope } from './row-store.js';

export interface AddOptions extends RowOptions {
  onProgress?: Progress;
}

export interface SearchOptions extends AddOptions {
  /** Default 20. */
  k?: number;
  /** Default 'exact'. */
  mode?: Mode;
  /** The ids of the only rows that may be found. */
  among?: Ids;
}

export const ADD_OPTIONS: OptionTypes<AddOptions> = { ...ROW_OPTIONS, onProgress: 'function' };
export const SEARCH_OPTIONS: OptionTypes<SearchOptions> = {
  ...ADD_OPTIONS,
  k: 'number',
  mode: 'string',
  among: 'object',
};

/** Means over the queries. */
export interface SearchCost {
  /** Rows in the bucket searched: what the hashing paper's method scans. */
  rowsInBucket: number;
  /** Rows that earshot compared with the query, in whole or in part. */
  rowsScanned: number;
}

/** An index's size and settings, as plain data. */
export interface IndexSummary extends Pick<
  PosteriorIndex,
  'dim' | 'input' | 'metric' | 'context' | 'bits' | 'minBucketSize' | 'frameShift' | 'levels'
> {
  rows: number;
  /** The ids given out so far, of which `rows` are in use. */
  ids: RowRange;
  shard?: Shard;
  exactOnly?: boolean;
  utterances: number;
  memoryBytes: number;
}

/** Nearest neighbours among rows of class posteriors. */
export class PosteriorIndex {
  /** The number of classes. */
  readonly dim: number;
  readonly metric: SearchMetric;
  /** The offsets of the stacked frames, rising. [0] for single frames. */
  readonly context: readonly number[];
  readonly bits: number;
  readonly minBucketSize: number;
  /** What the exemplars' values were, and what else they said of themselves. */
  readonly input: Input;
  readonly columns?: readonly string[];
  readonly frameShift?: number;
  readonly blank?: number;
  /** The modes in which it can be searched. */
  readonly modes: readonly Mode[];
  /** Of an index that holds one shard of the exemplars. */
  readonly shard?: Readonly<ExemplarShard>;

  /** @internal */
  constructor(private readonly store: RowStore) {
    const { description } = store;
    this.dim = description.dim;
    this.metric = description.metric;
    this.context = description.context;
    this.bits = description.levels.length;
    this.minBucketSize = description.minBucketSize;
    this.input = description.input;
    this.columns = description.columns;
    this.frameShift = description.frameShift;
    this.blank = description.blank;
    this.modes = store.modes;
    this.shard = description.shard;
  }

  /** Row i of `exemplars` gets id i. The rows are copied. */
  static build(exemplars: Rows, options: BuildOptions = {}): PosteriorIndex {
    const rows = toPosteriorgram(exemplars, checkOptions(options, BUILD_OPTIONS));
    return new PosteriorIndex(new RowStore(buildContents(rows, options)));
  }

  /** Opens a model file, or the index inside a classifier's. */
  static fromBytes(bytes: Bytes): PosteriorIndex {
    const reader = new ModelReader(bytes);
    return readIndex(reader, (index) => index);
  }

  /** The number of rows. */
  get size(): number {
    return this.store.size;
  }

  get utterances(): readonly Utterance[] | undefined {
    return this.store.description.utterances;
  }

  /** For each number of bits, the size of each kept bucket. */
  get bucketSizes(): number[][] {
    return this.store.buckets.sizes;
  }

  /** Bucket statistics at each number of bits, as in the hashing paper's Table 1. Distinct keys are those of the build. */
  get levels(): readonly LevelStatistics[] {
    return this.store.levels;
  }

  /** The WebAssembly memory that the index holds. */
  get byteLength(): number {
    return this.store.byteLength;
  }

  describe(): IndexSummary {
    const { dim, input, metric, context, bits, minBucketSize, frameShift, levels, shard } = this;
    const { firstId, span, size, description, byteLength } = this.store;
    const ids = { start: firstId, end: firstId + span };
    const sharding = {
      shard: shard && { index: shard.index, count: shard.count },
      exactOnly: description.exactOnly,
    };
    const settings = { dim, input, metric, context, bits, minBucketSize, frameShift };
    return {
      rows: size,
      ids,
      ...sharding,
      ...settings,
      utterances: this.utterances?.length ?? 0,
      memoryBytes: byteLength,
      levels,
    };
  }

  /** Checks rows as this index's queries or new rows: their width, the order of their columns, and their values. */
  toPosteriorgram(rows: Rows, options: RowOptions = {}): Posteriorgram {
    return toPosteriorgram(rows, checkOptions(options, ROW_OPTIONS), this);
  }

  /** The k nearest rows to each query. Pass one row for one query. */
  search(queries: Rows, options: SearchOptions = {}): Neighbours {
    const { job, k } = this.plan(queries, options);
    return this.store.withIds(this.store.search(job, k).neighbours);
  }

  /** How many rows a search with these options looks at. */
  cost(queries: Rows, options: SearchOptions = {}): SearchCost {
    const { job, k } = this.plan(queries, options);
    const { neighbours, scanned } = this.store.search(job, k);
    const count = neighbours.counts.length || 1;
    const inBuckets = job.buckets?.reduce(
      (sum, bucket) => sum + (this.store.buckets.kept.sizes[bucket] ?? this.size),
      0,
    );
    return {
      rowsInBucket: inBuckets === undefined ? this.size : inBuckets / count,
      rowsScanned: scanned / count,
    };
  }

  private plan(rows: Rows, options: SearchOptions): { job: SearchJob; k: number } {
    const queries = toPosteriorgram(rows, checkOptions(options, SEARCH_OPTIONS), this);
    const k = checkInteger('k', options.k ?? USUAL_K, 1, MAX_K);
    return { job: this.store.plan(queries, toScope(this.store, queries, options), k), k };
  }

  /** Whether a row has this id. */
  has(id: number): boolean {
    return this.store.holds(id - this.store.firstId) && Number.isInteger(id);
  }

  /** The stored rows that have these ids, in that order, as probabilities. They are right to about 7 digits. */
  rows(ids: Ids): Posteriorgram {
    const { columns, frameShift, blank } = this.store.description;
    return new Posteriorgram({ ...this.store.readRows(heldRows(this, ids)), columns, frameShift, blank });
  }

  /** Copies more rows in, and returns their ids. No id is ever used twice. */
  add(exemplars: Rows, options: AddOptions = {}): RowRange {
    this.checkUnlabelled('add');
    return this.store.add(
      toPosteriorgram(exemplars, checkOptions(options, ADD_OPTIONS), this),
      options.onProgress,
    );
  }

  /** Returns how many of these rows were still there. Other rows keep their ids. */
  remove(ids: Ids): number {
    this.checkUnlabelled('remove');
    const rows = this.store.toRows(ids);
    this.store.remove(rows);
    return rows.length;
  }

  private checkUnlabelled(method: string): void {
    if (this.store.labelled)
      throw new EarshotError(`these rows have labels; call the classifier's ${method}`);
  }

  /** The model file. `saveModel` in earshot/node writes one of any size. */
  toBytes(): Uint8Array {
    return modelToBytes(this.store.sections());
  }

  /** Gives up the index's memory now, rather than when it is collected. Earlier results stay valid. */
  free(): void {
    this.store.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

/** @internal For the layers that build on an index. */
export function storeOf(index: PosteriorIndex): RowStore {
  return index['store'];
}

/** @internal Checks that a store can be searched for these queries in this way. */
export function toScope(
  store: RowStore,
  queries: Posteriorgram,
  options: Pick<SearchOptions, 'mode' | 'among' | 'onProgress'>,
): Scope {
  const [mode, { among, onProgress }] = [checkMode(options.mode ?? 'exact', store.modes), options];
  if (store.open && store.kind.needsUtterances) requireUtterances(queries);
  if (among && isHashed(mode))
    throw invalidOption(`${mode} searches one bucket, whatever the ids; use exact with ${option('among')}`);
  return { mode, among: among ? store.toRows(among) : undefined, onProgress };
}

/** @internal The row of each id, in the order given. */
export function heldRows(index: PosteriorIndex, ids: Ids): number[] {
  if (!ids?.[Symbol.iterator]) throw new EarshotError(`expected a list of ids, not ${quote(ids)}`);
  return Array.from(ids as Iterable<number | bigint>, (given) => {
    const id = typeof given === 'bigint' ? Number(given) : given;
    if (!index.has(id))
      throw new EarshotError(`no row has the id ${quote(id)}; it was removed, or never given out`);
    return id - storeOf(index).firstId;
  });
}

/** @internal Reads a whole model file. `readMore` reads what follows the index; if the file is damaged, no memory is kept. */
export function readIndex<T>(reader: ModelReader, readMore: (index: PosteriorIndex) => T): T {
  const index = new PosteriorIndex(new RowStore(readContents(reader)));
  try {
    const model = readMore(index);
    reader.finish();
    return model;
  } catch (error) {
    index.free();
    throw error;
  }
}
