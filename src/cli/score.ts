import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatCount } from '../core/errors.js';
import { SMOOTHINGS } from '../metrics/bleu.js';
import { METRICS, type Metric } from '../metrics/bootstrap.js';
import type { F1Score } from '../metrics/f1.js';
import { TOKENIZERS } from '../metrics/tokenizers.js';
import type { ErrorCounts } from '../metrics/wer.js';
import { type ScoreJobOptions, score as scoreFiles } from '../node/jobs/score.js';
import { NORMALIZERS } from '../text/normalize.js';
import { SCORE_METRICS, type ScoreMetric, type Scores } from '../transcripts/score.js';
import { choiceOption, examples, integerOption, jsonOption } from './options.js';
import { formatTable, percent, print, printJson } from './print.js';
import { stageProgress } from './progress.js';
import { addTranscriptOptions, describeReading } from './transcript-files.js';

type Score = NonNullable<Scores[Metric]>;

const NAMES: Record<Metric, string> = { wer: 'WER', cer: 'CER', bleu: 'BLEU', ter: 'TER', chrf: 'chrF2' };
const MARK_NAMES = {
  comma: 'Comma',
  fullStop: 'Full stop',
  question: 'Question mark',
  marks: 'All marks',
  case: 'Case',
};

function parseMetrics(text: string, previous: ScoreMetric[] = []): ScoreMetric[] {
  const metrics = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean) as ScoreMetric[];
  if (metrics.length > 0 && metrics.every((metric) => SCORE_METRICS.includes(metric)))
    return [...previous, ...metrics];
  throw new InvalidArgumentError(`Choose among ${SCORE_METRICS.join(', ')}.`);
}

function describe(score: Score): string {
  if ('errors' in score) {
    const length =
      'wer' in score
        ? `${formatCount(score.referenceWords)} ${score.signature.includes('unit:mixed') ? 'units' : 'words'}`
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
    NAMES[metric] + (metric === 'chrf' ? '+'.repeat(Number(/nw:(\d)/.exec(score.signature)![1])) : ''),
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

function f1Text(title: string, scores: [name: string, score: F1Score][]): string {
  const rows = scores.map(([name, { precision, recall, f1, inReference, inHypothesis }]) => [
    name,
    ...[precision, recall, f1].map(percent),
    ...[inReference, inHypothesis].map(formatCount),
  ]);
  return formatTable([[title, 'Precision', 'Recall', 'F1', 'In reference', 'In hypothesis'], ...rows]);
}

async function run(
  { json, ...options }: ScoreJobOptions & { json?: boolean },
  command: Command,
): Promise<void> {
  const scores = await scoreFiles({ ...options, onProgress: stageProgress() });
  if (json) return printJson(scores);
  const { punctuation, keywords } = scores;
  const metrics = Object.keys(scores).filter((name): name is Metric => METRICS.includes(name as Metric));
  const rows = metrics.map((metric) => scoreRow(metric, scores[metric]!));
  const counts = [scores.wer, scores.cer].find((own) => own?.confusions?.length);
  const tables = [
    rows.length > 0 && formatTable(rows, Infinity),
    punctuation &&
      f1Text(
        'Punctuation',
        Object.entries(MARK_NAMES).map(([key, name]) => [name, punctuation[key as keyof typeof MARK_NAMES]]),
      ),
    keywords &&
      f1Text('Keyword', [
        ...keywords.keywords.map((own): [string, F1Score] => [own.keyword, own]),
        ['All keywords', keywords],
      ]),
    counts && confusionText(counts),
  ];
  print(tables.filter(Boolean).join('\n\n'));
  print(describeReading(scores, command));
  const drawn = scores[metrics[0]]?.bootstrap;
  if (drawn) print(`Resampled ${formatCount(drawn.units)} ${drawn.resampled}`);
}

export function define(program: Command): void {
  addTranscriptOptions(
    program.command('score').description('score a hypothesis by WER, CER, BLEU, TER, chrF or punctuation'),
  )
    .option(
      '-m, --metrics <names...>',
      `any of ${SCORE_METRICS.join(', ')}; wer,bleu,ter by default`,
      parseMetrics,
    )
    .option('--resegment', 'first cut unsegmented output into the lines of the reference')
    .option('--no-resegment', 'pair by line or id, even where times say otherwise')
    .addOption(
      new Option(
        '--normalize [name]',
        'WER, CER: basic drops case and punctuation; english also equates numbers and spellings',
      )
        .choices(NORMALIZERS)
        .preset('basic'),
    )
    .option('--keywords <file>', 'recall and precision of these words or phrases, one a line')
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
    .addOption(integerOption('--chrf-word-order <n>', 'chrF: 2 gives chrF++', 0, 6))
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
        "earshot score -r 'calls/{talk}.txt' -t 'asr/{talk}.json' --resegment --normalize english --confidence",
      ),
    )
    .action(run);
}
