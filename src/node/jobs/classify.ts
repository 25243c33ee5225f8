import type { KnnClassifier, Classified as Votes } from '../../classify/classifier.js';
import { type Evaluation, sumConfusions } from '../../classify/evaluation.js';
import type { VoteOptions } from '../../classify/vote-settings.js';
import { within } from '../../core/errors.js';
import { invalidOption, option, pickOptions } from '../../core/options.js';
import type { Label, Matrix } from '../../core/types.js';
import { type NpyValues, writeNpy } from '../../formats/posteriors/npy.js';
import { describedArrays } from '../../formats/posteriors/npz-description.js';
import { writeNpz } from '../../formats/posteriors/npz.js';
import { rowCount } from '../../frames/matrix.js';
import type { Pieces } from '../output.js';
import { confusionTable, inPieces, predictionTable, probabilityTable } from '../../formats/results/tables.js';
import { labelRuns, shiftRanges } from '../../frames/segments.js';
import { threadsForSearch } from '../../parallel/thread-count.js';
import { displayName, namesOf } from '../input.js';
import { loadClassifier, withModel } from '../models.js';
import { checkOutputs } from '../output.js';
import { type FileRows, filesBeside, loadRows, wholeUtterance } from '../posteriorgram.js';
import { loadIds } from '../posteriors.js';
import { type Result, deliver, formatOf, separatorFor } from '../results.js';
import { EACH, isTimedFormat, segmentResults } from '../segment-results.js';
import { type Job, jobOf, recordPart } from '../shard-record.js';
import { type Paths, VOTE, ofType, refuseUnused, runJob, stage } from './job.js';
import type { Hits } from './merge.js';
import { SEARCH_JOB_OPTIONS, type SearchJobOptions, type Speed, speedSince } from './search.js';

const OUTPUTS = ['output', 'probabilities', 'runs', 'confusion'] as const;
const OPTIONS = { ...SEARCH_JOB_OPTIONS, ...VOTE, ...ofType('string', 'labels', ...OUTPUTS) };

export interface ClassifyJobOptions extends SearchJobOptions, VoteOptions, Paths<typeof OUTPUTS> {
  /** A file of the true labels. */
  labels?: string;
}

/** The accuracies come with true labels. */
export interface Classified extends Speed, Partial<Pick<Evaluation, 'accuracy' | 'argmaxAccuracy'>> {
  predictions: Label[];
}

function labelArray(predictions: Label[], classes: readonly Label[]): NpyValues {
  if (typeof classes[0] === 'string') return predictions as string[];
  const whole = classes.every((label) => label === (Number(label) | 0));
  return new (whole ? Int32Array : Float64Array)(predictions as number[]);
}

/** Shares as posteriors that describe themselves, an array for each utterance, so that `transcribe` takes them. */
function describedShares(shares: Matrix, path: string): Pieces {
  const { data, dim, utterances = [wholeUtterance(path, rowCount(shares))] } = shares;
  const each = utterances.map(({ id, start, end }): [string, Matrix] => [
    id,
    { data: data.subarray(start * dim, end * dim), dim },
  ]);
  return writeNpz(describedArrays(shares, each));
}

/** Refuses runs that the shards' results could not be joined into. */
function checkShardedRuns(path: string, { utterances }: Matrix): void {
  if (!utterances)
    throw invalidOption(
      `${path}: a shard's edge would cut a run; give ${option('utterances')}, or write frame labels`,
    );
  if (formatOf(path) === '.textgrid' && !path.includes(EACH))
    throw invalidOption(`${path}: TextGrids are not merged; put ${EACH} in the name, or write .ctm or .tsv`);
}

function timedOutputs({ output, runs }: ClassifyJobOptions): string[] {
  return [isTimedFormat(output) ? output : undefined, runs].filter((file) => file !== undefined);
}

function* resultsOf(
  { predictions, shares, evaluation }: Votes,
  { classes, index }: KnnClassifier,
  path: string,
  { rows, firstRow, totalRows }: FileRows,
  options: ClassifyJobOptions,
): Generator<Result> {
  const { output, probabilities, confusion, frameShift = rows.frameShift ?? index.frameShift } = options;
  const { utterances } = rows;
  const table = (file: string): Parameters<typeof predictionTable>[1] => ({
    separator: separatorFor(file),
    utterances,
    firstRow,
  });
  if (formatOf(output) === '.npy')
    yield [output, writeNpy(labelArray(predictions, classes), [predictions.length])];
  else if (output && !isTimedFormat(output))
    yield [output, inPieces(predictionTable(predictions, table(output)))];
  for (const file of timedOutputs(options)) {
    const source = {
      path,
      totalRows,
      frameShift,
      utterances: utterances && shiftRanges(utterances, firstRow),
    };
    yield* segmentResults(file, shiftRanges(labelRuns(predictions, utterances), firstRow), source);
  }
  if (formatOf(probabilities) === '.npy')
    yield [probabilities, writeNpy(shares!.data, [predictions.length, classes.length])];
  else if (formatOf(probabilities) === '.npz') yield [probabilities, describedShares(shares!, path)];
  else if (probabilities)
    yield [probabilities, inPieces(probabilityTable(shares!, classes, table(probabilities)))];
  if (confusion)
    yield [
      confusion,
      confusionTable(evaluation?.confusion ?? sumConfusions([]), { separator: separatorFor(confusion) }),
    ];
}

async function recordParts(options: ClassifyJobOptions, job: Job, evaluation?: Evaluation): Promise<void> {
  const { predictions: { length: queries } = [], accuracy = 0, argmaxAccuracy = 0 } = evaluation ?? {};
  const argmaxRight = argmaxAccuracy === null ? null : Math.round(argmaxAccuracy * queries);
  const hits: Hits = { queries, right: Math.round(accuracy * queries), argmaxRight };
  for (const role of OUTPUTS) {
    const path = options[role];
    if (path?.includes(EACH) && timedOutputs(options).includes(path)) continue;
    const format = formatOf(path);
    await recordPart(path, {
      kind: role === 'confusion' ? role : format === '.npy' ? 'array' : format === '.ctm' ? 'lines' : 'table',
      format,
      shard: options.shard!,
      job: { ...job, 'the option that wrote them': role },
      summary: { ...hits, confusion: role === 'confusion' ? evaluation?.confusion : undefined },
    });
  }
}

/** Labels each query in a file by a vote of its nearest exemplars. */
export function classify(model: string, path: string, options: ClassifyJobOptions = {}): Promise<Classified> {
  return runJob(options, OPTIONS, () => {
    const { labels, among, shard, probabilities } = options;
    const outputs = OUTPUTS.map((role) => options[role]);
    const zipped = outputs.find((file) => formatOf(file) === '.npz' && (shard || file !== probabilities));
    if (zipped) throw invalidOption(`${zipped}: this result is one array; write .npy or .tsv`);
    if (options.confusion && !labels)
      throw invalidOption(`${option('confusion')} needs the true labels; add ${option('labels')}`);
    if (timedOutputs(options).length === 0)
      refuseUnused(options, ['frameShift'], 'without timed runs to write');
    checkOutputs(outputs.filter((file) => !file?.includes(EACH)));
    const job =
      shard && jobOf('classify', options, { queries: path, model, labels, among, ...filesBeside(options) });
    return withModel(loadClassifier(model), async (classifier) => {
      const { index } = classifier;
      if (index.shard) within(displayName(model), () => classifier.classify([]));
      const ids = among === undefined ? undefined : loadIds(among, index);
      const file = loadRows(path, { ...options, frameShift: undefined }, index);
      const { rows } = file;
      const known = labels && file.labelsFrom(labels);
      for (const runs of shard ? timedOutputs(options) : []) checkShardedRuns(runs, rows);

      const [start, mode] = [performance.now(), options.mode ?? classifier.settings.mode];
      const threads = threadsForSearch(index, rows.frames, mode, options.threads);
      const settings = {
        ...pickOptions<VoteOptions>(options, VOTE),
        among: ids,
        labels: known || undefined,
        shares: Boolean(probabilities),
        onProgress: stage(options, 'Classifying'),
      };
      const { predictions, shares, evaluation } = await within(namesOf(path, labels), async () =>
        threads > 1
          ? (await import('../../parallel/search.js')).classify(classifier, rows, { ...settings, threads })
          : classifier.classify(rows, settings),
      );
      const speed = speedSince(start, predictions.length);

      await deliver([...resultsOf({ predictions, shares, evaluation }, classifier, path, file, options)]);
      if (job) await recordParts(options, job, evaluation);
      const { accuracy, argmaxAccuracy } = evaluation ?? {};
      return { ...speed, mode, accuracy, argmaxAccuracy, read: { queries: rows.source }, predictions };
    });
  });
}
