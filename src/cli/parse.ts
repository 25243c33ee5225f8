import type { Command } from 'commander';
import { PARSE_METHODS } from '../classify/parsing/segment-voter.js';
import { formatCount } from '../core/errors.js';
import { type ParseJobOptions, type ParseReport, parse } from '../node/jobs/parse.js';
import {
  type Flags,
  MATRIX_FORMATS,
  SEGMENT_OUTPUTS,
  addFoldOptions,
  addSegmentOptions,
  choiceOption,
  contextOption,
  examples,
  jsonOption,
  kOption,
} from './options.js';
import { describeFolds, formatContext, formatTable, percent, print, printJson, printRead } from './print.js';
import { stageProgress } from './progress.js';

function formatReport(report: ParseReport, folds?: number): string {
  const { method, context, k, validation, buckets, labels, accuracy, frameAccuracy } = report;
  const facts = formatTable(
    [
      ['Method', `${method}, context ${formatContext(context)}, k = ${k}`],
      [
        'Buckets',
        `${formatCount(buckets.buckets)}, of ${formatCount(Math.round(buckets.meanBucketSize))} frames on average`,
      ],
      ['Segments', formatCount(labels.length)],
      ...(accuracy === null
        ? []
        : [['Accuracy', `${percent(accuracy)} of segments, ${percent(frameAccuracy!)} of frames`]]),
    ],
    2,
  );
  if (!validation) return facts;
  const rows = validation.candidates.map((one) => [
    one.method,
    formatContext(one.context),
    one.k,
    percent(one.accuracy),
  ]);
  const table = formatTable([['Method', 'Context', 'k', 'Accuracy'], ...rows], 2);
  return `${describeFolds(validation, folds)}, ${formatCount(validation.segments)} exemplar segments\n${table}\n\n${facts}`;
}

async function run(
  exemplars: string,
  path: string,
  { json, ...options }: Flags<ParseJobOptions>,
): Promise<void> {
  const { output = '-' } = options;
  const where = { output: json && output === '-' ? undefined : output, unlessScored: !options.output };
  const report = await parse(exemplars, path, { ...options, ...where, onProgress: stageProgress() });
  const listed = options.output ? output === '-' : report.accuracy === null;
  const { labels } = report;
  if (json) return printJson({ segments: labels.length, ...report, labels: listed ? labels : undefined });
  const aside = listed || options.runs === '-';
  if (!aside) print(formatReport(report, options.folds));
  printRead(report, aside);
}

export function define(program: Command): void {
  const command = program
    .command('parse')
    .description('label whole segments, such as stressed vowels, from labelled exemplar segments')
    .argument('<exemplars>', MATRIX_FORMATS)
    .argument('<queries>', 'posteriors of the same classes')
    .requiredOption(
      '--exemplar-segments <file>',
      'labelled segments: a table, a CTM, a TextGrid or a folder of them',
    )
    .requiredOption('--segments <file>', 'the segments to label; if they have such labels, prints accuracy')
    .option('--exemplar-utterances <tsv>', "the exemplars' --utterances")
    .option('--exemplar-lengths <file>', "the exemplars' --lengths")
    .addOption(choiceOption('--method <name>', 'by default the best in cross-validation', PARSE_METHODS))
    .addOption(contextOption())
    .addOption(kOption('neighbours for each frame'))
    .option('-o, --output <file>', `the labelled segments: ${SEGMENT_OUTPUTS}`)
    .option('--runs <file>', "the frames' own labels as timed runs, in the same formats");
  addFoldOptions(addSegmentOptions(command))
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot parse train.npy test.npy --exemplar-segments train.tsv --segments test.tsv',
        "earshot parse train.ark test.ark --exemplar-segments grids --tier stress --segments vowels.ctm -o 'out/{utterance}.TextGrid'",
      ),
    )
    .action(run);
}
