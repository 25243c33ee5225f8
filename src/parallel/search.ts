// Search and classification, with the queries divided among workers.

import {
  CLASSIFY_OPTIONS,
  type Classified,
  type ClassifyOptions,
  type KnnClassifier,
  PREDICT_OPTIONS,
  type PredictOptions,
  evaluationOf,
  labelledStoreOf,
  startClassifying,
} from '../classify/classifier.js';
import type { Evaluation } from '../classify/evaluation.js';
import type { LabelList } from '../classify/labels.js';
import { checkInteger, checkOptions } from '../core/options.js';
import { counter } from '../core/progress.js';
import type { Label, Matrix, Progress, RowRange } from '../core/types.js';
import { type Rows, rowCount } from '../frames/matrix.js';
import { type Posteriorgram, type RowOptions, toPosteriorgramAsync } from '../frames/posteriorgram.js';
import { MAX_K, type Neighbours, USUAL_K, allocateNeighbours } from '../search/neighbours.js';
import {
  type PosteriorIndex,
  SEARCH_OPTIONS,
  type SearchOptions,
  storeOf,
  toScope,
} from '../search/posterior-index.js';
import type { RowStore } from '../search/row-store.js';
import { layoutOf, partBytes, retain, sharedMemories } from '../search/sharing.js';
import { posteriorModule } from '../wasm/search.js';
import { inOrder } from './in-order.js';
import { buffersIn } from './messages.js';
import { type Job, type Worker, runJob, tasksOf } from './pool.js';
import { type QueryBatch, type QueryPlan, batchRanges, copyBatch } from './query-batches.js';
import type * as SearchTasks from './tasks/search.js';
import { THREAD_OPTIONS, type ThreadOptions, leastQueries } from './thread-count.js';
import type { CallOptions } from './thread.js';
import { modelId, writeArrays } from './transfer.js';

type Run = (worker: Worker, storeId: number, batch: QueryBatch, options: CallOptions) => Promise<void>;

const call = tasksOf<typeof SearchTasks>('search');

function isMemoryShared(): boolean {
  return posteriorModule().settings.shared!;
}

/** The worker searches the index's own memory if that is shared, and else a copy. */
function storeIn(worker: Worker, store: RowStore): Promise<number> {
  const { revision } = store;
  const load = async (id: number): Promise<void> => {
    store.checkRevision(revision);
    const memories = isMemoryShared() ? sharedMemories(store, worker.thread.slot) : undefined;
    const bytes = partBytes(store);
    await call(worker, 'open', [id, layoutOf(store), memories]);
    if (!memories) await writeArrays(worker, bytes);
  };
  return modelId(worker, store, load, revision);
}

/** Every batch needs these rows, and would otherwise copy them. */
function shared(rows: Int32Array): Int32Array {
  if (!isMemoryShared()) return rows;
  const copy = new Int32Array(new SharedArrayBuffer(rows.byteLength));
  copy.set(rows);
  return copy;
}

/** The check lets other work run, which may change the index. */
async function checkQueries(index: PosteriorIndex, rows: Rows, options: RowOptions): Promise<Posteriorgram> {
  const { revision } = storeOf(index);
  const queries = await toPosteriorgramAsync(rows, options, index);
  storeOf(index).checkRevision(revision);
  return queries;
}

function runBatches(job: Job, plan: QueryPlan, onProgress: Progress | undefined, run: Run): Promise<void> {
  const [store, total] = [storeOf(plan.index), rowCount(plan.queries)];
  const { revision } = store;
  const most = Math.ceil(total / leastQueries(plan.index, plan.mode));
  const workers = job.workers(most, isMemoryShared() ? undefined : 1);
  job.onEnd = retain(store);
  const advance = counter(total, onProgress);
  // A worker's queries go through one shared buffer where they can, which leaves it no garbage.
  const buffers: SharedArrayBuffer[] = [];
  const bufferFor = ({ thread: { slot } }: Worker, length: number): Float32Array => {
    if (!isMemoryShared()) return new Float32Array(length);
    if (!(buffers[slot]?.byteLength >= 4 * length))
      buffers[slot] = new SharedArrayBuffer(4 * length + 2 ** 16);
    return new Float32Array(buffers[slot], 0, length);
  };
  const work = async (worker: Worker, range: RowRange): Promise<void> => {
    const batch = copyBatch(plan, range, (length) => bufferFor(worker, length));
    const length = range.end - range.start;
    let counted = 0;
    const report = (done: number, all: number): void => {
      const before = counted;
      advance((counted = Math.floor((done / all) * (length - 1))) - before);
    };
    const transfer = buffersIn(batch.queries.data);
    try {
      store.checkRevision(revision);
      await run(worker, await storeIn(worker, store), batch, { transfer, onProgress: report });
    } finally {
      store.checkRevision(revision);
    }
    advance(length - counted);
  };
  return inOrder({ runners: workers, batches: batchRanges(plan, workers.length), run: work });
}

/** `index.search`, on workers. */
export function search(
  index: PosteriorIndex,
  rows: Rows,
  options: SearchOptions & ThreadOptions = {},
): Promise<Neighbours> {
  return runJob(options, SEARCH_OPTIONS, async (job) => {
    const store = storeOf(index);
    const queries = await checkQueries(index, rows, options);
    const k = checkInteger('k', options.k ?? USUAL_K, 1, MAX_K);
    const { mode, among } = toScope(store, queries, options);
    const scope = { mode, among: among && shared(among) };
    const result = allocateNeighbours(queries.frames, k);
    const plan = { index, queries, mode, spread: 0, resultBytes: 8 * k, returnsNeighbours: true };
    await runBatches(job, plan, options.onProgress, async (worker, id, batch, settings) => {
      const found = await call(worker, 'search', [id, batch.queries, batch.own, scope, k], settings);
      result.ids.set(found.ids, batch.range.start * k);
      result.distances.set(found.distances, batch.range.start * k);
      result.counts.set(found.counts, batch.range.start);
    });
    return store.withIds(result);
  });
}

/** `classifier.classify`, on workers. */
export function classify<L extends Label>(
  classifier: KnnClassifier<L>,
  rows: Rows,
  options: ClassifyOptions & ThreadOptions = {},
): Promise<Classified<L>> {
  return runJob(options, CLASSIFY_OPTIONS, async (job) => {
    const [labelled, { index }] = [labelledStoreOf(classifier), classifier];
    const checked = await checkQueries(index, rows, options);
    const { request, outcome, finish } = startClassifying(labelled, checked, options);
    request.among &&= shared(request.among);
    const [{ labels }, { revision }] = [labelled, labelled.store];
    const classes = options.shares ? labels.classes.length : 0;
    // Neighbours stay in the worker, so they count half.
    const plan = { ...request, index, resultBytes: 4 * request.k + 4 * classes };
    await runBatches(job, plan, options.onProgress, async (worker, storeId, batch, settings) => {
      const { queries, own, range } = batch;
      const load = (id: number): Promise<void> =>
        call(worker, 'setLabels', [id, storeId, labels, labelled.settings]);
      const id = await modelId(worker, labelled, load, revision);
      const votes = await call(worker, 'vote', [id, { ...request, queries }, own, classes > 0], settings);
      outcome.winners.set(votes.winners, range.start);
      outcome.shares?.set(votes.shares!, range.start * classes);
    });
    return finish();
  });
}

function checkPredictOptions(options: PredictOptions & ThreadOptions): PredictOptions & ThreadOptions {
  return checkOptions(options, { ...PREDICT_OPTIONS, ...THREAD_OPTIONS });
}

/** `classifier.predict`, on workers. */
export async function predict<L extends Label>(
  classifier: KnnClassifier<L>,
  queries: Rows,
  options: PredictOptions & ThreadOptions = {},
): Promise<L[]> {
  return (await classify(classifier, queries, checkPredictOptions(options))).predictions;
}

/** `classifier.predictProba`, on workers. */
export async function predictProba(
  classifier: KnnClassifier,
  queries: Rows,
  options: PredictOptions & ThreadOptions = {},
): Promise<Matrix> {
  return (await classify(classifier, queries, { ...checkPredictOptions(options), shares: true })).shares!;
}

/** `classifier.evaluate`, on workers. */
export async function evaluate<L extends Label>(
  classifier: KnnClassifier<L>,
  queries: Rows,
  labels: LabelList,
  options: PredictOptions & ThreadOptions = {},
): Promise<Evaluation<L>> {
  return evaluationOf(
    await classify(classifier, queries, { ...checkPredictOptions(options), labels: labels ?? [] }),
  );
}
