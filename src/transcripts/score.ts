// Scores a hypothesis against its references: pairs them, chooses the unit and the metrics, and says what it chose.

import { EarshotError, within } from '../core/errors.js';
import {
  type OptionTypes,
  checkChoice,
  checkOptions,
  invalidOption,
  option,
  pickOptions,
} from '../core/options.js';
import { type BleuOptions, type BleuScore, bleu } from '../metrics/bleu.js';
import {
  type BootstrapResult,
  METRICS,
  METRIC_OPTIONS,
  type Metric,
  statisticsOf,
} from '../metrics/bootstrap.js';
import { type ChrfScore, chrf } from '../metrics/chrf.js';
import { type KeywordScore, keywords } from '../metrics/keywords.js';
import { type PunctuationScore, punctuation } from '../metrics/punctuation.js';
import { type ResampleOptions, resampleSystems } from '../metrics/resample.js';
import type { ScoreInput } from '../metrics/statistics.js';
import { type TerScore, ter, whyNotTer } from '../metrics/ter.js';
import { type CerScore, type ErrorRateOptions, type WerScore, cer, wer } from '../metrics/wer.js';
import { NORMALIZER_TYPES, normalizerName } from '../text/normalize.js';
import { UNITS, type Unit, chooseUnit } from '../text/words.js';
import {
  PAIRING_OPTIONS,
  type Paired,
  type PairedLine,
  type PairingOptions,
  joinRecordings,
  pairTranscripts,
} from './pairing.js';
import { type ReferenceInput, cutUnit, referenceList } from './resegment.js';
import { splitAlignments } from './split-alignments.js';
import type { TranscriptInput } from './transcript.js';

export const SCORE_METRICS = [...METRICS, 'punctuation'] as const;
export type ScoreMetric = (typeof SCORE_METRICS)[number];

export interface ScoreOptions
  extends
    Omit<PairingOptions, 'whole'>,
    ErrorRateOptions,
    Pick<BleuOptions, 'lowercase' | 'tokenize' | 'smooth' | 'language'>,
    Omit<ResampleOptions, 'recordings'> {
  /** Default: WER, or CER for text without spaces, then BLEU and TER. */
  metrics?: readonly ScoreMetric[];
  /** Words and phrases whose recall and precision are wanted. */
  keywords?: readonly string[];
  chrfWordOrder?: number;
  terCaseSensitive?: boolean;
  terNormalized?: boolean;
  terNoPunct?: boolean;
  terAsianSupport?: boolean;
  /** Adds 95% confidence intervals. */
  confidence?: boolean;
}

export interface ScoreTranscriptsInput extends ScoreOptions {
  reference: ReferenceInput;
  hypothesis: TranscriptInput;
  /** Another system, to test the hypothesis against. */
  baseline?: TranscriptInput;
}

export const SCORING_OPTIONS: OptionTypes<ScoreOptions> = {
  resegment: ['boolean', 'string'],
  documents: 'object',
  refSeparator: 'string',
  unit: 'string',
  onProgress: 'function',
  metrics: 'object',
  language: 'string',
  normalize: NORMALIZER_TYPES,
  confusions: 'number',
  alignments: 'boolean',
  keywords: 'object',
  lowercase: 'boolean',
  tokenize: 'string',
  smooth: 'string',
  chrfWordOrder: 'number',
  terCaseSensitive: 'boolean',
  terNormalized: 'boolean',
  terNoPunct: 'boolean',
  terAsianSupport: 'boolean',
  confidence: 'boolean',
  samples: 'number',
  seed: 'number',
};

const TEXT = ['string', 'object'] as const;

/** The metrics that each option bears on. */
const USED_BY: Partial<Record<keyof ScoreTranscriptsInput, readonly ScoreMetric[]>> = {
  normalize: ['wer', 'cer'],
  confusions: ['wer', 'cer'],
  alignments: ['wer', 'cer'],
  lowercase: ['bleu', 'chrf'],
  tokenize: ['bleu'],
  smooth: ['bleu'],
  chrfWordOrder: ['chrf'],
  terCaseSensitive: ['ter'],
  terNormalized: ['ter'],
  terNoPunct: ['ter'],
  terAsianSupport: ['ter'],
  confidence: METRICS,
  baseline: METRICS,
};

type Resampled<Score> = Score & { bootstrap?: BootstrapResult };

/** The scores come first, in the order asked for. */
export interface Scores {
  wer?: Resampled<WerScore>;
  cer?: Resampled<CerScore>;
  bleu?: Resampled<BleuScore>;
  ter?: Resampled<TerScore>;
  chrf?: Resampled<ChrfScore>;
  punctuation?: PunctuationScore;
  keywords?: KeywordScore;
  /** What each input was read as, and how the hypothesis was paired with the reference, in words. */
  read: Paired['read'] & { baseline?: string };
  how: string;
  /** Of the error rate. */
  unit: Unit;
  normalizer: ReturnType<typeof normalizerName>;
  /** What a reader of these figures should know. */
  warnings: string[];
  /** With `alignments`: where each comes from. */
  lines?: PairedLine[];
}

function refuseUnused(input: ScoreTranscriptsInput, metrics: readonly ScoreMetric[]): void {
  const given = (name: keyof ScoreTranscriptsInput): boolean => (input[name] ?? false) !== false;
  for (const [name, users] of Object.entries(USED_BY) as [keyof ScoreTranscriptsInput, ScoreMetric[]][]) {
    if (!given(name) || users.some((metric) => metrics.includes(metric))) continue;
    if (name === 'normalize' && input.keywords) continue;
    const instead =
      name === 'lowercase' && metrics.some((metric) => USED_BY.normalize!.includes(metric))
        ? `use ${option('normalize')}`
        : 'leave it out';
    throw invalidOption(
      `${option(name)} has no effect on ${metrics.join(', ')}; add ${users.join(' or ')} to ${option('metrics')}, or ${instead}`,
    );
  }
  if (given('confidence') || given('baseline')) return;
  const idle = (['samples', 'seed'] as const).find(given);
  if (idle)
    throw invalidOption(
      `${option(idle)} has no effect without ${option('confidence')} or ${option('baseline')}; leave it out`,
    );
}

/** The hypothesis and the baseline on the same lines. If one had to be cut, so is the other. */
function pairSystems(input: ScoreTranscriptsInput): Paired[] {
  const needsLines = input.alignments || input.confidence || input.baseline || input.unit === 'char';
  const whole = !needsLines && input.metrics?.every((metric) => !['bleu', 'ter', 'chrf'].includes(metric));
  const options = { ...pickOptions<PairingOptions>(input, PAIRING_OPTIONS), unit: cutUnit(input), whole };
  const references = referenceList(input.reference);
  const systems = [
    input.hypothesis,
    ...((input.baseline ?? undefined) === undefined ? [] : [input.baseline!]),
  ];
  const first = systems.map((system) => pairTranscripts(references, system, options));
  const paired = first.map((own, i) =>
    !own.cut && first.some(({ cut }) => cut)
      ? pairTranscripts(references, systems[i], { ...options, resegment: true })
      : own,
  );
  if (paired[0].lines.length === 0)
    throw new EarshotError(
      `${paired[0].read.reference}: it has no lines to score against; check that the step that wrote it succeeded`,
    );
  if (paired.some(({ read }) => read.reference !== paired[0].read.reference))
    throw new EarshotError(
      `the reference has utterance ids by one system's lines, and none by the other's; set ${option('refFormat')}`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  return paired;
}

function metricInput(metric: Metric, paired: Paired, options: ScoreOptions, rateUnit: Unit): ScoreInput {
  const all = {
    ...options,
    reference: paired.references,
    hypothesis: paired.hypothesis,
    // The error rate refuses text without spaces unless it is told the unit.
    unit: metric === 'wer' && rateUnit === 'word' ? rateUnit : options.unit,
    lowercase: metric === 'ter' ? undefined : options.lowercase,
    wordOrder: options.chrfWordOrder,
    caseSensitive: options.terCaseSensitive,
    normalized: options.terNormalized,
    noPunct: options.terNoPunct,
    asianSupport: options.terAsianSupport,
  };
  return pickOptions<ScoreInput>(all, METRIC_OPTIONS[metric]);
}

function resample(metric: Metric, systems: Paired[], options: ScoreOptions, unit: Unit): BootstrapResult {
  const { lines } = systems[0];
  const { intervals, pValues, ...resampling } = resampleSystems(
    systems.map((system) => statisticsOf({ ...metricInput(metric, system, options, unit), metric })),
    {
      samples: options.samples,
      seed: options.seed,
      recordings: lines.map(({ recording }) => recording ?? ''),
    },
  );
  const [own, baseline] = intervals;
  return { ...own, ...resampling, ...(baseline && { baseline, pValue: pValues[0][1] }) };
}

function chooseMetrics(
  { metrics }: ScoreOptions,
  paired: Paired,
  unit: Unit,
  warnings: string[],
): ScoreMetric[] {
  const reason = (!metrics || metrics.includes('ter')) && whyNotTer(paired.references);
  if (reason) warnings.push(metrics ? `TER misleads here: ${reason}` : `TER is left out: ${reason}`);
  if (metrics) return [...new Set(metrics)];
  return [unit === 'char' ? 'cer' : 'wer', 'bleu', ...(reason ? [] : (['ter'] as const))];
}

/** docs/scoring.md says what it chooses by default. */
export function score(input: ScoreTranscriptsInput): Scores {
  checkOptions(input, { ...SCORING_OPTIONS, reference: TEXT, hypothesis: TEXT, baseline: TEXT });
  if (input.metrics && (!Array.isArray(input.metrics) || input.metrics.length === 0))
    throw invalidOption(`${option('metrics')} must be an array of some of ${SCORE_METRICS.join(', ')}`);
  for (const metric of input.metrics ?? []) checkChoice('a metric', metric, SCORE_METRICS);
  const normalizer = normalizerName(input.normalize);
  const systems = pairSystems(input);
  const [paired] = systems;
  const warnings = systems.flatMap((system) => system.warnings);
  const unspaced = chooseUnit(paired.references[0], input.language) === 'mixed';
  const unit = checkChoice('unit', input.unit ?? (unspaced ? 'char' : 'word'), UNITS);
  const metrics = chooseMetrics(input, paired, unit, warnings);
  refuseUnused(input, metrics);
  if (input.unit === 'char' && metrics.includes('wer'))
    throw invalidOption(`${option('unit', 'char')} counts characters; use ${option('metrics', 'cer')}`);

  // A cut by character may fall inside a word, where joining the lines would add a space.
  const wholes = paired.cut?.unit === 'char' ? systems : systems.map(joinRecordings);
  const several = new Set(paired.lines.map(({ recording }) => recording)).size > 1;
  const detailed = metrics.find((metric) => metric === 'wer' || metric === 'cer');
  const textsOf = ({ references, hypothesis }: Paired): ScoreInput => ({ reference: references, hypothesis });
  const measure = (metric: Metric, system: Paired, options: ScoreOptions): Scores[Metric] & object =>
    within(paired.read.reference, () =>
      ({ wer, cer, bleu, ter, chrf })[metric](metricInput(metric, system, options, unit)),
    );
  const plain = { ...input, confusions: undefined, alignments: undefined };

  const scores = metrics.map((metric): [string, object] => {
    if (metric === 'punctuation') return [metric, punctuation(textsOf(wholes[0]))];
    const own = metric === 'wer' || metric === 'cer' ? wholes : systems;
    const result = measure(metric, own[0], metric === detailed ? input : plain);
    if (!input.confidence && systems.length === 1) return [metric, result];
    // One recording in one piece leaves nothing to draw from, so there its lines are drawn.
    const bootstrap = resample(metric, several ? own : systems, plain, unit);
    if (!several && own[0] !== paired) {
      const rateOf = (counts: object): number => (counts as Record<Metric, number>)[metric];
      bootstrap.score = rateOf(result);
      if (bootstrap.baseline) bootstrap.baseline.score = rateOf(measure(metric, own[1], plain));
    }
    return [metric, { ...result, bootstrap }];
  });
  if (input.keywords) {
    const options = { keywords: input.keywords, normalize: input.normalize };
    scores.push(['keywords', keywords({ ...textsOf(wholes[0]), ...options })]);
  }

  const result: Scores = {
    ...Object.fromEntries(scores),
    read: { ...paired.read, ...(systems[1] && { baseline: systems[1].read.hypothesis }) },
    how: paired.how,
    unit: detailed === 'cer' ? 'char' : unit,
    normalizer,
    warnings,
    ...(input.alignments && { lines: paired.lines }),
  };
  const counts = detailed && result[detailed];
  if (counts?.alignments && wholes[0] !== paired) {
    const byLine = measure(detailed!, paired, { ...plain, alignments: true }) as WerScore;
    counts.alignments = splitAlignments(counts.alignments, byLine.alignments!, paired);
  }
  if (paired.stretches && counts?.errors && normalizer === 'none')
    warnings.push(
      `case and punctuation count here, though not in the rate of resegment; ${option('normalize')} drops them`,
    );
  return result;
}
