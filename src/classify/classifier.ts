// The public face of a classifier. It checks what callers pass, and labelled-store.ts does the work.

import type { Bytes } from '../core/byte-reader.js';
import { EarshotError } from '../core/errors.js';
import { ModelReader, modelToBytes } from '../core/model-file.js';
import { type OptionTypes, checkOptions, option } from '../core/options.js';
import type { Label, Matrix, RowRange } from '../core/types.js';
import { requireUtterances, toOffsets } from '../frames/context.js';
import type { Rows } from '../frames/matrix.js';
import { type Posteriorgram, toPosteriorgram } from '../frames/posteriorgram.js';
import { BUILD_OPTIONS, type BuildOptions, buildContents } from '../search/build.js';
import type { Ids } from '../search/ids.js';
import { modesOf } from '../search/kinds.js';
import {
  ADD_OPTIONS,
  type AddOptions,
  type IndexSummary,
  PosteriorIndex,
  heldRows,
  readIndex,
  storeOf,
} from '../search/posterior-index.js';
import { RowStore } from '../search/row-store.js';
import { ALL_ROWS_K, type DefaultK } from './default-k.js';
import { type Evaluation, evaluate, matchTruth } from './evaluation.js';
import { findLabelColumns, requireColumns, sampleOf } from './label-columns.js';
import { LabelledStore } from './labelled-store.js';
import { type EncodedLabels, type LabelList, encodeFrameLabels } from './labels.js';
import { type Outcome, type Request, allocateOutcome, predict } from './predict.js';
import { VOTE_OPTIONS, type VoteOptions, type VoteSettings, toVoteSettings } from './vote-settings.js';

export interface FitOptions extends BuildOptions, VoteOptions {}

export interface PredictOptions extends VoteOptions, AddOptions {
  /** The ids of the only rows that may vote. */
  among?: Ids;
}

export interface ClassifyOptions extends PredictOptions {
  /** The true labels, to score the predictions against. */
  labels?: LabelList;
  /** Whether to give each class's share of the vote too. */
  shares?: boolean;
}

export const FIT_OPTIONS: OptionTypes<FitOptions> = { ...BUILD_OPTIONS, ...VOTE_OPTIONS };
export const PREDICT_OPTIONS: OptionTypes<PredictOptions> = {
  ...ADD_OPTIONS,
  ...VOTE_OPTIONS,
  among: 'object',
};
export const CLASSIFY_OPTIONS: OptionTypes<ClassifyOptions> = {
  ...PREDICT_OPTIONS,
  labels: 'object',
  shares: 'boolean',
};

export interface Classified<L extends Label = Label> {
  predictions: L[];
  /** If asked for: a row for each query, and a column for each of the classifier's `classes`. */
  shares?: Matrix;
  /** If there were true labels, and at least one query. */
  evaluation?: Evaluation<L>;
}

export interface ClassifierSummary extends IndexSummary, VoteSettings {
  classes: readonly Label[];
  /** The k of exact search, where none was given. */
  defaultK?: number;
}

/** Labels rows of posteriors by a vote of their nearest exemplars. */
export class KnnClassifier<L extends Label = Label> {
  readonly index: PosteriorIndex;
  readonly settings: Readonly<VoteSettings>;

  /** @internal */
  constructor(private readonly labelled: LabelledStore<L>) {
    this.index = new PosteriorIndex(labelled.store);
    this.settings = labelled.settings;
  }

  static fit<L extends Label = number>(
    exemplars: Rows,
    labels: LabelList<L>,
    options: FitOptions = {},
  ): KnnClassifier<L> {
    const rows = toPosteriorgram(exemplars, checkOptions(options, FIT_OPTIONS));
    const fit = checkFit(rows, labels, options);
    const store = new RowStore(buildContents(rows, options));
    return new KnnClassifier(
      new LabelledStore(store, fit.labels, fit.settings, fit.defaultK).updateDefaultK(),
    );
  }

  static fromBytes<L extends Label = Label>(bytes: Bytes): KnnClassifier<L> {
    return readClassifier(new ModelReader(bytes)) as KnnClassifier<L>;
  }

  /** The distinct labels in rising order: the columns of `predictProba`. */
  get classes(): readonly L[] {
    return this.labelled.labels.classes;
  }

  describe(): ClassifierSummary {
    const defaultK = this.settings.k === undefined ? (this.labelled.defaultK?.k ?? ALL_ROWS_K) : undefined;
    return { ...this.index.describe(), classes: this.classes, ...this.settings, defaultK };
  }

  /** The label of each of these stored rows. `index.rows` gives their values. */
  labelsOf(ids: Ids): L[] {
    return heldRows(this.index, ids).map((row) => this.classes[this.labelled.labels.codes[row]]);
  }

  /** Copies more rows in, and returns their ids. Their labels may be new ones. */
  add(exemplars: Rows, labels: LabelList<L>, options: AddOptions = {}): RowRange {
    const rows = toPosteriorgram(exemplars, checkOptions(options, ADD_OPTIONS), this.index);
    return this.labelled.add(rows, encodeFrameLabels(labels, rows), options.onProgress);
  }

  /** Returns how many of these rows were still there. A label leaves `classes` with its last row. */
  remove(ids: Ids): number {
    const rows = this.labelled.store.toRows(ids);
    this.labelled.remove(rows);
    return rows.length;
  }

  /** Labels, shares and accuracy from one search. */
  classify(rows: Rows, options: ClassifyOptions = {}): Classified<L> {
    const { labelled } = this;
    const queries = toPosteriorgram(rows, checkOptions(options, CLASSIFY_OPTIONS), this.index);
    const { request, outcome, finish } = startClassifying(labelled, queries, options);
    predict(labelled.store, labelled.voters(request), request, 0, outcome, options.onProgress);
    return finish();
  }

  /** One label for each query. */
  predict(queries: Rows, options: PredictOptions = {}): L[] {
    return this.classify(queries, checkOptions(options, PREDICT_OPTIONS)).predictions;
  }

  /** Each class's share of the vote: a row for each query, and a column for each of `classes`. */
  predictProba(queries: Rows, options: PredictOptions = {}): Matrix {
    return this.classify(queries, { ...checkOptions(options, PREDICT_OPTIONS), shares: true }).shares!;
  }

  /** Predicts, and scores the predictions against the true labels. */
  evaluate(queries: Rows, labels: LabelList, options: PredictOptions = {}): Evaluation<L> {
    return evaluationOf(
      this.classify(queries, { ...checkOptions(options, PREDICT_OPTIONS), labels: labels ?? [] }),
    );
  }

  /** The model file. `saveModel` in earshot/node writes one of any size. */
  toBytes(): Uint8Array {
    return modelToBytes(this.labelled.sections());
  }

  /** Gives up the index's memory. */
  free(): void {
    this.index.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

/** @internal For the layers that build on a classifier. */
export function labelledStoreOf<L extends Label>(classifier: KnnClassifier<L>): LabelledStore<L> {
  return classifier['labelled'];
}

/** @internal Checks all that can be checked before the index is built. A `defaultK` of no rows is yet to be chosen. */
export function checkFit<L extends Label>(
  rows: Posteriorgram,
  given: LabelList<L>,
  options: FitOptions,
): { labels: EncodedLabels<L>; settings: VoteSettings; defaultK?: DefaultK } {
  const modes = modesOf({ context: toOffsets(options.context), exactOnly: Boolean(options.exemplarShard) });
  const [settings, labels] = [toVoteSettings(options, modes), encodeFrameLabels(given, rows)];
  if (settings.mix > 0)
    requireColumns(
      labels.classes,
      findLabelColumns(labels.classes, rows.dim, rows.columns, sampleOf(rows, labels)),
    );
  if (settings.spread > 0) requireUtterances(rows);
  return { labels, settings, defaultK: settings.k === undefined ? { k: ALL_ROWS_K, rows: 0 } : undefined };
}

/** Shares are posteriors themselves, of the same frames. A class that stands for a named column takes its name. */
function describeShares(data: Float32Array, labelled: LabelledStore, queries: Posteriorgram): Matrix {
  const [{ classes }, { description }] = [labelled.labels, labelled.store];
  const { columns: names = queries.columns, blank = queries.blank } = description;
  const found = names || blank !== undefined ? labelled.labelColumns(queries.columns) : undefined;
  const sources = classes.map((label) => (found?.plausible ? found.columnOf(label) : -1));
  return {
    data,
    dim: classes.length,
    input: 'probabilities',
    columns: classes.map((label, code) => names?.[sources[code]] ?? String(label)),
    blank: blank !== undefined && sources.includes(blank) ? sources.indexOf(blank) : undefined,
    frameShift: queries.frameShift ?? description.frameShift,
    utterances: queries.utterances,
  };
}

/** @internal Checks a call. Its caller fills `outcome`, on any number of threads, and then calls `finish`. */
export function startClassifying<L extends Label>(
  labelled: LabelledStore<L>,
  queries: Posteriorgram,
  options: ClassifyOptions,
): { request: Request; outcome: Outcome; finish: () => Classified<L> } {
  const { classes } = labelled.labels;
  const request = labelled.request(queries, options);
  const given = options.labels && encodeFrameLabels(options.labels, queries);
  const names = labelled.store.description.columns ?? queries.columns;
  const truth =
    given && queries.frames > 0
      ? matchTruth(given, classes, labelled.labelColumns(queries.columns), () =>
          findLabelColumns(given.classes, queries.dim, names, sampleOf(queries, given)),
        )
      : undefined;
  const outcome = allocateOutcome(queries.frames, options.shares ? classes.length : 0);
  const finish = (): Classified<L> => {
    const predictions: L[] = [];
    for (const code of outcome.winners) predictions.push(classes[code]);
    const shares = outcome.shares && describeShares(outcome.shares, labelled, queries);
    return { predictions, shares, evaluation: truth && evaluate(queries, predictions, classes, truth) };
  };
  return { request, outcome, finish };
}

/** @internal */
export function evaluationOf<L extends Label>({ evaluation }: Classified<L>): Evaluation<L> {
  if (!evaluation) throw new EarshotError('there are no queries to score; give at least one');
  return evaluation;
}

/** @internal Reads a whole model file, which must have labels. */
export function readClassifier(reader: ModelReader): KnnClassifier {
  return readIndex(reader, (index) => {
    if (reader.next !== 'classifier')
      throw new EarshotError(`the model has no labels; build it again with ${option('labels')}`);
    return new KnnClassifier(LabelledStore.read(storeOf(index), reader));
  });
}
