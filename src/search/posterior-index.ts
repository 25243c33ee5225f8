import { EarshotError, formatCount } from '../core/errors.js';
import { checkChoice, checkInteger } from '../core/options.js';
import type { Bytes } from '../core/byte-reader.js';
import { ModelReader, type Section, modelToBytes } from '../core/model-file.js';
import { counter } from '../core/progress.js';
import type { Progress, RowRange, Utterance } from '../core/types.js';
import { type LevelStatistics, levelOf } from './buckets.js';
import { takeCensus } from './census.js';
import { type Context, requireUtterances, toOffsets } from '../frames/context.js';
import {
  type Contents,
  type Description,
  type ExemplarShard,
  MAX_ROWS,
  readContents,
  sectionsOf,
} from './description.js';
import { type Ids, toRows } from './ids.js';
import { type Edition, LiveParts } from './live-parts.js';
import {
  type Rows,
  checkColumns,
  checkUtterances,
  orderColumns,
  rowCount,
  toMatrix,
} from '../frames/matrix.js';
import { MAX_K, type Neighbours, USUAL_K } from './neighbours.js';
import { type Loan, buildParts, checkIndexRoom } from './parts.js';
import {
  INPUTS,
  type Input,
  METRICS,
  type Posteriors,
  type SearchMetric,
  refuseProbabilitiesAsLogits,
} from '../frames/row-buffer.js';
import { type Mode, type SearchJob, checkMode, endOf, isHashed, rowsLeft } from './searcher.js';

export interface BuildOptions {
  /** 'hellinger' compares the rows' square roots. Default 'cosine'. */
  metric?: SearchMetric;
  /** The frames to stack, within each of the rows' utterances. Default 0: single frames. */
  context?: Context;
  /** Bits a class in the finest key, 1 to 4. Default 2. */
  bits?: number;
  /** The paper's two modes search no smaller bucket. Default 500. */
  minBucketSize?: number;
  /** What the values are. Default 'probabilities'. */
  input?: Input;
  onProgress?: Progress;
  /** @internal Lets tests make several parts from few rows. */
  partRows?: number;
  /** @internal Where the rows are one shard of the exemplars. */
  exemplarShard?: ExemplarShard;
}

export interface AddOptions {
  /** What the rows' values are. Default: what the exemplars' were. */
  input?: Input;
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

/** A search's options, once checked. */
export interface Scope {
  mode: Mode;
  among?: Int32Array;
  onProgress?: Progress;
}

/** Means over the queries. */
export interface SearchCost {
  /** Rows in the bucket searched: what the paper's method scans. */
  rowsInBucket: number;
  /** Rows that earshot compared with the query, in whole or in part. */
  rowsScanned: number;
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
  readonly input: Input;
  readonly columns?: readonly string[];
  private rows = 0;
  /** @internal Rows, with the removed ones. */
  span = 0;
  /** @internal Whether a classifier keeps a label for each row. */
  labelled = false;
  /** @internal */
  readonly description: Description;
  private live?: LiveParts;

  /** @internal */
  constructor({ description, parts, kept }: Contents, loans?: Loan[]) {
    this.description = description;
    this.dim = description.dim;
    this.metric = description.metric;
    this.context = description.context;
    this.bits = description.levels.length;
    this.minBucketSize = description.minBucketSize;
    this.input = description.input;
    this.columns = description.columns;
    this.live = new LiveParts(parts, description, kept, loans);
    this.count();
  }

  /** The number of rows. */
  get size(): number {
    return this.rows;
  }

  private count(): void {
    const { parts } = this.open();
    this.rows = parts.reduce((sum, { shape }) => sum + rowsLeft(shape), 0);
    this.span = endOf(parts.at(-1)!.shape);
  }

  /** Row i of `exemplars` gets id i. The rows are copied. */
  static build(exemplars: Rows, options: BuildOptions = {}): PosteriorIndex {
    const bits = checkInteger('bits', options.bits ?? 2, 1, 4);
    const minBucketSize = checkInteger('minBucketSize', options.minBucketSize ?? 500, 1, MAX_ROWS);
    const input = checkChoice('input', options.input ?? 'probabilities', INPUTS);
    const rows: Posteriors = { ...toMatrix(exemplars), input };
    const { dim, columns, utterances } = rows;
    const size = rowCount(rows);
    if (size === 0) throw new EarshotError('there are no rows to index; give at least one');
    const metric = checkChoice('metric', options.metric ?? 'cosine', METRICS);
    const stacking = { dim, metric, context: toOffsets(options.context) };
    if (stacking.context.length > 1) requireUtterances(rows);
    else if (utterances) checkUtterances(utterances, size);
    if (columns) checkColumns(columns, dim);
    checkIndexRoom(stacking, size);

    const shard = options.exemplarShard;
    const advance = counter(2 * size, options.onProgress);
    const census = takeCensus(rows, bits, shard ? Infinity : minBucketSize, advance);
    const parts = buildParts(rows, stacking, census, advance, options.partRows);
    const description = structuredClone({
      ...stacking,
      minBucketSize,
      input,
      levels: census.levels,
      columns,
      utterances,
      ...(shard && { shard, exactOnly: true }),
    });
    return new PosteriorIndex({ description, parts, kept: census.kept });
  }

  /** Copies more rows in, and returns their ids. No id is ever used twice. */
  add(exemplars: Rows, options: AddOptions = {}): RowRange {
    this.checkUnlabelled('add');
    return this.addRows(this.toNewRows(exemplars, options.input), options.onProgress);
  }

  /** Returns how many of these rows were still there. Other rows keep their ids. */
  remove(ids: Ids): number {
    this.checkUnlabelled('remove');
    return this.removeRows(this.toRows(ids));
  }

  /** Whether a row has this id. */
  has(id: number): boolean {
    const row = id - this.firstId;
    const member = this.open().members.find(({ part }) => row < endOf(part.shape));
    return Number.isInteger(id) && row >= 0 && member !== undefined && member.part.holds(row);
  }

  private checkUnlabelled(method: string): void {
    if (this.labelled) throw new EarshotError(`these rows have labels; call the classifier's ${method}`);
  }

  /** @internal */
  toNewRows(exemplars: Rows, input?: Input): Posteriors {
    if (this.description.shard)
      throw new EarshotError("it is a shard, whose next ids are the next shard's; merge the shards first");
    const matrix = toMatrix(exemplars, this.dim);
    const rows = { ...this.toQueries(matrix, input), utterances: matrix.utterances };
    if (rows.utterances) checkUtterances(rows.utterances, rowCount(rows));
    if (this.span + rowCount(rows) > MAX_ROWS)
      throw new EarshotError(`an index has ${formatCount(MAX_ROWS)} ids to give; build it afresh`);
    checkIndexRoom(this, rowCount(rows));
    return rows;
  }

  /** @internal */
  addRows(rows: Posteriors, onProgress?: Progress): RowRange {
    const start = this.span;
    if (rows.data.length > 0) this.open().add(rows, counter(rowCount(rows), this.guard(onProgress)));
    this.count();
    return { start, end: this.span };
  }

  /** @internal */
  removeRows(rows: Int32Array): number {
    try {
      if (rows.length > 0) this.open().remove(rows);
    } finally {
      this.count();
    }
    return rows.length;
  }

  /** @internal The rows that have these ids, and are still there. */
  toRows(ids: Ids): Int32Array {
    const { firstId, span } = this;
    const rows = toRows(ids, { firstId, size: span, total: this.description.shard?.total ?? span });
    const { parts } = this.open();
    let at = 0;
    const holds = (row: number): boolean => {
      while (row >= endOf(parts[at].shape)) at++;
      return parts[at].holds(row);
    };
    return this.size === span ? rows : rows.filter(holds);
  }

  /** @internal */
  get firstId(): number {
    return this.description.shard?.firstId ?? 0;
  }

  /** @internal Turns a result's rows into ids. */
  withIds(neighbours: Neighbours): Neighbours {
    const [{ ids }, { firstId }] = [neighbours, this];
    if (firstId > 0) for (let i = 0; i < ids.length; i++) if (ids[i] >= 0) ids[i] += firstId;
    return neighbours;
  }

  /** The k nearest rows to each query. Pass one row for one query. */
  search(queries: Rows, options: SearchOptions = {}): Neighbours {
    const k = checkInteger('k', options.k ?? USUAL_K, 1, MAX_K);
    const job = this.plan(this.toQueries(queries, options.input), this.toScope(options), k);
    return this.withIds(this.run(job, k).neighbours);
  }

  /** How many rows a search with these options looks at. */
  cost(queries: Rows, options: SearchOptions = {}): SearchCost {
    const k = checkInteger('k', options.k ?? USUAL_K, 1, MAX_K);
    const job = this.plan(this.toQueries(queries, options.input), this.toScope(options), k);
    const count = rowCount(job.queries) || 1;
    const { sizes } = this.open().buckets.kept;
    const inBuckets = job.buckets?.reduce((sum, bucket) => sum + (sizes[bucket] ?? this.size), 0);
    return {
      rowsInBucket: inBuckets === undefined ? this.size : inBuckets / count,
      rowsScanned: this.run(job, k).scanned / count,
    };
  }

  /** @internal Checks queries' width and settles how their values are read. */
  toQueries(queries: Rows, input?: Input): Posteriors {
    this.open();
    const matrix = toMatrix(queries, this.dim);
    if (!input && this.input === 'logits') refuseProbabilitiesAsLogits(matrix);
    const { data, dim, utterances = [] } = orderColumns(matrix, this.columns);
    if (this.context.length > 1) requireUtterances(matrix);
    const { firstRow } = matrix;
    return { data, dim, utterances, firstRow, input: checkChoice('input', input ?? this.input, INPUTS) };
  }

  /** @internal */
  toScope({ mode = 'exact', among, onProgress }: SearchOptions): Scope {
    checkMode(mode, this.context, this.description.exactOnly);
    if (among !== undefined && isHashed(mode))
      throw new EarshotError(`${mode} searches one bucket, whatever the ids; use exact to search among some`);
    return { mode, among: among === undefined ? among : this.toRows(among), onProgress };
  }

  /** A callback may free or change the index, whose memory could then belong to another. */
  private guard(onProgress?: Progress): Progress | undefined {
    const { edition } = this;
    return (
      onProgress &&
      ((done, total) => {
        onProgress(done, total);
        this.checkEdition(edition);
      })
    );
  }

  /** @internal Chooses each query's bucket. One with fewer than k rows, or `oneBitK` at 1 bit, gives way to all rows. */
  plan(queries: Posteriors, { mode, among, onProgress }: Scope, k: number, oneBitK = k): SearchJob {
    const { buckets: table, members } = this.open();
    const advance = onProgress && counter(rowCount(queries) * members.length, this.guard(onProgress));
    if (!isHashed(mode)) return { queries, mode, among, advance };
    const buckets = table.route(queries, mode === 'single-level' ? this.bits : 1, this.bits, true);
    const ks = new Int32Array(buckets.length);
    for (let i = 0; i < buckets.length; i++) {
      ks[i] = (buckets[i] < 0 ? this.bits === 1 : buckets[i] < table.starts[1]) ? oneBitK : k;
      if (buckets[i] >= 0 && table.kept.sizes[buckets[i]] < ks[i]) buckets[i] = -1;
    }
    return { queries, mode, buckets, ks, advance };
  }

  /** @internal Searches `count` of a job's queries, from `first` on. */
  run(
    job: SearchJob,
    k: number,
    first = 0,
    count = rowCount(job.queries),
    room?: Neighbours,
  ): { neighbours: Neighbours; scanned: number } {
    return this.open().search(job, k, first, count, room);
  }

  /** For each number of bits, the size of each kept bucket. */
  get bucketSizes(): number[][] {
    return this.open().buckets.sizes;
  }

  /** Bucket statistics at each number of bits, as in the paper's Table 1. Distinct keys are those of the build. */
  get levels(): readonly LevelStatistics[] {
    const { levels } = this.description;
    return (
      this.live?.buckets.sizes.map((sizes, i) => levelOf(i + 1, levels[i].distinctKeys, sizes)) ?? levels
    );
  }

  get utterances(): readonly Utterance[] | undefined {
    return this.description.utterances;
  }

  /** The WebAssembly memory that the index holds. */
  get byteLength(): number {
    return this.live?.parts.reduce((sum, part) => sum + part.workspace.byteLength, 0) ?? 0;
  }

  /** Gives up the index's memory now, rather than when it is collected. Earlier results stay valid. */
  free(): void {
    this.live?.free();
    this.live = undefined;
  }

  /** @internal */
  open(): LiveParts {
    if (!this.live) throw new EarshotError('this index has been freed; build or load it again');
    return this.live;
  }

  /** @internal */
  get edition(): Edition {
    return this.open().edition;
  }

  /** @internal */
  checkEdition(edition: Edition): void {
    if (this.edition !== edition)
      throw new EarshotError(
        'rows were added or removed during this call; let calls end before such a change',
      );
  }

  /** The model file. `saveModel` in earshot/node writes one of any size. */
  toBytes(): Uint8Array {
    return modelToBytes(this.sections());
  }

  /** Opens a model file, or the index inside a classifier's. */
  static fromBytes(bytes: Bytes): PosteriorIndex {
    const reader = new ModelReader(bytes);
    const index = new PosteriorIndex(readContents(reader));
    reader.finish();
    return index;
  }

  /** @internal */
  sections(): Section[] {
    const { parts, buckets } = this.open();
    return sectionsOf({
      description: { ...this.description, levels: [...this.levels] },
      kept: buckets.kept,
      parts,
    });
  }
}
