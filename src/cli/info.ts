import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';
import {
  type InfoJobOptions,
  type LanguageModelInfo,
  type ModelInfo,
  type PunctuatorInfo,
  type TranslatorInfo,
  info,
} from '../node/jobs/info.js';
import { isExact } from '../search/modes.js';
import { type Flags, addReadingFlags, examples, jsonOption, kOption } from './options.js';
import { formatContext, formatTable, percent, print, printJson, printRead } from './print.js';

function whole(value: number): string {
  return formatCount(Math.round(value));
}

function formatDescription(model: ModelInfo): string {
  const facts = [
    ['Rows', whole(model.rows)],
    ['Ids', `${model.ids.start} to ${model.ids.end - 1}`],
    ...(model.shard ? [['Shard', `${model.shard.index}/${model.shard.count}`]] : []),
    ['Classes', `${whole(model.dim)}, as ${model.input}`],
    ...(model.frameShift ? [['Frame shift', `${model.frameShift} s`]] : []),
    ['Metric', model.metric],
    ['Context', formatContext(model.context)],
    ['Utterances', model.utterances ? whole(model.utterances) : 'not given'],
    ['Labels', model.classes ? whole(model.classes.length) : 'none'],
    ...(model.classes
      ? [
          ['Mode', `${model.mode}${isExact(model.mode!) ? '' : ', which is approximate'}`],
          [
            'Vote',
            `k = ${model.k ?? `${model.defaultK} by default`}, ${model.weights} weights, spread ${model.spread}, mix ${model.mix}`,
          ],
        ]
      : []),
    ['Memory', formatBytes(model.memoryBytes)],
  ];
  if (model.exactOnly)
    return formatTable([...facts, ['Modes', 'exact and exhaustive, since it was built in shards']], 2);
  const levels = model.levels.map((level) => [
    level.bits,
    whole(level.distinctKeys),
    whole(level.buckets),
    percent(level.rowsInBuckets / (model.rows || 1)),
    whole(level.meanBucketSize),
    whole(level.largestBucket),
  ]);
  const header = [
    'Bits',
    'Keys',
    `Buckets of ${whole(model.minBucketSize)}+`,
    'Rows in them',
    'Mean size',
    'Largest',
  ];
  return `${formatTable(facts, 2)}\n\n${formatTable([header, ...levels], 0)}`;
}

function formatTranslator(model: TranslatorInfo): string {
  const weights = Object.entries(model.weights).map(
    ([name, values]) =>
      `${name} ${[values]
        .flat()
        .map((value: number) => value.toFixed(2))
        .join(' ')}`,
  );
  const facts = [
    ['Task', model.oneLanguage ? 'post-processing' : 'translation'],
    ['Phrase pairs', formatCount(model.phrasePairs)],
    ['N-grams', model.ngrams.map(formatCount).join(' + ')],
    ['Search', `beam ${model.beam}, threshold ${model.threshold}, distortion limit ${model.distortionLimit}`],
    ['Weights', weights.join(', ')],
  ];
  return formatTable(facts, 2);
}

function formatPunctuator({ language, vocabulary, parameters, layers }: PunctuatorInfo): string {
  const facts = [
    ['Task', 'punctuation'],
    ['Language', language ?? 'not English'],
    ['Vocabulary', `${formatCount(vocabulary)} words`],
    ['Network', `${formatCount(parameters)} weights, ${layers} layers`],
  ];
  return formatTable(facts, 2);
}

function formatLanguageModel({ order, ngrams }: LanguageModelInfo): string {
  const facts = [
    ['Task', `language model of order ${order}`],
    ['N-grams', ngrams.map(formatCount).join(' + ')],
  ];
  return formatTable(facts, 2);
}

async function run(path: string, { json, ...options }: Flags<InfoJobOptions>): Promise<void> {
  const model = await info(path, options);
  if (json) return printJson(model);
  if (model.kind === 'translator') return print(formatTranslator(model));
  if (model.kind === 'punctuator') return print(formatPunctuator(model));
  if (model.kind === 'language model') return print(formatLanguageModel(model));
  print(formatDescription(model));
  if (!model.costs) return;
  const rows = Object.entries(model.costs).map(([mode, cost]) => [
    mode,
    whole(cost.rowsInBucket),
    whole(cost.rowsScanned),
  ]);
  print(`\n${formatTable([['For each query', 'Rows in its bucket', 'Rows scanned'], ...rows])}`);
  printRead(model);
}

export function define(program: Command): void {
  addReadingFlags(program.command('info'), true)
    .description('check a model of any kind, and show its size and settings')
    .argument('<model>')
    .option('--queries <file>', 'also count the rows that each mode scans for these queries')
    .addOption(kOption('neighbours for each of those queries; 20 by default'))
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples('earshot info phones.earshot', 'earshot info phones.earshot --queries queries.npy --json'),
    )
    .action(run);
}
