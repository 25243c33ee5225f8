import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { type ClassifyJobOptions, classify } from '../node/jobs/classify.js';
import {
  type Flags,
  MATRIX_FORMATS,
  SEGMENT_OUTPUTS,
  addReadingFlags,
  addVoteOptions,
  amongOption,
  examples,
  frameShiftOption,
  jsonOption,
  kOption,
  modeOption,
  shardOption,
  threadsOption,
} from './options.js';
import { accuracyRows, formatTable, print, printJson, printRead } from './print.js';
import { stageProgress } from './progress.js';

async function run(
  model: string,
  path: string,
  { json, ...options }: Flags<ClassifyJobOptions>,
): Promise<void> {
  const { labels, runs, probabilities, confusion } = options;
  const output = options.output ?? (labels || (runs && !json) ? undefined : '-');
  const inJson = json && output === '-';
  const { predictions, ...summary } = await classify(model, path, {
    ...options,
    output: inJson ? undefined : output,
    onProgress: stageProgress(),
  });
  if (json) return printJson({ ...summary, ...(inJson && { predictions }) });
  const { queries, accuracy, argmaxAccuracy = null, queriesPerSecond } = summary;
  const aside = accuracy === undefined || [output, runs, probabilities, confusion].includes('-');
  const speed = ['Queries a second', formatCount(Math.round(queriesPerSecond))];
  if (accuracy !== undefined)
    print(formatTable([...accuracyRows({ queries, accuracy, argmaxAccuracy }), speed]), aside);
  printRead(summary, aside);
}

export function define(program: Command): void {
  addVoteOptions(addReadingFlags(program.command('classify'), true))
    .description('label each query by a vote of its nearest exemplars')
    .argument('<model>', 'from `earshot tune`, or `earshot index --labels`')
    .argument('<queries>', MATRIX_FORMATS)
    .option('--labels <file>', 'the true labels; prints accuracy beside that of plain argmax')
    .option('--classes <file>', "the columns' names, if the model has none")
    .addOption(kOption("neighbours that vote; by default the model's"))
    .addOption(modeOption("how to search; by default the model's"))
    .option(
      '-o, --output <file>',
      'the labels, as .tsv, .csv or .npy; without --labels, TSV on standard output',
    )
    .option('--runs <file>', `the labels as timed runs: ${SEGMENT_OUTPUTS}`)
    .addOption(frameShiftOption())
    .option(
      '--probabilities <file>',
      "each class's share of the vote, as .tsv, .csv or .npy, or as .npz for `transcribe`",
    )
    .option('--confusion <file>', 'the confusion matrix, as .tsv or .csv')
    .addOption(amongOption())
    .addOption(shardOption('queries'))
    .addOption(threadsOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot classify phones.earshot queries.npy --labels truth.npy',
        'earshot classify phones.earshot post.ark --mode multi-level -o phones.tsv',
        'earshot classify phones.earshot post.ark --runs phones.ctm',
      ),
    )
    .action(run);
}
