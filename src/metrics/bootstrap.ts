// One system's confidence interval, and its paired test against a baseline.

import { type OptionTypes, checkChoice, checkOptions, pickOptions } from '../core/options.js';
import { BLEU_OPTIONS, type BleuOptions, bleuStatistics } from './bleu.js';
import { CHRF_OPTIONS, type ChrfOptions, chrfStatistics } from './chrf.js';
import { type Interval, type ResampleOptions, type Resampling, resampleSystems } from './resample.js';
import type { ScoreInput, Statistics } from './statistics.js';
import { TER_OPTIONS, type TerOptions, terStatistics } from './ter.js';
import { CER_OPTIONS, WER_OPTIONS, type WerOptions, errorStatistics } from './wer.js';

export const METRICS = ['wer', 'cer', 'bleu', 'ter', 'chrf'] as const;
export type Metric = (typeof METRICS)[number];

export interface BootstrapInput
  extends ScoreInput, BleuOptions, TerOptions, ChrfOptions, Pick<WerOptions, 'normalize'>, ResampleOptions {
  metric: Metric;
  /** Another system's lines, to test the hypothesis against. */
  baseline?: readonly string[];
}

export type { Interval };

export interface BootstrapResult extends Interval, Resampling {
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
    recordings: 'object',
    samples: 'number',
    seed: 'number',
  });
  return Object.fromEntries([...own, ...scoring]) as OptionTypes<BootstrapInput>;
}

/** Each line's counts under a metric. Options that it does not take are ignored. */
export function statisticsOf(input: BootstrapInput): Statistics {
  const { metric } = input;
  const scoring = pickOptions<ScoreInput>(input, METRIC_OPTIONS[metric]);
  if (metric === 'cer') return errorStatistics({ ...scoring, unit: 'char' });
  return { wer: errorStatistics, bleu: bleuStatistics, ter: terStatistics, chrf: chrfStatistics }[metric](
    scoring,
  );
}

export function bootstrap(input: BootstrapInput): BootstrapResult {
  checkOptions(input, bootstrapOptions(input?.metric));
  const systems = [input.hypothesis, ...(input.baseline ? [input.baseline] : [])];
  const { intervals, pValues, ...resampling } = resampleSystems(
    systems.map((hypothesis) => statisticsOf({ ...input, hypothesis })),
    input,
  );
  const [own, baseline] = intervals;
  return { ...own, ...resampling, ...(baseline && { baseline, pValue: pValues[0][1] }) };
}
