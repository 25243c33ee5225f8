import type { ScoreInput } from '../metrics/statistics.js';
import { pickOptions } from '../core/options.js';
import { type Command, InvalidArgumentError } from 'commander';
import { EarshotError, formatCount, within } from '../core/errors.js';
import { inPieces } from '../formats/results/tables.js';
import { type BleuScore, SMOOTHINGS, bleu } from '../metrics/bleu.js';
import {
  type BootstrapInput,
  type BootstrapResult,
  METRICS,
  METRIC_OPTIONS,
  type Metric,
  bootstrap,
  bootstrapOptions,
} from '../metrics/bootstrap.js';
import { type ChrfScore, chrf } from '../metrics/chrf.js';
import { type TerScore, ter } from '../metrics/ter.js';
import { TOKENIZERS } from '../metrics/tokenizers.js';
import { type CerScore, type ErrorCounts, type WerScore, cer, wer } from '../metrics/wer.js';
import { checkOutputs } from '../node/output.js';
import { deliver } from '../node/results.js';
import { isUnspacedLanguage } from '../node/transcripts.js';
import { lacksSpaces } from '../text/words.js';
import { alignmentText } from './alignment-text.js';
import { choiceOption, examples, integerOption, jsonOption } from './options.js';
import { formatTable, percent, print, printJson } from './print.js';
import {
  type TranscriptOptions,
  addTranscriptOptions,
  loadAndResegment,
  loadReferences,
  loadSegmented,
} from './transcript-files.js';

interface Options
  extends
    TranscriptOptions,
    Pick<BootstrapInput, 'lowercase' | 'tokenize' | 'smooth' | 'normalize' | 'samples' | 'seed'> {
  metrics?: Metric[];
  resegment?: boolean;
  terCaseSensitive?: boolean;
  terNormalized?: boolean;
  terNoPunct?: boolean;
  terAsianSupport?: boolean;
  confusions?: number;
  alignment?: string;
  confidence?: boolean;
  baseline?: string[];
  json?: boolean;
}

type Score = (WerScore | CerScore | BleuScore | TerScore | ChrfScore) & { bootstrap?: BootstrapResult };

const NAMES: Record<Metric, string> = { wer: 'WER', cer: 'CER', bleu: 'BLEU', ter: 'TER', chrf: 'chrF2' };

function parseMetrics(text: string, previous: Metric[] = []): Metric[] {
  const metrics = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean) as Metric[];
  if (metrics.length > 0 && metrics.every((metric) => METRICS.includes(metric)))
    return [...new Set([...previous, ...metrics])];
  throw new InvalidArgumentError(`Choose among ${METRICS.join(', ')}.`);
}

function describe(score: Score): string {
  if ('errors' in score) {
    const length =
      'wer' in score
        ? `${formatCount(score.referenceWords)} words`
        : `${formatCount(score.referenceCharacters)} characters`;
    const [errors, substitutions, deletions, insertions] = [
      score.errors,
      score.substitutions,
      score.deletions,
      score.insertions,
    ].map(formatCount);
    return `${errors} errors in ${length}: ${substitutions} substituted, ${deletions} deleted, ${insertions} inserted`;
  }
  if (!('precisions' in score)) return score.signature;
  return `${score.precisions.map((precision) => precision.toFixed(1)).join('/')}, BP ${score.brevityPenalty.toFixed(3)}  ${score.signature}`;
}

function scoreRow(metric: Metric, score: Score): string[] {
  const format = 'errors' in score ? percent : (value: number): string => value.toFixed(2);
  const { low, high, baseline, pValue } = score.bootstrap ?? {};
  return [
    NAMES[metric],
    format('wer' in score ? score.wer : 'cer' in score ? score.cer : score.score),
    ...(low === undefined ? [] : [`95%: ${format(low)} to ${format(high!)}`]),
    ...(baseline ? [`baseline ${format(baseline.score)}`, `p = ${pValue!.toFixed(4)}`] : []),
    describe(score),
  ];
}

function confusionText({ confusions }: ErrorCounts): string {
  const rows = confusions!.map(({ count, type, reference = '', hypothesis = '' }) => [
    type,
    reference,
    hypothesis,
    formatCount(count),
  ]);
  return formatTable([['Error', 'Reference', 'Hypothesis', 'Count'], ...rows], 3);
}

async function run(options: Options): Promise<void> {
  checkOutputs([options.alignment]);
  if (options.docidFile && !options.resegment)
    throw new EarshotError('-d says how to cut unsegmented output; add --resegment');
  const reference = loadReferences(options);
  if (reference.pieces.length === 0)
    throw new EarshotError(
      `${reference.name}: it has no lines to score against; check that the step that wrote it succeeded`,
    );
  const load = (paths: string[]): string[] =>
    options.resegment
      ? loadAndResegment(reference, paths, options).segments
      : loadSegmented(reference, paths, options);
  const [hypothesis, baseline] = [load(options.hypFile), options.baseline && load(options.baseline)];

  // sacreBLEU would take each phrase of such text as one word. The signature shows what was done instead.
  const unspaced =
    options.unit !== 'word' && (isUnspacedLanguage(options.language) || lacksSpaces(reference.texts[0]));
  const chinese =
    /^(zh|cmn|yue)/i.test(options.language ?? '') ||
    !reference.texts[0].some((line) => /[\u0e00-\u17ff\u3040-\u30ff]/.test(line));
  const input = {
    ...options,
    reference: reference.texts,
    hypothesis,
    baseline,
    unit: options.unit === 'word' ? options.unit : undefined,
    tokenize: options.tokenize ?? (unspaced ? (chinese ? 'zh' : 'char') : undefined),
    caseSensitive: options.terCaseSensitive,
    normalized: options.terNormalized || unspaced,
    noPunct: options.terNoPunct,
    asianSupport: options.terAsianSupport || unspaced,
  };
  const rate = unspaced || options.unit === 'char' ? 'cer' : 'wer';
  const metrics = options.metrics ?? [rate, 'bleu', 'ter'];
  if (rate === 'cer' && metrics.includes('wer')) {
    throw new EarshotError(
      'this text is taken by character; use -m cer, or --unit word to count what lies between spaces',
    );
  }
  const detailed = metrics.find((metric) => metric === 'wer' || metric === 'cer');
  if (!detailed && (options.alignment || options.confusions))
    throw new EarshotError(`alignments and confusions come from the error rate; add ${rate} to -m`);

  const scores = metrics.map((metric): Score => {
    const details =
      metric === detailed
        ? { confusions: options.confusions, alignments: Boolean(options.alignment) }
        : { confusions: 0 };
    // --lowercase is for BLEU and chrF only.
    const own = { ...input, ...details, metric, lowercase: metric === 'ter' ? undefined : input.lowercase };
    const score = within(reference.name, () =>
      ({ wer, cer, bleu, ter, chrf })[metric](pickOptions<ScoreInput>(own, METRIC_OPTIONS[metric])),
    );
    return options.confidence || baseline
      ? { ...score, bootstrap: bootstrap(pickOptions(own, bootstrapOptions(metric))) }
      : score;
  });
  const counts = detailed && (scores[metrics.indexOf(detailed)] as ErrorCounts);
  if (options.alignment)
    await deliver([
      [
        options.alignment,
        inPieces(
          alignmentText(
            counts!.alignments!,
            reference.pieces.map(({ id }) => id),
          ),
        ),
      ],
    ]);
  if (options.json)
    return printJson(
      Object.fromEntries(metrics.map((metric, i) => [metric, { ...scores[i], alignments: undefined }])),
    );
  print(
    formatTable(
      scores.map((score, i) => scoreRow(metrics[i], score)),
      Infinity,
    ),
  );
  if (counts?.confusions?.length) print(`\n${confusionText(counts)}`);
}

export function define(program: Command): void {
  addTranscriptOptions(
    program.command('score').description('score a hypothesis by WER, CER, BLEU, TER or chrF'),
  )
    .option('-m, --metrics <names...>', `any of ${METRICS.join(', ')}; wer,bleu,ter by default`, parseMetrics)
    .option('--resegment', 'first cut unsegmented output into the lines of the reference')
    .option('--normalize', 'WER, CER: lower-case, and strip .,?!;: from the ends of words')
    .addOption(integerOption('--confusions [n]', 'WER, CER: list the commonest errors', 1).preset('20'))
    .option('--alignment <file>', 'WER, CER: write a readable alignment; - for standard output')
    .option('--lowercase', 'BLEU, chrF: ignore case')
    .addOption(
      choiceOption(
        '--tokenize <name>',
        'BLEU: 13a by default, or zh or char for text without spaces',
        TOKENIZERS,
      ),
    )
    .addOption(choiceOption('--smooth <method>', 'BLEU: exp by default', SMOOTHINGS))
    .option('--ter-case-sensitive', 'TER: heed case')
    .option('--ter-normalized', 'TER: split off punctuation')
    .option('--ter-no-punct', 'TER: remove punctuation')
    .option('--ter-asian-support', 'TER: extend both to Chinese and Japanese')
    .option('--confidence', 'add 95% confidence intervals')
    .option('--baseline <files...>', 'test against another system by paired bootstrap')
    .addOption(integerOption('--samples <n>', 'bootstrap samples; 1,000 by default', 1, 1_000_000))
    .addOption(integerOption('--seed <n>', "the bootstrap's seed", 0))
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot score -r ref.txt -t hyp.txt -m wer --normalize --confusions --alignment errors.txt',
        'earshot score -r ref.0.txt -r ref.1.txt -t new.txt --baseline old.txt -m bleu,chrf',
        'earshot score -r ref.txt -t talk.srt --resegment',
      ),
    )
    .action(run);
}
