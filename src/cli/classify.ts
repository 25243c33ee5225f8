import type { Command } from 'commander';
import { EarshotError, formatCount, within } from '../errors.js';
import { type NpyValues, writeNpy } from '../formats/npy.js';
import { confusionTable, inPieces, predictionTable, probabilityTable } from '../formats/results.js';
import { displayName } from '../node/input.js';
import { loadClassifier } from '../node/models.js';
import type { Pieces } from '../node/output.js';
import { loadLabels } from '../node/posteriors.js';
import type { ThreadOptions } from '../parallel/pool.js';
import type { KnnClassifier, PredictOptions } from '../posteriors/classifier.js';
import { type Evaluation, evaluate } from '../posteriors/evaluation.js';
import { orderColumns, rowCount } from '../posteriors/matrix.js';
import { labelRuns } from '../segments.js';
import type { Label, Matrix } from '../types.js';
import {
  MATRIX_FORMATS,
  addUtteranceOptions,
  addVoteOptions,
  examples,
  frameShiftOption,
  inputOption,
  jsonOption,
  kOption,
  modeOption,
  threadsOption,
} from './options.js';
import { type PosteriorFileOptions, loadPosteriors } from './posterior-files.js';
import {
  type Result,
  checkPaths,
  deliver,
  extensionOf,
  formatTable,
  isStandardOutput,
  percent,
  print,
  printJson,
  separatorFor,
} from './print.js';
import { showProgress } from './progress.js';
import { SEGMENT_OUTPUTS, isTimedFormat, segmentResults } from './segment-files.js';
import { threadsFor } from './threads.js';

interface Options extends PredictOptions, ThreadOptions, PosteriorFileOptions {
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
  { utterances }: Matrix,
): Pieces {
  if (extensionOf(path) === '.npy')
    return writeNpy(labelArray(predictions, classifier.classes), [predictions.length]);
  return inPieces(predictionTable(predictions, { separator: separatorFor(path), utterances }));
}

function probabilityFile(
  path: string,
  shares: Matrix,
  classifier: KnnClassifier,
  { utterances }: Matrix,
): Pieces {
  if (extensionOf(path) === '.npy') return writeNpy(shares.data, [rowCount(shares), shares.dim]);
  return inPieces(
    probabilityTable(shares, classifier.classes, { separator: separatorFor(path), utterances }),
  );
}

function scoreTable({ accuracy, argmaxAccuracy, predictions }: Evaluation, seconds: number): string {
  return formatTable([
    ['Queries', formatCount(predictions.length)],
    ['Accuracy', percent(accuracy)],
    ...(argmaxAccuracy === null ? [] : [['Argmax accuracy', percent(argmaxAccuracy)]]),
    ['Queries a second', formatCount(Math.round(predictions.length / seconds))],
  ]);
}

async function run(modelPath: string, path: string, options: Options): Promise<void> {
  const { output, probabilities, confusion, runs, json } = options;
  const outputs = [output, probabilities, confusion, runs];
  const zipped = outputs.find((file) => extensionOf(file) === '.npz');
  if (zipped) throw new EarshotError(`${zipped}: this result is one array; write .npy or .tsv`);
  if (confusion && !options.labels) throw new EarshotError('--confusion needs the true labels; add --labels');
  const inputs: [string, ...(string | undefined)[]] = [
    path,
    modelPath,
    options.labels,
    options.utterances,
    options.classes,
  ];
  checkPaths(inputs, outputs);
  const classifier = loadClassifier(modelPath);
  const { index, classes } = classifier;
  const loaded = loadPosteriors(path, { ...options, dim: index.dim });
  const queries = within(displayName(path), () => orderColumns(loaded, index.columns));
  const labels = options.labels && loadLabels(options.labels, queries);
  const truth = labels && within(displayName(options.labels!), () => classifier.matchLabels(queries, labels));

  const start = performance.now();
  const threads = threadsFor(index, queries, options.mode ?? classifier.settings.mode, options);
  const settings = { ...options, threads, onProgress: showProgress('Classifying') };
  const outcome = await within(displayName(path), async () =>
    threads > 1
      ? (await import('../parallel/search.js')).vote(classifier, queries, settings, Boolean(probabilities))
      : classifier.vote(queries, settings, Boolean(probabilities)),
  );
  const predictions = classifier.labelsOf(outcome);
  const evaluation = truth ? evaluate(queries, predictions, classes, truth) : undefined;
  const seconds = (performance.now() - start) / 1000;

  const results: Result[] = [];
  const runsTo = (file: string): Result[] =>
    segmentResults(file, labelRuns(predictions, queries.utterances), {
      matrix: queries,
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
    results.push([confusion, confusionTable(evaluation!.confusion, { separator: separatorFor(confusion) })]);
  await deliver(...results);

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
