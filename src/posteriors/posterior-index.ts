import { EarshotError, checkChoice, checkInteger } from '../errors.js';
import type { Bytes } from '../formats/byte-reader.js';
import { ModelReader, type Section, jsonSection, modelToBytes } from '../formats/model-file.js';
import type { Progress, Utterance } from '../types.js';
import type { KeptBuckets, LevelStatistics } from './buckets.js';
import { takeCensus } from './census.js';
import { type Context, requireUtterances, toOffsets } from './context/offsets.js';
import { type Description, MAX_ROWS, bucketCount, readDescription } from './description.js';
import { type Rows, checkColumns, checkUtterances, orderColumns, rowCount, toMatrix } from './matrix.js';
import { MAX_K, type Neighbours, USUAL_K, allocateNeighbours, mergeNeighbours } from './neighbours.js';
import { LiveParts } from './live-parts.js';
import { type Loan, buildParts, checkIndexRoom, layOutPart } from './parts.js';
import {
  INPUTS,
  type Input,
  METRICS,
  type Posteriors,
  type SearchMetric,
  refuseProbabilitiesAsLogits,
} from './row-buffer.js';
import { type Mode, type Part, type PartRange, type SearchJob, checkMode, isHashed } from './searcher.js';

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
}

export interface SearchOptions {
  /** Default 20. */
  k?: number;
  /** Default 'exact'. */
  mode?: Mode;
  /** What the queries' values are. Default: what the exemplars' were. */
  input?: Input;
  onProgress?: Progress;
}

/** Means over the queries. */
export interface SearchCost {
  /** Rows in the bucket searched: what the paper's method scans. */
  rowsInBucket: number;
  /** Rows that earshot compared with the query, in whole or in part. */
  rowsScanned: number;
}

/** All of an index but its parts' memory: what another thread needs to use that memory, or a copy of it. */
export interface Outline {
  description: Description;
  kept: KeptBuckets;
  parts: { shape: PartRange; roots?: Int32Array }[];
}

export function counter(total: number, onProgress?: Progress): (count: number) => void {
  let done = 0;
  return (count) => onProgress?.((done = Math.min(done + count, total)), total);
}

/** Nearest neighbours among rows of class posteriors. */
export class PosteriorIndex {
  /** The number of rows. */
  readonly size: number;
  /** The number of classes. */
  readonly dim: number;
  readonly metric: SearchMetric;
  /** The offsets of the stacked frames, rising. [0] for single frames. */
  readonly context: readonly number[];
  readonly bits: number;
  readonly minBucketSize: number;
  readonly input: Input;
  /** Bucket statistics at each number of bits, as in the paper's Table 1. */
  readonly levels: readonly LevelStatistics[];
  readonly columns?: readonly string[];
  readonly utterances?: readonly Utterance[];
  private live?: LiveParts;

  private constructor(
    private readonly description: Description,
    parts: Part[],
    kept: KeptBuckets,
    loans?: Loan[],
  ) {
    this.size = parts.reduce((sum, part) => sum + part.shape.size, 0);
    this.dim = description.dim;
    this.metric = description.metric;
    this.context = description.context;
    this.bits = description.levels.length;
    this.minBucketSize = description.minBucketSize;
    this.input = description.input;
    this.levels = description.levels;
    this.columns = description.columns;
    this.utterances = description.utterances;
    this.live = new LiveParts(parts, description, kept, loans);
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

    const advance = counter(2 * size, options.onProgress);
    const census = takeCensus(rows, bits, minBucketSize, advance);
    const parts = buildParts(rows, stacking, census, advance, options.partRows);
    const description = structuredClone({
      ...stacking,
      minBucketSize,
      input,
      levels: census.levels,
      columns,
      utterances,
    });
    return new PosteriorIndex(description, parts, census.kept);
  }

  /** The k nearest rows to each query. Pass one row for one query. */
  search(queries: Rows, options: SearchOptions = {}): Neighbours {
    const k = checkInteger('k', options.k ?? USUAL_K, 1, MAX_K);
    return this.run(this.plan(this.toQueries(queries, options.input), options, k), k).neighbours;
  }

  /** How many rows a search with these options looks at. */
  cost(queries: Rows, options: SearchOptions = {}): SearchCost {
    const k = checkInteger('k', options.k ?? USUAL_K, 1, MAX_K);
    const job = this.plan(this.toQueries(queries, options.input), options, k);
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
    this.checkOpen();
    const matrix = toMatrix(queries, this.dim);
    if (!input && this.input === 'logits') refuseProbabilitiesAsLogits(matrix);
    const { data, dim, utterances = [] } = orderColumns(matrix, this.columns);
    if (this.context.length > 1) requireUtterances(matrix);
    return { data, dim, utterances, input: checkChoice('input', input ?? this.input, INPUTS) };
  }

  /** @internal Chooses each query's bucket. One with fewer than k rows, or `oneBitK` at 1 bit, gives way to all rows. */
  plan(queries: Posteriors, options: SearchOptions, k: number, oneBitK = k): SearchJob {
    const { buckets: table, searchers } = this.open();
    const mode = checkMode(options.mode ?? 'exact', this.context);
    const { onProgress } = options;
    // The callback may free the index, whose memory could then belong to another.
    const advance =
      onProgress &&
      counter(rowCount(queries) * searchers.length, (done, total) => {
        onProgress(done, total);
        this.open();
      });
    if (!isHashed(mode)) return { queries, mode, advance };
    const buckets = table.route(queries, mode === 'single-level' ? this.bits : 1);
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
    const { searchers } = this.open();
    const neighbours = allocateNeighbours(count, k, room);
    let scanned = searchers[0].search(job, first, neighbours);
    for (let i = 1; i < searchers.length; i++) {
      const more = allocateNeighbours(count, k);
      scanned += searchers[i].search(job, first, more);
      mergeNeighbours(neighbours, more);
    }
    return { neighbours, scanned };
  }

  /** For each number of bits, the size of each kept bucket. */
  get bucketSizes(): number[][] {
    const { starts, kept } = this.open().buckets;
    return this.levels.map((_, i) => [...kept.sizes.subarray(starts[i], starts[i + 1])]);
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

  private open(): LiveParts {
    if (!this.live) throw new EarshotError('this index has been freed; build or load it again');
    return this.live;
  }

  /** @internal */
  checkOpen(): void {
    this.open();
  }

  /** @internal */
  hold(): () => void {
    return this.open().hold();
  }

  /** @internal */
  lend(place: number): Loan[] {
    return this.open().lend(place);
  }

  /** @internal */
  images(): Uint8Array[] {
    return this.open().images();
  }

  /** @internal */
  outline(): Outline {
    const { parts, buckets } = this.open();
    return {
      description: this.description,
      kept: buckets.kept,
      parts: parts.map(({ shape, roots }) => ({ shape, roots })),
    };
  }

  /** @internal */
  static fromOutline({ description, kept, parts }: Outline, loans?: Loan[]): PosteriorIndex {
    const laidOut = parts.map(({ shape, roots }, i) => {
      const part = layOutPart(shape, description, kept.sizes.length, loans?.[i]);
      part.roots?.set(roots!);
      return part;
    });
    return new PosteriorIndex(description, laidOut, kept, loans);
  }

  /** The model file. `saveModel` in earshot/node writes one of any size. */
  toBytes(): Uint8Array {
    return modelToBytes(this.sections());
  }

  /** Opens a model file, or the index inside a classifier's. */
  static fromBytes(bytes: Bytes): PosteriorIndex {
    const reader = new ModelReader(bytes);
    const index = PosteriorIndex.read(reader);
    reader.finish();
    return index;
  }

  /** @internal */
  sections(): Section[] {
    const { parts, buckets } = this.open();
    return [
      jsonSection('index', { ...this.description, parts: parts.map((part) => part.shape) }),
      ['bucketSizes', buckets.kept.sizes],
      ['bucketKeys', buckets.kept.keys],
      ...parts.flatMap((part) => part.sections()),
    ];
  }

  /** @internal */
  static read(reader: ModelReader): PosteriorIndex {
    const { description, shapes } = readDescription(reader);
    const buckets = bucketCount(description);
    const kept = {
      sizes: reader.into('bucketSizes', new Int32Array(buckets)),
      keys: new Uint8Array(reader.bytes('bucketKeys')),
    };
    const parts = shapes.map((shape) => {
      const part = layOutPart(shape, description, buckets);
      part.read(reader, description.utterances);
      return part;
    });
    return new PosteriorIndex(description, parts, kept);
  }
}
