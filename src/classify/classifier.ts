import { EarshotError, quote } from '../core/errors.js';
import type { Bytes } from '../core/byte-reader.js';
import { ModelReader, type Section, damagedModel, jsonSection, modelToBytes } from '../core/model-file.js';
import type { Label, Matrix, RowRange } from '../core/types.js';
import { requireUtterances, toOffsets } from '../frames/context.js';
import { readContents } from '../search/description.js';
import { type Outcome, type Request, allocateOutcome, elect, electorateOf } from './election.js';
import { type Evaluation, type Truth, evaluate, matchTruth } from './evaluation.js';
import type { Ids } from '../search/ids.js';
import {
  type EncodedLabels,
  type LabelList,
  allocateCodes,
  columnsOfClasses,
  encodeLabels,
  joinLabels,
} from './labels.js';
import { type Rows, orderColumns, rowCount, toMatrix } from '../frames/matrix.js';
import {
  type AddOptions,
  type BuildOptions,
  PosteriorIndex,
  type SearchOptions,
} from '../search/posterior-index.js';
import { checkMode } from '../search/searcher.js';
import type { Electorate } from './vote.js';
import { type VoteOptions, type VoteSettings, settle } from './vote-settings.js';

export interface FitOptions extends BuildOptions, VoteOptions {}
export interface PredictOptions extends VoteOptions, Pick<SearchOptions, 'input' | 'among' | 'onProgress'> {}

export function requireColumns(classes: readonly Label[], dim: number, names?: readonly string[]): number[] {
  const columns = columnsOfClasses(classes, dim, names);
  if (columns) return columns;
  throw new EarshotError(
    `mix needs each label's column, but labels such as ${quote(classes[0])} are not all column numbers or names; name the columns (--classes), or leave mix at 0`,
  );
}

/** Labels rows of posteriors by a vote of their nearest exemplars. */
export class KnnClassifier<L extends Label = Label> {
  /** @internal */
  electorate!: Electorate;
  /** @internal */
  labels!: EncodedLabels<L>;

  /** @internal */
  constructor(
    readonly index: PosteriorIndex,
    labels: EncodedLabels<L>,
    readonly settings: Readonly<VoteSettings>,
  ) {
    index.labelled = true;
    this.setLabels(labels);
  }

  /** The distinct labels in rising order: the columns of `predictProba`. */
  get classes(): readonly L[] {
    return this.labels.classes;
  }

  private setLabels(labels: EncodedLabels<L>): void {
    this.labels = labels;
    this.electorate = electorateOf(this.index, labels.codes, labels.classes.length);
  }

  static fit<L extends Label = number>(
    exemplars: Rows,
    labels: LabelList<L>,
    options: FitOptions = {},
  ): KnnClassifier<L> {
    const matrix = toMatrix(exemplars);
    return KnnClassifier.prepare(matrix, labels, options)(PosteriorIndex.build(matrix, options));
  }

  /** @internal Checks all that can be checked before the index is built. */
  static prepare<L extends Label>(
    matrix: Matrix,
    labels: LabelList<L>,
    options: FitOptions,
  ): (index: PosteriorIndex) => KnnClassifier<L> {
    const context = toOffsets(options.context);
    const settings = settle(options, context);
    checkMode(settings.mode, context, options.exemplarShard !== undefined);
    const { classes, codes } = encodeLabels(labels, rowCount(matrix));
    if (settings.mix > 0) requireColumns(classes, matrix.dim, matrix.columns);
    if (settings.spread > 0) requireUtterances(matrix);
    return (index) => new KnnClassifier(index, { classes, codes }, settings);
  }

  /** Copies more rows in, and returns their ids. Their labels may be new ones. */
  add(exemplars: Rows, labels: LabelList<L>, options: AddOptions = {}): RowRange {
    const { index, settings, classes } = this;
    const rows = index.toNewRows(exemplars, options.input);
    const given = encodeLabels(labels, rowCount(rows));
    if (given.classes.some((label) => typeof label !== typeof classes[0])) {
      throw new EarshotError(
        `the model's labels are ${typeof classes[0]}s, such as ${quote(classes[0])}, but these are not; use the same kind`,
      );
    }
    const all = joinLabels([this.labels, given]);
    if (settings.mix > 0) requireColumns(all.classes, index.dim, index.columns);
    if (settings.spread > 0) requireUtterances(rows);
    const ids = index.addRows(rows, options.onProgress);
    this.setLabels(all);
    return ids;
  }

  /** Returns how many of these rows were still there. `classes` stays as it is. */
  remove(ids: Ids): number {
    const [rows, { labels }] = [this.index.toRows(ids), this];
    try {
      return this.index.removeRows(rows);
    } finally {
      for (const row of rows) labels.codes[row] = 0;
      this.setLabels(labels);
    }
  }

  /** One label for each query. */
  predict(queries: Rows, options: PredictOptions = {}): L[] {
    return this.labelsOf(this.vote(queries, options, false));
  }

  /** Each class's share of the vote: a row for each query, and a column for each of `classes`. */
  predictProba(queries: Rows, options: PredictOptions = {}): Matrix {
    return { data: this.vote(queries, options, true).shares!, dim: this.classes.length };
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

  /** @internal */
  labelsOf({ winners }: Outcome): L[] {
    const labels: L[] = [];
    for (let row = 0; row < winners.length; row++) labels.push(this.classes[winners[row]]);
    return labels;
  }

  /** @internal */
  checkWhole(): void {
    if (!this.index.description.shard) return;
    throw new EarshotError(
      'the model is one shard of the exemplars, but a vote needs them all; merge the models, or shard the queries',
    );
  }

  /** @internal Checks a call's queries and options. */
  request(queries: Rows, options: PredictOptions): Request {
    const { index } = this;
    const settings = settle(options, index.context, this.settings);
    this.checkWhole();
    const { among } = index.toScope({ ...settings, among: options.among });
    if ((among?.length ?? index.size) === 0)
      throw new EarshotError(`no exemplar is left to vote; ${among ? 'allow' : 'add'} some`);
    const matrix = toMatrix(queries, index.dim);
    if (settings.spread > 0) {
      if (!index.utterances)
        throw new EarshotError(
          'the exemplars had no utterance bounds; fit again with them, or leave spread at 0',
        );
      requireUtterances(matrix);
    }
    const names = index.columns ?? matrix.columns;
    const columns = settings.mix > 0 ? requireColumns(this.classes, index.dim, names) : undefined;
    return { ...settings, queries: index.toQueries(matrix, options.input), columns, among };
  }

  /** @internal */
  vote(queries: Rows, options: PredictOptions, withShares: boolean): Outcome {
    const request = this.request(queries, options);
    const outcome = allocateOutcome(rowCount(request.queries), withShares ? this.classes.length : 0);
    elect(this.index, this.electorate, request, 0, outcome, options.onProgress);
    return outcome;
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
    return [
      ...this.index.sections(),
      jsonSection('classifier', description),
      ['labels', this.electorate.codes],
    ];
  }

  /** @internal Reads a whole model file, which holds a bare index if it has no labels. */
  static read(reader: ModelReader): KnnClassifier | PosteriorIndex {
    const index = new PosteriorIndex(readContents(reader));
    let model: KnnClassifier | PosteriorIndex = index;
    if (reader.next === 'classifier') {
      const { classes, ...settings } = reader.json<VoteOptions & { classes: Label[] }>('classifier') ?? {};
      if (!Array.isArray(classes)) throw damagedModel('it lists no classes');
      const codes = reader.into('labels', allocateCodes(classes.length, index.span));
      if (codes.some((code) => code >= classes.length))
        throw damagedModel('a label is not among its classes');
      model = new KnnClassifier(index, { classes, codes }, settle(settings, index.context));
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

export type Model = PosteriorIndex | KnnClassifier;

export function indexOf(model: Model): PosteriorIndex {
  return model instanceof KnnClassifier ? model.index : model;
}
