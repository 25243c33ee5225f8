// Search and classification, with the queries shared among workers.

import { checkInteger } from '../core/options.js';
import type { KnnClassifier, PredictOptions } from '../classify/classifier.js';
import { ALL_ROWS_K, type Outcome, allocateOutcome } from '../classify/election.js';
import { type Evaluation, evaluate as score } from '../classify/evaluation.js';
import type { LabelList } from '../classify/labels.js';
import { type Rows, orderColumns, rowCount, toMatrix } from '../frames/matrix.js';
import { MAX_K, type Neighbours, USUAL_K, allocateNeighbours } from '../search/neighbours.js';
import { hold } from '../search/outline.js';
import type { PosteriorIndex, SearchOptions } from '../search/posterior-index.js';
import { counter } from '../core/progress.js';
import type { Label, Matrix, RowRange } from '../core/types.js';
import { inOrder } from './in-order.js';
import { buffersIn } from './messages.js';
import { type ThreadOptions, coreCount, threadCount } from './pool.js';
import { type Share, type Sharing, copyOut, leastShare, sharesOf } from './shares.js';
import { type Worker, isMemoryShared, pool, shareIndex, shareLabels } from './sharing.js';
import type { CallOptions } from './thread.js';

type Run = (worker: Worker, indexId: number, share: Share, options: CallOptions) => Promise<void>;

/** Every share needs these rows, and would otherwise copy them. */
function shared(rows: Int32Array): Int32Array {
  if (!isMemoryShared()) return rows;
  const copy = new Int32Array(new SharedArrayBuffer(rows.byteLength));
  copy.set(rows);
  return copy;
}

function divide(sharing: Sharing, options: SearchOptions & ThreadOptions, run: Run): Promise<void> {
  const { index, queries } = sharing;
  const total = rowCount(queries);
  const count = Math.min(
    threadCount(options, isMemoryShared() ? coreCount() : 1),
    Math.ceil(total / leastShare(sharing)),
  );
  const { edition } = index;
  const advance = counter(total, options.onProgress);
  // A worker's queries go through one shared buffer where they can, which leaves it no garbage.
  const buffers: SharedArrayBuffer[] = [];
  const roomFor = ({ place }: Worker, length: number): Float32Array => {
    if (!isMemoryShared()) return new Float32Array(length);
    if (!(buffers[place]?.byteLength >= 4 * length))
      buffers[place] = new SharedArrayBuffer(4 * length + 2 ** 16);
    return new Float32Array(buffers[place], 0, length);
  };
  const work = async (worker: Worker, range: RowRange): Promise<void> => {
    const share = copyOut(sharing, range, (length) => roomFor(worker, length));
    const length = range.end - range.start;
    let counted = 0;
    const onProgress = (done: number, all: number): void => {
      const before = counted;
      advance((counted = Math.floor((done / all) * (length - 1))) - before);
    };
    const transfer = buffersIn(share.queries.data);
    try {
      index.checkEdition(edition);
      await run(worker, await shareIndex(worker, index), share, { transfer, onProgress });
    } finally {
      index.checkEdition(edition);
    }
    advance(length - counted);
  };
  return pool.run(
    count,
    options.signal,
    (workers) => inOrder(workers, sharesOf(sharing, count), work),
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
    { index, queries, mode, spread: 0, resultBytes: 8 * k, keepsNeighbours: true },
    options,
    async (worker, id, share, settings) => {
      const { ids, distances, counts } = await worker.call(
        'search',
        [id, share.queries, share.own, scope, k],
        settings,
      );
      result.ids.set(ids, share.range.start * k);
      result.distances.set(distances, share.range.start * k);
      result.counts.set(counts, share.range.start);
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
  const sharing = {
    ...request,
    index: classifier.index,
    // Neighbours stay in the worker, so they count half.
    resultBytes: 4 * (request.k ?? ALL_ROWS_K) + 4 * classes,
  };
  await divide(sharing, options, async (worker, indexId, { queries, own, range }, settings) => {
    const id = await shareLabels(worker, classifier, indexId);
    const { winners, shares } = await worker.call(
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
