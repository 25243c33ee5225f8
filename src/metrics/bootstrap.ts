// Confidence intervals and the paired test by bootstrap resampling of lines (Koehn 2004).

import { type OptionTypes, checkChoice, checkInteger, checkOptions, pickOptions } from '../core/options.js';
import { textModule } from '../wasm/text.js';
import { BLEU_OPTIONS, type BleuOptions, bleuStatistics } from './bleu.js';
import { CHRF_OPTIONS, chrfStatistics } from './chrf.js';
import { type ScoreInput, type Statistics, sumRows } from './statistics.js';
import { TER_OPTIONS, type TerOptions, terStatistics } from './ter.js';
import { CER_OPTIONS, WER_OPTIONS, type WerOptions, errorStatistics } from './wer.js';

export const METRICS = ['wer', 'cer', 'bleu', 'ter', 'chrf'] as const;
export type Metric = (typeof METRICS)[number];

export interface BootstrapInput
  extends ScoreInput, BleuOptions, TerOptions, Pick<WerOptions, 'normalize' | 'unit'> {
  metric: Metric;
  /** Another system's lines, to test the hypothesis against. */
  baseline?: readonly string[];
  /** Default 1,000. */
  samples?: number;
  /** Default 12,345. */
  seed?: number;
}

/** In the metric's own units. */
export interface Interval {
  score: number;
  mean: number;
  /** The middle 95% of the resampled scores. */
  low: number;
  high: number;
}

export interface BootstrapResult extends Interval {
  baseline?: Interval;
  /** How often chance alone would give a difference as large. */
  pValue?: number;
}

export const METRIC_OPTIONS = {
  wer: WER_OPTIONS,
  cer: CER_OPTIONS,
  bleu: BLEU_OPTIONS,
  ter: TER_OPTIONS,
  chrf: CHRF_OPTIONS,
};

/** The bootstrap's own options, and those of the metric that bear on its score. */
export function bootstrapOptions(metric: Metric): OptionTypes<BootstrapInput> {
  const scoring = Object.entries(METRIC_OPTIONS[checkChoice('metric', metric, METRICS)]).filter(
    ([name]) => name !== 'confusions' && name !== 'alignments',
  );
  const own = Object.entries({
    metric: 'string',
    baseline: ['string', 'object'],
    samples: 'number',
    seed: 'number',
  });
  return Object.fromEntries([...own, ...scoring]) as OptionTypes<BootstrapInput>;
}

function statisticsOf(input: BootstrapInput): Statistics {
  const { metric } = input;
  const scoring = pickOptions<ScoreInput>(input, METRIC_OPTIONS[metric]);
  if (metric === 'cer') return errorStatistics({ ...scoring, unit: 'char' });
  return { wer: errorStatistics, bleu: bleuStatistics, ter: terStatistics, chrf: chrfStatistics }[metric](
    scoring,
  );
}

function resample({ rows, width, score }: Statistics, samples: number, seed: number): Float64Array {
  return textModule().borrow((workspace) => {
    const [source, sums] = [workspace.put(rows), workspace.allocate(8 * width)];
    return new Float64Array(samples).map((_, sample) => {
      workspace.kernels.resample(source, rows.length / width, width, seed, sample, sums);
      return score(new Float64Array(workspace.memory.buffer, sums, width));
    });
  });
}

function meanOf(values: Float64Array): number {
  return values.reduce((a, b) => a + b) / values.length;
}

export function bootstrap(input: BootstrapInput): BootstrapResult {
  checkOptions(input, bootstrapOptions(input?.metric));
  const samples = checkInteger('samples', input.samples ?? 1000, 1, 1_000_000);
  const seed = checkInteger('seed', input.seed ?? 12_345, 0, 2 ** 31 - 1);
  // One seed draws the same lines for both systems, which is what pairs them.
  const measure = (statistics: Statistics): [Interval, Float64Array] => {
    const scores = resample(statistics, samples, seed);
    const [sorted, tail] = [scores.toSorted(), Math.floor(samples / 40)];
    return [
      {
        score: statistics.score(sumRows(statistics)),
        mean: meanOf(scores),
        low: sorted[tail],
        high: sorted[samples - 1 - tail],
      },
      scores,
    ];
  };
  const [own, scores] = measure(statisticsOf(input));
  if (!input.baseline) return own;
  const [baseline, others] = measure(statisticsOf({ ...input, hypothesis: input.baseline }));
  // Centred on zero, the resampled differences stand for those of two equally good systems.
  const differences = scores.map((score, i) => score - others[i]);
  const centre = meanOf(differences);
  const asLarge = differences.filter(
    (difference) => Math.abs(difference - centre) >= Math.abs(own.score - baseline.score),
  ).length;
  return { ...own, baseline, pValue: (asLarge + 1) / (samples + 1) };
}
