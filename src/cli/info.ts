import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { formatCount, within } from '../core/errors.js';
import { ModelReader } from '../core/model-file.js';
import { formatBytes } from '../core/memory.js';
import { displayName, withFile } from '../node/input.js';
import { loadModel } from '../node/models.js';
import type { LevelStatistics } from '../search/buckets.js';
import { KnnClassifier, indexOf } from '../classify/classifier.js';
import { type Mode, isExact } from '../search/searcher.js';
import type { VoteOptions } from '../classify/vote-settings.js';
import type { PosteriorIndex, SearchCost, SearchOptions } from '../search/posterior-index.js';
import type { Label, RowRange, Shard } from '../core/types.js';
import { addUtteranceOptions, examples, inputOption, jsonOption, kOption } from './options.js';
import { type PosteriorFileOptions, loadPosteriors } from './posterior-files.js';
import { formatTable, percent, print, printJson } from './print.js';
import { formatContext } from './settings-text.js';

interface Options extends SearchOptions, PosteriorFileOptions {
  queries?: string;
  json?: boolean;
}

export interface ModelDescription extends VoteOptions {
  rows: number;
  dim: number;
  input: string;
  metric: string;
  context: readonly number[];
  bits: number;
  minBucketSize: number;
  utterances: number;
  memoryBytes: number;
  levels: readonly LevelStatistics[];
  classes?: readonly Label[];
  /** The ids given out so far, of which `rows` are in use. */
  ids: RowRange;
  shard?: Shard;
  exactOnly?: boolean;
}

export function describeModel(model: PosteriorIndex | KnnClassifier): ModelDescription {
  const { size, dim, input, metric, context, bits, minBucketSize, utterances, byteLength, levels } =
    indexOf(model);
  const { firstId, span, description } = indexOf(model);
  const { shard, exactOnly } = description;
  return {
    rows: size,
    ids: { start: firstId, end: firstId + span },
    shard: shard && { index: shard.index, count: shard.count },
    exactOnly,
    dim,
    input,
    metric,
    context,
    bits,
    minBucketSize,
    utterances: utterances?.length ?? 0,
    memoryBytes: byteLength,
    levels,
    ...(model instanceof KnnClassifier && { classes: model.classes, ...model.settings }),
  };
}

function whole(value: number): string {
  return formatCount(Math.round(value));
}

function formatDescription(model: ModelDescription): string {
  const facts = [
    ['Rows', whole(model.rows)],
    ['Ids', `${model.ids.start} to ${model.ids.end - 1}`],
    ...(model.shard ? [['Shard', `${model.shard.index}/${model.shard.count}`]] : []),
    ['Classes', `${whole(model.dim)}, as ${model.input}`],
    ['Metric', model.metric],
    ['Context', formatContext(model.context)],
    ['Utterances', model.utterances ? whole(model.utterances) : 'not given'],
    ['Labels', model.classes ? whole(model.classes.length) : 'none'],
    ...(model.classes
      ? [
          ['Mode', `${model.mode}${isExact(model.mode!) ? '' : ', which is approximate'}`],
          [
            'Vote',
            `k = ${model.k ?? "the paper's"}, ${model.weights} weights, spread ${model.spread}, mix ${model.mix}`,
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

function measureCosts(index: PosteriorIndex, path: string, options: Options): Record<string, SearchCost> {
  const queries = loadPosteriors(path, { ...options, dim: index.dim });
  const others: Mode[] = index.context.length > 1 ? ['tracking'] : ['single-level', 'multi-level'];
  const modes: Mode[] = ['exact', ...(index.description.exactOnly ? [] : others)];
  return within(displayName(path), () =>
    Object.fromEntries(modes.map((mode) => [mode, index.cost(queries, { ...options, mode })])),
  );
}

async function run(path: string, options: Options): Promise<void> {
  // A pipe can be read only once.
  if (
    statSync(path, { throwIfNoEntry: false })?.isFile() &&
    withFile(path, (source) => new ModelReader(source).next) === 'translation'
  )
    return (await import('./translator-info.js')).printTranslator(path, options.json);
  const model = loadModel(path);
  const costs = options.queries ? measureCosts(indexOf(model), options.queries, options) : undefined;
  if (options.json) return printJson({ ...describeModel(model), costs });
  print(formatDescription(describeModel(model)));
  if (!costs) return;
  const rows = Object.entries(costs).map(([mode, cost]) => [
    mode,
    whole(cost.rowsInBucket),
    whole(cost.rowsScanned),
  ]);
  print(`\n${formatTable([['For each query', 'Rows in its bucket', 'Rows scanned'], ...rows])}`);
}

export function define(program: Command): void {
  addUtteranceOptions(program.command('info'))
    .description('check a model, and show its size, settings and buckets')
    .argument('<model>')
    .option('--queries <file>', 'also count the rows that each mode scans for these queries')
    .addOption(kOption('neighbours for each of those queries').default(20))
    .addOption(inputOption("what the queries' values are"))
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples('earshot info phones.earshot', 'earshot info phones.earshot --queries queries.npy --json'),
    )
    .action(run);
}
