import { EarshotError, checkChoice, checkInteger } from '../errors.js';
import type { Bytes } from '../formats/byte-reader.js';
import { ModelReader, type Section, damagedModel, jsonSection, modelToBytes } from '../formats/model-file.js';
import { allocateArray } from '../memory.js';
import type { Label, Matrix } from '../types.js';
import { type Evaluation, type Truth, evaluate, matchTruth } from './evaluation.js';
import { type Codes, type LabelList, allocateCodes, encodeLabels } from './labels.js';
import { type Rows, orderColumns, rowCount, toMatrix } from './matrix.js';
import { MAX_K } from './neighbours.js';
import {
  type BuildOptions,
  MODES,
  type Mode,
  PosteriorIndex,
  type SearchOptions,
} from './posterior-index.js';
import { Ballot, WEIGHTS, type Weights } from './vote.js';

/** The paper's k: over all rows, in a 1-bit bucket, and in a finer one. */
const [ALL_ROWS_K, ONE_BIT_K, FINER_K] = [150, 20, 11];

/** Neighbours held at once. Large blocks search faster, since their queries share more leaves. */
const BLOCK_SLOTS = 2 ** 23;

/** Stored with the model. Each call can override them. */
export interface VoteOptions {
  /** Default: the paper's. That is 150, or in its two modes 20 in a 1-bit bucket and 11 in a finer one. */
  k?: number;
  /** Default 'exact'. */
  mode?: Mode;
  /** 'distance' weights a neighbour by 1 / distance. Default 'uniform'. */
  weights?: Weights;
}

export interface FitOptions extends BuildOptions, VoteOptions {}
export interface PredictOptions extends VoteOptions, Pick<SearchOptions, 'input' | 'onProgress'> {}

export type VoteSettings = VoteOptions & Required<Omit<VoteOptions, 'k'>>;

function settle(options: VoteOptions, defaults: VoteOptions = {}): VoteSettings {
  const k = options.k ?? defaults.k;
  return {
    k: k === undefined ? k : checkInteger('k', k, 1, MAX_K),
    mode: checkChoice('mode', options.mode ?? defaults.mode ?? 'exact', MODES),
    weights: checkChoice('weights', options.weights ?? defaults.weights ?? 'uniform', WEIGHTS),
  };
}

/** Labels rows of posteriors by a vote of their nearest exemplars. */
export class KnnClassifier<L extends Label = Label> {
  private constructor(
    readonly index: PosteriorIndex,
    /** The distinct labels in rising order: the columns of `predictProba`. */
    readonly classes: readonly L[],
    private readonly codes: Codes,
    readonly settings: Readonly<VoteSettings>,
  ) {}

  static fit<L extends Label = number>(
    exemplars: Rows,
    labels: LabelList<L>,
    options: FitOptions = {},
  ): KnnClassifier<L> {
    const settings = settle(options);
    const matrix = toMatrix(exemplars);
    const { classes, codes } = encodeLabels(labels, rowCount(matrix));
    return new KnnClassifier(PosteriorIndex.build(matrix, options), classes, codes, settings);
  }

  /** One label for each query. */
  predict(queries: Rows, options: PredictOptions = {}): L[] {
    const predictions: L[] = [];
    this.vote(queries, options, (ballot) => predictions.push(this.classes[ballot.winner()]));
    return predictions;
  }

  /** Each class's share of the vote: a row for each query, and a column for each of `classes`. */
  predictProba(queries: Rows, options: PredictOptions = {}): Matrix {
    const matrix = toMatrix(queries, this.index.dim);
    const dim = this.classes.length;
    const data = allocateArray(Float32Array, rowCount(matrix) * dim, 'the probabilities');
    this.vote(matrix, options, ({ voted, votes, total }, row) => {
      for (const code of voted) data[row * dim + code] = votes[code] / total;
    });
    return { data, dim };
  }

  /** Predicts, and scores the predictions against the true labels. */
  evaluate(queries: Rows, labels: LabelList, options: PredictOptions = {}): Evaluation<L> {
    const matrix = orderColumns(toMatrix(queries, this.index.dim), this.index.columns);
    const truth = this.matchLabels(matrix, labels);
    return evaluate(matrix, this.predict(matrix, options), this.classes, truth);
  }

  /** @internal */
  matchLabels(queries: Matrix, labels: LabelList): Truth<L> {
    return matchTruth(
      encodeLabels(labels, rowCount(queries)),
      this.classes,
      queries.dim,
      this.index.columns ?? queries.columns,
    );
  }

  private vote(queries: Rows, options: PredictOptions, use: (ballot: Ballot, row: number) => void): void {
    const { k: given, mode, weights } = settle(options, this.settings);
    const hashed = mode === 'single-level' || mode === 'multi-level';
    const k = given ?? (hashed ? FINER_K : ALL_ROWS_K);
    const job = this.index.plan(queries, { ...options, mode }, k, given ?? ONE_BIT_K);
    const slots = Math.min(this.index.size, job.ks?.reduce((a, b) => Math.max(a, b), 1) ?? k);
    const ballot = new Ballot(this.codes, this.classes.length, weights);
    const total = rowCount(job.queries);
    const block = Math.floor(BLOCK_SLOTS / slots);
    for (let first = 0; first < total; first += block) {
      const { neighbours } = this.index.run(job, slots, first, Math.min(block, total - first));
      for (let i = 0; i < neighbours.counts.length; i++) {
        ballot.count(neighbours, i, job.ks?.[first + i] ?? k);
        use(ballot, first + i);
      }
    }
  }

  /** Gives up the index's memory. */
  free(): void {
    this.index.free();
  }

  /** The model file. `saveModel` in earshot/node writes one of any size. */
  toBytes(): Uint8Array {
    return modelToBytes(this.sections());
  }

  static fromBytes<L extends Label = Label>(bytes: Bytes): KnnClassifier<L> {
    return KnnClassifier.require(KnnClassifier.read(new ModelReader(bytes))) as KnnClassifier<L>;
  }

  /** @internal */
  sections(): Section[] {
    const description = { classes: this.classes, ...this.settings };
    return [...this.index.sections(), jsonSection('classifier', description), ['labels', this.codes]];
  }

  /** @internal Reads a whole model file, which holds a bare index if it has no labels. */
  static read(reader: ModelReader): KnnClassifier | PosteriorIndex {
    const index = PosteriorIndex.read(reader);
    let model: KnnClassifier | PosteriorIndex = index;
    if (reader.next === 'classifier') {
      const { classes, ...settings } = reader.json<VoteOptions & { classes: Label[] }>('classifier') ?? {};
      if (!Array.isArray(classes)) throw damagedModel('it lists no classes');
      const codes = reader.into('labels', allocateCodes(classes.length, index.size));
      if (codes.some((code) => code >= classes.length))
        throw damagedModel('a label is not among its classes');
      model = new KnnClassifier(index, classes, codes, settle(settings));
    }
    reader.finish();
    return model;
  }

  /** @internal */
  static require(model: KnnClassifier | PosteriorIndex): KnnClassifier {
    if (model instanceof KnnClassifier) return model;
    model.free();
    throw new EarshotError(
      'the model has no labels; build it with `earshot index --labels FILE`, or KnnClassifier.fit',
    );
  }
}
