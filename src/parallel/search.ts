// Search and classification, with the queries divided among workers.

import { checkInteger } from '../core/options.js';
import type { KnnClassifier, PredictOptions } from '../classify/classifier.js';
import { ALL_ROWS_K, type Outcome, allocateOutcome } from '../classify/election.js';
import { type Evaluation, evaluate as score } from '../classify/evaluation.js';
import type { LabelList } from '../classify/labels.js';
import { type Rows, orderColumns, rowCount, toMatrix } from '../frames/matrix.js';
import { MAX_K, type Neighbours, USUAL_K, allocateNeighbours } from '../search/neighbours.js';
import { hold, imagesOf, lend, outlineOf } from '../search/outline.js';
import type { PosteriorIndex, SearchOptions } from '../search/posterior-index.js';
import { counter } from '../core/progress.js';
import type { Label, Matrix, RowRange } from '../core/types.js';
import { posteriorModule } from '../wasm/search.js';
import { inOrder } from './in-order.js';
import { buffersIn } from './messages.js';
import { type Worker, runJob, tasksOf } from './pool.js';
import { type QueryBatch, type QueryJob, batchRanges, copyBatch } from './query-batches.js';
import type * as SearchTasks from './tasks/search.js';
import { type ThreadOptions, leastQueries, threadCount } from './thread-count.js';
import type { CallOptions } from './thread.js';
import { modelId, writeArrays } from './transfer.js';

type Run = (worker: Worker, indexId: number, batch: QueryBatch, options: CallOptions) => Promise<void>;

const call = tasksOf<typeof SearchTasks>('search');

function isMemoryShared(): boolean {
  return posteriorModule().settings.shared!;
}

/** The worker searches the index's own memory if that is shared, and else a copy. */
function indexIn(worker: Worker, index: PosteriorIndex): Promise<number> {
  const { edition } = index;
  const load = async (id: number): Promise<void> => {
    index.checkEdition(edition);
    const loans = isMemoryShared() ? lend(index, worker.thread.slot) : undefined;
    const images = imagesOf(index);
    await call(worker, 'open', [id, outlineOf(index), loans]);
    if (!loans) await writeArrays(worker, images);
  };
  return modelId(worker, index, load, edition);
}

/** Every batch needs these rows, and would otherwise copy them. */
function shared(rows: Int32Array): Int32Array {
  if (!isMemoryShared()) return rows;
  const copy = new Int32Array(new SharedArrayBuffer(rows.byteLength));
  copy.set(rows);
  return copy;
}

function divide(job: QueryJob, options: SearchOptions & ThreadOptions, run: Run): Promise<void> {
  const { index, queries } = job;
  const total = rowCount(queries);
  const count = Math.min(
    threadCount(options.threads, isMemoryShared() ? undefined : 1),
    Math.ceil(total / leastQueries(index, job.mode)),
  );
  const { edition } = index;
  const advance = counter(total, options.onProgress);
  // A worker's queries go through one shared buffer where they can, which leaves it no garbage.
  const buffers: SharedArrayBuffer[] = [];
  const roomFor = ({ thread: { slot } }: Worker, length: number): Float32Array => {
    if (!isMemoryShared()) return new Float32Array(length);
    if (!(buffers[slot]?.byteLength >= 4 * length))
      buffers[slot] = new SharedArrayBuffer(4 * length + 2 ** 16);
    return new Float32Array(buffers[slot], 0, length);
  };
  const work = async (worker: Worker, range: RowRange): Promise<void> => {
    const batch = copyBatch(job, range, (length) => roomFor(worker, length));
    const length = range.end - range.start;
    let counted = 0;
    const onProgress = (done: number, all: number): void => {
      const before = counted;
      advance((counted = Math.floor((done / all) * (length - 1))) - before);
    };
    const transfer = buffersIn(batch.queries.data);
    try {
      index.checkEdition(edition);
      await run(worker, await indexIn(worker, index), batch, { transfer, onProgress });
    } finally {
      index.checkEdition(edition);
    }
    advance(length - counted);
  };
  return runJob(
    count,
    options.signal,
    (workers) => inOrder({ runners: workers, batches: batchRanges(job, count), run: work }),
    hold(index),
  );
}

/** `index.search`, on workers. */
export async function search(
  index: PosteriorIndex,
  rows: Rows,
  options: SearchOptions & ThreadOptions = {},
): Promise<Neighbours> {
  const k = checkInteger('k', options.k ?? USUAL_K, 1, MAX_K);
  const { mode, among } = index.toScope(options);
  const scope = { mode, among: among && shared(among) };
  const queries = index.toQueries(rows, options.input);
  const result = allocateNeighbours(rowCount(queries), k);
  await divide(
    { index, queries, mode, spread: 0, resultBytes: 8 * k, returnsNeighbours: true },
    options,
    async (worker, id, batch, settings) => {
      const { ids, distances, counts } = await call(
        worker,
        'search',
        [id, batch.queries, batch.own, scope, k],
        settings,
      );
      result.ids.set(ids, batch.range.start * k);
      result.distances.set(distances, batch.range.start * k);
      result.counts.set(counts, batch.range.start);
    },
  );
  return index.withIds(result);
}

export async function vote(
  classifier: KnnClassifier,
  rows: Rows,
  options: PredictOptions & ThreadOptions,
  withShares: boolean,
): Promise<Outcome> {
  const request = classifier.request(rows, options);
  request.among &&= shared(request.among);
  const classes = withShares ? classifier.classes.length : 0;
  const outcome = allocateOutcome(rowCount(request.queries), classes);
  const job = {
    ...request,
    index: classifier.index,
    // Neighbours stay in the worker, so they count half.
    resultBytes: 4 * (request.k ?? ALL_ROWS_K) + 4 * classes,
  };
  const { codes, classCount } = classifier.electorate;
  const { edition } = classifier.index;
  await divide(job, options, async (worker, indexId, { queries, own, range }, settings) => {
    const id = await modelId(
      worker,
      classifier,
      (newId) => call(worker, 'setLabels', [newId, indexId, codes, classCount]),
      edition,
    );
    const { winners, shares } = await call(
      worker,
      'vote',
      [indexId, id, { ...request, queries }, own, withShares],
      settings,
    );
    outcome.winners.set(winners, range.start);
    outcome.shares?.set(shares!, range.start * classes);
  });
  return outcome;
}

/** `classifier.predict`, on workers. */
export async function predict<L extends Label>(
  classifier: KnnClassifier<L>,
  queries: Rows,
  options: PredictOptions & ThreadOptions = {},
): Promise<L[]> {
  return classifier.labelsOf(await vote(classifier, queries, options, false));
}

/** `classifier.predictProba`, on workers. */
export async function predictProba(
  classifier: KnnClassifier,
  queries: Rows,
  options: PredictOptions & ThreadOptions = {},
): Promise<Matrix> {
  return { data: (await vote(classifier, queries, options, true)).shares!, dim: classifier.classes.length };
}

/** `classifier.evaluate`, on workers. */
export async function evaluate<L extends Label>(
  classifier: KnnClassifier<L>,
  queries: Rows,
  labels: LabelList,
  options: PredictOptions & ThreadOptions = {},
): Promise<Evaluation<L>> {
  const matrix = orderColumns(toMatrix(queries, classifier.index.dim), classifier.index.columns);
  const truth = classifier.matchLabels(matrix, labels);
  return score(matrix, await predict(classifier, matrix, options), classifier.classes, truth);
}
