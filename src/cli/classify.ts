import type { Command } from 'commander';
import { EarshotError, formatCount, within } from '../core/errors.js';
import { type NpyValues, writeNpy } from '../formats/posteriors/npy.js';
import { confusionTable, inPieces, predictionTable, probabilityTable } from '../formats/results/tables.js';
import { displayName } from '../node/input.js';
import { loadClassifier } from '../node/models.js';
import type { Pieces } from '../node/output.js';
import { loadLabels } from '../node/posteriors.js';
import type { Job } from '../node/shard-record.js';
import { type ThreadOptions, threadsForSearch } from '../parallel/thread-count.js';
import type { KnnClassifier, PredictOptions } from '../classify/classifier.js';
import { type Evaluation, evaluate, sumConfusions } from '../classify/evaluation.js';
import { orderColumns, rowCount } from '../frames/matrix.js';
import { labelRuns, shiftRanges } from '../frames/segments.js';
import type { Label, Matrix } from '../core/types.js';
import { accuracyRows, hitsOf } from './accuracy.js';
import {
  MATRIX_FORMATS,
  addUtteranceOptions,
  addVoteOptions,
  amongOption,
  examples,
  frameShiftOption,
  inputOption,
  jsonOption,
  kOption,
  modeOption,
  threadsOption,
} from './options.js';
import { type PosteriorFileOptions, loadIds, loadPosteriors } from './posterior-files.js';
import {
  type Result,
  checkPaths,
  deliver,
  extensionOf,
  formatOf,
  formatTable,
  isStandardOutput,
  print,
  printJson,
  separatorFor,
} from './print.js';
import { showProgress } from './progress.js';
import { EACH, SEGMENT_OUTPUTS, isTimedFormat, segmentResults } from './segment-files.js';
import { jobOf, seal, shardOption } from './shards.js';

interface Options extends Omit<PredictOptions, 'among'>, ThreadOptions, PosteriorFileOptions {
  among?: string;
  labels?: string;
  output?: string;
  probabilities?: string;
  confusion?: string;
  runs?: string;
  frameShift?: number;
  json?: boolean;
}

function labelArray(predictions: Label[], classes: readonly Label[]): NpyValues {
  if (typeof classes[0] === 'string') return predictions as string[];
  return new (classes.every((label) => label === (Number(label) | 0)) ? Int32Array : Float64Array)(
    predictions as number[],
  );
}

function predictionFile(
  path: string | undefined,
  predictions: Label[],
  classifier: KnnClassifier,
  { utterances, firstRow }: Matrix,
): Pieces {
  if (extensionOf(path) === '.npy')
    return writeNpy(labelArray(predictions, classifier.classes), [predictions.length]);
  return inPieces(predictionTable(predictions, { separator: separatorFor(path), utterances, firstRow }));
}

function probabilityFile(
  path: string,
  shares: Matrix,
  classifier: KnnClassifier,
  { utterances, firstRow }: Matrix,
): Pieces {
  if (extensionOf(path) === '.npy') return writeNpy(shares.data, [rowCount(shares), shares.dim]);
  return inPieces(
    probabilityTable(shares, classifier.classes, { separator: separatorFor(path), utterances, firstRow }),
  );
}

function scoreTable(evaluation: Evaluation, seconds: number): string {
  const queries = evaluation.predictions.length;
  const { accuracy, argmaxAccuracy } = evaluation;
  return formatTable([
    ...accuracyRows({ queries, accuracy, argmaxAccuracy }),
    ['Queries a second', formatCount(Math.round(queries / seconds))],
  ]);
}

/** Refuses runs that the shards' results could not be joined into. */
function checkShardedRuns(path: string, { utterances }: Matrix): void {
  if (!utterances)
    throw new EarshotError(
      `${path}: a shard's edge would cut a run; give --utterances, or write frame labels`,
    );
  if (formatOf(path) === '.textgrid' && !path.includes(EACH))
    throw new EarshotError(
      `${path}: TextGrids are not merged; put ${EACH} in the name, or write .ctm or .tsv`,
    );
}

async function sealAll(options: Options, job: Job, evaluation?: Evaluation): Promise<void> {
  for (const role of ['output', 'probabilities', 'runs', 'confusion'] as const) {
    const path = options[role];
    if (path?.includes(EACH) && (role === 'runs' || isTimedFormat(path))) continue;
    const format = formatOf(path);
    await seal(path, {
      kind: role === 'confusion' ? role : format === '.npy' ? 'array' : format === '.ctm' ? 'lines' : 'table',
      format,
      shard: options.shard!,
      job: { ...job, 'the option that wrote them': role },
      summary: { ...hitsOf(evaluation), confusion: role === 'confusion' ? evaluation?.confusion : undefined },
    });
  }
}

async function run(modelPath: string, path: string, options: Options): Promise<void> {
  const { output, probabilities, confusion, runs, json } = options;
  const outputs = [output, probabilities, confusion, runs];
  const zipped = outputs.find((file) => extensionOf(file) === '.npz');
  if (zipped) throw new EarshotError(`${zipped}: this result is one array; write .npy or .tsv`);
  if (confusion && !options.labels) throw new EarshotError('--confusion needs the true labels; add --labels');
  const files = {
    model: modelPath,
    labels: options.labels,
    utterances: options.utterances,
    classes: options.classes,
    among: options.among,
  };
  const inputs: [string, ...(string | undefined)[]] = [path, ...Object.values(files)];
  checkPaths(inputs, outputs);
  const job = options.shard && jobOf('classify', options, { queries: path, ...files });
  const classifier = loadClassifier(modelPath);
  const { index, classes } = classifier;
  within(displayName(modelPath), () => classifier.checkWhole());
  const among = options.among === undefined ? undefined : loadIds(options.among, index);
  const loaded = loadPosteriors(path, { ...options, dim: index.dim });
  const queries = within(displayName(path), () => orderColumns(loaded, index.columns));
  const labels = options.labels && loadLabels(options.labels, queries);
  for (const file of job ? [runs, isTimedFormat(output) ? output : undefined] : [])
    if (file) checkShardedRuns(file, queries);
  // A shard may be empty.
  const truth =
    labels &&
    (!job || labels.length > 0) &&
    within(displayName(options.labels!), () => classifier.matchLabels(queries, labels));

  const start = performance.now();
  const threads = threadsForSearch(
    index,
    queries.data.length / queries.dim,
    options.mode ?? classifier.settings.mode,
    options.threads,
  );
  const settings = { ...options, among, threads, onProgress: showProgress('Classifying') };
  const outcome = await within(displayName(path), async () =>
    threads > 1
      ? (await import('../parallel/search.js')).vote(classifier, queries, settings, Boolean(probabilities))
      : classifier.vote(queries, settings, Boolean(probabilities)),
  );
  const predictions = classifier.labelsOf(outcome);
  const evaluation = truth ? evaluate(queries, predictions, classes, truth) : undefined;
  const seconds = (performance.now() - start) / 1000;

  const results: Result[] = [];
  const { firstRow = 0 } = queries;
  const runsTo = (file: string): Result[] =>
    segmentResults(file, shiftRanges(labelRuns(predictions, queries.utterances), firstRow), {
      matrix: { ...queries, utterances: queries.utterances && shiftRanges(queries.utterances, firstRow) },
      inputs,
      frameShift: options.frameShift,
    });
  if (isTimedFormat(output)) results.push(...runsTo(output!));
  else if (!isStandardOutput(output) || (!json && (output || !(evaluation || runs))))
    results.push([output, predictionFile(output, predictions, classifier, queries)]);
  if (runs) results.push(...runsTo(runs));
  if (probabilities) {
    const shares = { data: outcome.shares!, dim: classes.length };
    results.push([probabilities, probabilityFile(probabilities, shares, classifier, queries)]);
  }
  if (confusion)
    results.push([
      confusion,
      confusionTable(evaluation?.confusion ?? sumConfusions([]), { separator: separatorFor(confusion) }),
    ]);
  await deliver(...results);
  if (job) await sealAll(options, job, evaluation);

  if (json) {
    printJson({
      queries: predictions.length,
      mode: options.mode ?? classifier.settings.mode,
      seconds,
      queriesPerSecond: predictions.length / seconds,
      ...(evaluation && { accuracy: evaluation.accuracy, argmaxAccuracy: evaluation.argmaxAccuracy }),
      ...(isStandardOutput(output) && (output || !evaluation) && { predictions }),
    });
  } else if (evaluation && outputs.includes('-')) console.error(scoreTable(evaluation, seconds));
  else if (evaluation) print(scoreTable(evaluation, seconds));
}

export function define(program: Command): void {
  addVoteOptions(addUtteranceOptions(program.command('classify')))
    .description('label each query by a vote of its nearest exemplars')
    .argument('<model>', 'from `earshot tune`, or `earshot index --labels`')
    .argument('<queries>', MATRIX_FORMATS)
    .option('--labels <file>', 'the true labels; prints accuracy beside that of plain argmax')
    .option('--classes <file>', "the columns' names, if the model has none")
    .addOption(kOption("neighbours that vote; by default the model's, else the paper's for the mode"))
    .addOption(modeOption("how to search; by default the model's"))
    .addOption(inputOption("what the values are; by default what the exemplars' were"))
    .option(
      '-o, --output <file>',
      'the labels, as .tsv, .csv or .npy; without --labels, TSV on standard output',
    )
    .option('--runs <file>', `the labels as timed runs: ${SEGMENT_OUTPUTS}`)
    .addOption(frameShiftOption())
    .option('--probabilities <file>', "each class's share of the vote, as .tsv, .csv or .npy")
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
