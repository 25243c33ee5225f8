// Chooses a classifier's settings by cross-validation on its exemplars (Asaei et al., section 3.3).

import { EarshotError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import type { Label, Progress, RowRange } from '../../core/types.js';
import { type FitOptions, KnnClassifier, requireColumns } from '../classifier.js';
import { type Context, requireUtterances, toOffsets } from '../../frames/context.js';
import { STRETCH } from '../../search/context/searcher.js';
import { argmax } from '../evaluation.js';
import { type LabelList, columnsOfClasses, encodeLabels } from '../labels.js';
import { type Rows, checkUtterances, rowCount, toMatrix } from '../../frames/matrix.js';
import { MAX_K } from '../../search/neighbours.js';
import { counter } from '../../core/progress.js';
import { INPUTS, METRICS, type SearchMetric, checkRows } from '../../frames/row-buffer.js';
import type { Mode } from '../../search/searcher.js';
import { checkMix } from '../vote-settings.js';
import { MAX_SPREAD } from '../vote.js';
import { type FoldOptions, type FoldUnit, lengthOf, makeFolds, sampleRanges } from './folds.js';
import { type Study, type Tally, type Trial, Validator } from './validator.js';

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

export interface TuneOptions extends FoldOptions, Pick<FitOptions, 'bits' | 'minBucketSize' | 'input'> {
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
    throw new EarshotError(`${name} must list at least one value`);
  return [...new Map(values.map(check).map((value) => [String(value), value])).values()];
}

function rising(values: number[]): number[] {
  return values.toSorted((a, b) => a - b);
}

function inPieces(ranges: readonly RowRange[], most: number): RowRange[] {
  return ranges.flatMap(({ start, end }) =>
    Array.from({ length: Math.ceil((end - start) / most) }, (_, i) => ({
      start: start + i * most,
      end: Math.min(end, start + (i + 1) * most),
    })),
  );
}

/** Decides which trials to run, and reads their tallies. Whoever drives it runs them, on any number of threads. */
export class Tuner {
  readonly study: Study;
  private readonly searches: Search[];
  private readonly foldBy: FoldUnit;
  private readonly asked: RowRange[];

  constructor(exemplars: Rows, labels: LabelList, options: TuneOptions) {
    const { bits, minBucketSize, input = 'probabilities' } = options;
    const rows = { ...toMatrix(exemplars), input: checkChoice('input', input, INPUTS) };
    const { utterances } = rows;
    const size = rowCount(rows);
    const { classes, codes } = encodeLabels(labels, size);
    const columns = columnsOfClasses(classes, rows.dim, rows.columns);
    const usual = CONTEXTS.map((ahead) => ahead.flatMap((offset) => [-offset, offset]));
    const contexts = listOf('contexts', options.contexts ?? (utterances ? usual : [0]), toOffsets);
    const metrics = listOf('metrics', options.metrics ?? METRICS, (metric) =>
      checkChoice('metric', metric, METRICS),
    );
    const ks = options.ks && rising(listOf('ks', options.ks, (k) => checkInteger('k', k, 1, MAX_K)));
    const spreads = listOf('spreads', options.spreads ?? (utterances ? SPREADS : [0]), (spread) =>
      checkInteger('spread', spread, 0, MAX_SPREAD),
    );
    const mixes = listOf('mixes', options.mixes ?? (columns ? MIXES : [0]), checkMix);
    if (mixes.some((mix) => mix > 0)) requireColumns(classes, rows.dim, rows.columns);
    if (utterances) checkUtterances(utterances, size);
    else if (spreads.some(Boolean) || contexts.some(({ length }) => length > 1)) requireUtterances(rows);

    checkRows(rows);
    const { foldBy, ranges } = makeFolds(utterances ?? [], size, options);
    const share = checkInteger('sample', options.sample ?? SAMPLE, 1, Number.MAX_SAFE_INTEGER) / size;
    const piece = utterances && foldBy !== 'block' ? STRETCH : STRETCH / 8;
    const folds = ranges.map((held) => ({ held, asked: sampleRanges(inPieces(held, piece), share) }));
    const build = { bits, minBucketSize, input };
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
    this.foldBy = foldBy;
    this.asked = folds.flatMap((fold) => fold.asked);
    this.searches = contexts.flatMap((context) =>
      metrics.map((metric): Search =>
        context.length > 1
          ? { metric, context, mode: 'tracking', ks: ks ?? STACKED_KS }
          : { metric, context, mode: 'exact', ks: ks ?? SINGLE_KS },
      ),
    );
  }

  /** The number of trials in all rounds. */
  get trialCount(): number {
    return (this.searches.length + 2) * this.study.folds.length;
  }

  /** Yields each round's trials, and takes their tallies. */
  *rounds(): Generator<Trial[], TuningReport, Tally[]> {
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
      foldBy: this.foldBy,
      sample: lengthOf(this.asked),
      argmaxAccuracy: this.argmaxAccuracy(),
    };
  }

  private *round(searches: Search[]): Generator<Trial[], Candidate[], Tally[]> {
    const { folds, spreads, mixes } = this.study;
    const tallies = yield searches.flatMap((search) => folds.map((_, fold) => ({ ...search, fold })));
    const sample = lengthOf(this.asked);
    return searches.map(({ ks, ...search }, i) => {
      const own = tallies.slice(i * folds.length, (i + 1) * folds.length);
      const right = own[0].right.map((_, at) => own.reduce((sum, tally) => sum + tally.right[at], 0));
      const at = right.indexOf(right.reduce((a, b) => Math.max(a, b)));
      return {
        ...search,
        k: ks[Math.floor(at / mixes.length) % ks.length],
        spread: spreads[Math.floor(at / mixes.length / ks.length)],
        mix: mixes[at % mixes.length],
        accuracy: right[at] / sample,
        rowsScanned: own.reduce((sum, tally) => sum + tally.scanned, 0) / sample,
      };
    });
  }

  private argmaxAccuracy(): number | null {
    const { rows, codes, columns } = this.study;
    if (!columns) return null;
    let right = 0;
    for (const { start, end } of this.asked)
      for (let row = start; row < end; row++) right += Number(argmax(rows, row) === columns[codes[row]]);
    return right / lengthOf(this.asked);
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
  const tuner = new Tuner(exemplars, labels, options);
  const validator = new Validator(tuner.study);
  const advance = counter(tuner.trialCount, options.onProgress);
  const rounds = tuner.rounds();
  let round = rounds.next();
  try {
    while (!round.done) {
      const tallies = round.value.map((trial) => {
        const tally = validator.run(trial);
        advance(1);
        return tally;
      });
      round = rounds.next(tallies);
    }
  } finally {
    validator.free();
  }
  return {
    ...round.value,
    classifier: KnnClassifier.fit(tuner.study.rows, labels, tuner.fitOptions(round.value.chosen)),
  };
}
