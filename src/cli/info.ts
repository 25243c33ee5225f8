import type { Command } from 'commander';
import { formatCount, within } from '../errors.js';
import { formatBytes } from '../memory.js';
import { displayName } from '../node/input.js';
import { loadModel } from '../node/models.js';
import type { LevelStatistics } from '../posteriors/buckets.js';
import { KnnClassifier } from '../posteriors/classifier.js';
import type { VoteOptions } from '../posteriors/vote-settings.js';
import type { PosteriorIndex, SearchCost, SearchOptions } from '../posteriors/posterior-index.js';
import type { Label } from '../types.js';
import { examples, inputOption, jsonOption, kOption } from './options.js';
import { loadPosteriors } from './posterior-files.js';
import { formatTable, percent, print, printJson } from './print.js';

interface Options extends SearchOptions {
  queries?: string;
  json?: boolean;
}

export interface ModelDescription extends VoteOptions {
  rows: number;
  dim: number;
  input: string;
  bits: number;
  minBucketSize: number;
  utterances: number;
  memoryBytes: number;
  levels: readonly LevelStatistics[];
  classes?: readonly Label[];
}

function indexOf(model: PosteriorIndex | KnnClassifier): PosteriorIndex {
  return model instanceof KnnClassifier ? model.index : model;
}

export function describeModel(model: PosteriorIndex | KnnClassifier): ModelDescription {
  const { size, dim, input, bits, minBucketSize, utterances, byteLength, levels } = indexOf(model);
  return {
    rows: size,
    dim,
    input,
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
    ['Classes', `${whole(model.dim)}, as ${model.input}`],
    ['Utterances', model.utterances ? whole(model.utterances) : 'not given'],
    ['Labels', model.classes ? whole(model.classes.length) : 'none'],
    ...(model.classes
      ? [['Vote', `${model.mode} search, k = ${model.k ?? "the paper's"}, ${model.weights} weights`]]
      : []),
    ['Memory', formatBytes(model.memoryBytes)],
  ];
  const levels = model.levels.map((level) => [
    level.bits,
    whole(level.distinctKeys),
    whole(level.buckets),
    percent(level.rowsInBuckets / model.rows),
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
  const queries = loadPosteriors(path, { dim: index.dim });
  const modes = ['exact', 'single-level', 'multi-level'] as const;
  return within(displayName(path), () =>
    Object.fromEntries(modes.map((mode) => [mode, index.cost(queries, { ...options, mode })])),
  );
}

function run(path: string, options: Options): void {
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

export function infoCommand(program: Command): void {
  program
    .command('info')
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
