// Chooses a classifier's settings by cross-validation on its exemplars (Asaei et al., section 3.3).

import {
  type OptionTypes,
  checkChoice,
  checkInteger,
  checkOptions,
  invalidOption,
} from '../../core/options.js';
import { counter } from '../../core/progress.js';
import type { Label, Progress } from '../../core/types.js';
import { type Context, requireUtterances, toOffsets } from '../../frames/context.js';
import { type Rows, argmax } from '../../frames/matrix.js';
import {
  type Posteriorgram,
  ROW_OPTIONS,
  type RowOptions,
  toPosteriorgram,
} from '../../frames/posteriorgram.js';
import { METRICS, type SearchMetric } from '../../frames/row-buffer.js';
import { STRETCH } from '../../search/context/searcher.js';
import { modesOf } from '../../search/kinds.js';
import type { Mode } from '../../search/modes.js';
import { MAX_K } from '../../search/neighbours.js';
import { type FitOptions, KnnClassifier } from '../classifier.js';
import {
  FOLD_OPTIONS,
  type FoldOptions,
  type FoldUnit,
  type Folds,
  inPieces,
  makeFolds,
  poolFolds,
  sampleRanges,
} from '../folds.js';
import { findLabelColumns, requireColumns, sampleOf } from '../label-columns.js';
import { type LabelList, encodeFrameLabels } from '../labels.js';
import { checkMix } from '../vote-settings.js';
import { MAX_SPREAD } from '../vote.js';
import { type Study, type Trial, type TrialResult, Validator } from './validator.js';

/** Far frames are taken more thinly, so that near ones weigh more. */
const CONTEXTS = [[], [1, 2], [3, 6], [1, 3, 5, 9, 14], [1, 2, 3, 5, 7, 10, 14, 20, 27]];
/** Stacked rows have fewer near neighbours, and tracking slows as k grows. */
const [SINGLE_KS, STACKED_KS] = [
  [1, 5, 11, 20, 50, 100, 150, 250],
  [1, 3, 5, 10, 20, 40],
];
const SPREADS = [0, 4, 10];
const MIXES = [0, 0.1, 0.2, 0.3, 0.5];
const SAMPLE = 30_000;
/** The accuracy that a faster mode may cost. */
const TOLERANCE = 0.003;

export interface TuneOptions extends FoldOptions, RowOptions, Pick<FitOptions, 'bits' | 'minBucketSize'> {
  /** About how many rows to classify, over all folds. Default 30,000. */
  sample?: number;
  /** The values to try. By default contexts and spreads need utterances, and mixes need labels that are columns. */
  metrics?: readonly SearchMetric[];
  contexts?: readonly Context[];
  ks?: readonly number[];
  spreads?: readonly number[];
  mixes?: readonly number[];
  onProgress?: Progress;
}

export const TUNE_OPTIONS: OptionTypes<TuneOptions> = {
  ...FOLD_OPTIONS,
  ...ROW_OPTIONS,
  bits: 'number',
  minBucketSize: 'number',
  sample: 'number',
  metrics: 'object',
  contexts: 'object',
  ks: 'object',
  spreads: 'object',
  mixes: 'object',
  onProgress: 'function',
};

/** One way to search, at its best vote. */
export interface Candidate {
  metric: SearchMetric;
  context: number[];
  mode: Mode;
  k: number;
  spread: number;
  mix: number;
  /** On the held-out rows, as a fraction. */
  accuracy: number;
  /** For a mean query: the measure of a mode's speed. */
  rowsScanned: number;
}

export interface TuningReport {
  candidates: Candidate[];
  chosen: Candidate;
  folds: number;
  foldBy: FoldUnit;
  /** The rows classified, and plain argmax's accuracy on them. */
  sample: number;
  argmaxAccuracy: number | null;
}

export interface Tuning<L extends Label = Label> extends TuningReport {
  /** Fitted to all the exemplars with the chosen settings. */
  classifier: KnnClassifier<L>;
}

type Search = Omit<Trial, 'fold'>;

function listOf<T, U>(name: string, values: readonly T[], check: (value: T) => U): U[] {
  if (!Array.isArray(values) || values.length === 0)
    throw invalidOption(`${name} must list at least one value`);
  return [...new Map(values.map(check).map((value) => [String(value), value])).values()];
}

function rising(values: number[]): number[] {
  return values.toSorted((a, b) => a - b);
}

/** Decides which trials to run, and reads their results. Whoever drives it runs them, on any number of threads. */
export class Tuner {
  readonly study: Study;
  private readonly searches: Search[];
  private readonly folding: Folds;

  constructor(rows: Posteriorgram, given: LabelList, options: TuneOptions) {
    const { utterances, frames } = rows;
    const labels = encodeFrameLabels(given, rows);
    const { classes, codes } = labels;
    const found = findLabelColumns(classes, rows.dim, rows.columns, sampleOf(rows, labels));
    const usual = CONTEXTS.map((ahead) => ahead.flatMap((offset) => [-offset, offset]));
    const contexts = listOf('contexts', options.contexts ?? (utterances ? usual : [0]), toOffsets);
    const metrics = listOf('metrics', options.metrics ?? METRICS, (metric) =>
      checkChoice('metric', metric, METRICS),
    );
    const ks = options.ks && rising(listOf('ks', options.ks, (k) => checkInteger('k', k, 1, MAX_K)));
    const spreads = listOf('spreads', options.spreads ?? (utterances ? SPREADS : [0]), (spread) =>
      checkInteger('spread', spread, 0, MAX_SPREAD),
    );
    const mixes = listOf('mixes', options.mixes ?? (found?.plausible ? MIXES : [0]), checkMix);
    const columns = found?.plausible || mixes.some(Boolean) ? requireColumns(classes, found) : undefined;
    this.searches = contexts.flatMap((context) => {
      const mode = modesOf({ context }).includes('tracking') ? 'tracking' : 'exact';
      return metrics.map((metric): Search => ({
        metric,
        context,
        mode,
        ks: ks ?? (mode === 'tracking' ? STACKED_KS : SINGLE_KS),
      }));
    });
    if (spreads.some(Boolean) || this.searches.some(({ mode }) => mode === 'tracking'))
      requireUtterances(rows);

    const share = checkInteger('sample', options.sample ?? SAMPLE, 1, Number.MAX_SAFE_INTEGER) / frames;
    this.folding = makeFolds(utterances ?? [], frames, options, (held, foldBy) =>
      sampleRanges(inPieces(held, foldBy === 'block' ? STRETCH / 8 : STRETCH), share),
    );
    const build = { bits: options.bits, minBucketSize: options.minBucketSize };
    const { folds } = this.folding;
    this.study = {
      rows,
      codes,
      classCount: classes.length,
      columns,
      build,
      folds,
      spreads: rising(spreads),
      mixes: rising(mixes),
    };
  }

  /** The number of trials in all rounds. */
  get trialCount(): number {
    return (this.searches.length + 2) * this.study.folds.length;
  }

  /** Yields each round's trials, and takes their results. */
  *rounds(): Generator<Trial[], TuningReport, TrialResult[]> {
    const screened = yield* this.round(this.searches);
    const best = screened.reduce((a, b) => (b.accuracy > a.accuracy ? b : a));
    const search = this.searches[screened.indexOf(best)];
    // Tracking works harder for a larger k, so it is measured again at the k that it would be used with.
    const stacked = search.mode === 'tracking';
    const rivals = yield* this.round(
      stacked
        ? [
            { ...search, ks: [best.k] },
            { ...search, mode: 'exact' },
          ]
        : [
            { ...search, mode: 'single-level' },
            { ...search, mode: 'multi-level' },
          ],
    );
    const modes = stacked ? rivals : [best, ...rivals];
    const least = Math.max(...modes.map(({ accuracy }) => accuracy)) - TOLERANCE;
    return {
      candidates: screened.flatMap((candidate) => (candidate === best ? modes : candidate)),
      chosen: modes
        .filter(({ accuracy }) => accuracy >= least)
        .reduce((a, b) => (b.rowsScanned < a.rowsScanned ? b : a)),
      folds: this.study.folds.length,
      foldBy: this.folding.foldBy,
      sample: this.folding.sample,
      argmaxAccuracy: this.argmaxAccuracy(),
    };
  }

  private *round(searches: Search[]): Generator<Trial[], Candidate[], TrialResult[]> {
    const { folds, spreads, mixes } = this.study;
    const results = yield searches.flatMap((search) => folds.map((_, fold) => ({ ...search, fold })));
    return searches.map(({ ks, ...search }, i) => {
      const own = results.slice(i * folds.length, (i + 1) * folds.length);
      const { accuracies, best: at } = poolFolds(
        this.folding,
        own.map(({ right }) => right),
      );
      return {
        ...search,
        k: ks[Math.floor(at / mixes.length) % ks.length],
        spread: spreads[Math.floor(at / mixes.length / ks.length)],
        mix: mixes[at % mixes.length],
        accuracy: accuracies[at],
        rowsScanned: own.reduce((sum, { scanned }) => sum + scanned, 0) / this.folding.sample,
      };
    });
  }

  private argmaxAccuracy(): number | null {
    const { rows, codes, columns } = this.study;
    if (!columns) return null;
    let right = 0;
    for (const { start, end } of this.study.folds.flatMap(({ tested }) => tested))
      for (let row = start; row < end; row++) right += Number(argmax(rows, row) === columns[codes[row]]);
    return right / this.folding.sample;
  }

  fitOptions({ metric, context, mode, k, spread, mix }: Candidate): FitOptions {
    return { ...this.study.build, metric, context, mode, k, spread, mix };
  }
}

/** Tries metrics, contexts and votes, takes the fastest mode within 0.3 points of the best, and fits with those. */
export function tune<L extends Label = number>(
  exemplars: Rows,
  labels: LabelList<L>,
  options: TuneOptions = {},
): Tuning<L> {
  const rows = toPosteriorgram(exemplars, checkOptions(options, TUNE_OPTIONS));
  const tuner = new Tuner(rows, labels, options);
  const validator = new Validator(tuner.study);
  const advance = counter(tuner.trialCount, options.onProgress);
  const rounds = tuner.rounds();
  let round = rounds.next();
  try {
    while (!round.done) {
      const results = round.value.map((trial) => {
        const result = validator.run(trial);
        advance(1);
        return result;
      });
      round = rounds.next(results);
    }
  } finally {
    validator.free();
  }
  return {
    ...round.value,
    classifier: KnnClassifier.fit(rows, labels, tuner.fitOptions(round.value.chosen)),
  };
}
