import type { Command } from 'commander';
import { EarshotError, formatCount, within } from '../core/errors.js';
import { displayName } from '../node/input.js';
import { loadSegments } from '../node/segments.js';
import { PARSE_METHODS } from '../classify/parsing/frame-voter.js';
import { type Parsed, type ParserOptions, SegmentParser } from '../classify/parsing/parser.js';
import { labelRuns } from '../frames/segments.js';
import type { Label, Segment } from '../core/types.js';
import {
  MATRIX_FORMATS,
  addFoldOptions,
  addSegmentOptions,
  addUtteranceOptions,
  choiceOption,
  contextOption,
  examples,
  inputOption,
  jsonOption,
  kOption,
} from './options.js';
import { type PosteriorFileOptions, loadPosteriors } from './posterior-files.js';
import {
  type Result,
  checkPaths,
  deliver,
  formatTable,
  isStandardOutput,
  percent,
  print,
  printJson,
} from './print.js';
import { showProgress } from './progress.js';
import { SEGMENT_OUTPUTS, segmentResults } from './segment-files.js';
import { describeFolds, formatContext } from './settings-text.js';

interface Options extends ParserOptions, PosteriorFileOptions {
  exemplarSegments: string;
  exemplarUtterances?: string;
  segments: string;
  tier?: string;
  frameShift?: number;
  output?: string;
  runs?: string;
  json?: boolean;
}

function report(
  { settings, validation, buckets }: SegmentParser,
  { labels, accuracy, frameAccuracy }: Parsed,
  folds?: number,
): string {
  const facts = formatTable(
    [
      ['Method', `${settings.method}, context ${formatContext(settings.context)}, k = ${settings.k}`],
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

function frameRuns(segments: Segment[], frameLabels: Label[]): Segment[] {
  let at = 0;
  return segments.flatMap((segment) =>
    labelRuns(frameLabels.slice(at, (at += segment.end - segment.start))).map(({ start, end, label }) => ({
      ...segment,
      start: segment.start + start,
      end: segment.start + end,
      label,
    })),
  );
}

async function run(exemplarPath: string, path: string, options: Options): Promise<void> {
  const { output, runs, json, tier, frameShift, exemplarSegments, exemplarUtterances } = options;
  const inputs: [string, ...(string | undefined)[]] = [
    path,
    exemplarPath,
    exemplarSegments,
    exemplarUtterances,
    options.segments,
    options.utterances,
  ];
  checkPaths(inputs, [output, runs]);
  const exemplars = loadPosteriors(exemplarPath, { ...options, utterances: exemplarUtterances });
  const known = loadSegments(exemplarSegments, exemplars, { tier, frameShift });
  if (known.some(({ label }) => label === undefined))
    throw new EarshotError(
      `${exemplarSegments}: not every segment has a label; fill in a column named label, or name another (--tier)`,
    );
  const matrix = loadPosteriors(path, { ...options, dim: exemplars.dim });
  const segments = loadSegments(options.segments, matrix, { tier, frameShift });
  // Context cannot be chosen for queries that could not use it.
  const context = options.context ?? (matrix.utterances ? undefined : 0);
  const parser = within(displayName(exemplarPath), () =>
    SegmentParser.fit(exemplars, known, {
      ...options,
      context,
      onProgress: showProgress('Choosing a method'),
    }),
  );
  const parsed = within(displayName(path), () => parser.parse(matrix, segments));
  const { labels, accuracy, frameAccuracy } = parsed;

  const source = { matrix, inputs, frameShift };
  const listed = isStandardOutput(output) && (output !== undefined || accuracy === null);
  const labelled = segments.map((segment, i) => ({ ...segment, label: labels[i] }));
  const results: Result[] = [];
  if (!isStandardOutput(output) || (listed && !json))
    results.push(...segmentResults(output, labelled, source));
  if (runs) results.push(...segmentResults(runs, frameRuns(segments, parsed.frameLabels), source));
  await deliver(...results);
  const { settings, validation, buckets } = parser;
  if (json)
    printJson({
      segments: labels.length,
      ...settings,
      accuracy,
      frameAccuracy,
      buckets,
      validation,
      ...(listed && { labels }),
    });
  else if (!listed && runs !== '-') print(report(parser, parsed, options.folds));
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
    .addOption(choiceOption('--method <name>', 'by default the best in cross-validation', PARSE_METHODS))
    .addOption(contextOption())
    .addOption(kOption('neighbours for each frame'))
    .addOption(inputOption('what the values are; probabilities by default'))
    .option('-o, --output <file>', `the labelled segments: ${SEGMENT_OUTPUTS}`)
    .option('--runs <file>', "the frames' own labels as timed runs, in the same formats");
  addFoldOptions(addSegmentOptions(addUtteranceOptions(command)))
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
