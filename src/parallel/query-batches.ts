// Cuts a call's queries into batches for the workers.

import { STRETCH } from '../search/context/searcher.js';
import { rowCount } from '../frames/matrix.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import type { CheckedRows } from '../frames/row-buffer.js';
import type { Mode } from '../search/modes.js';
import { utteranceAt, widenRange } from '../frames/segments.js';
import type { RowRange } from '../core/types.js';
import { nodeThreads } from './messages.js';
import { leastQueries } from './thread-count.js';

/** The most bytes in a batch's queries and results, which the calling thread copies without a break. */
const MOST_BYTES = 2 ** 23;
/** The same for `search` in Node, where no page can stall and the neighbours stay in memory anyway. */
const MOST_SEARCH_BYTES = 2 ** 25;
/** The fraction of the remaining queries that each round of batches takes. */
const ROUND = 0.85;

export interface QueryPlan {
  index: PosteriorIndex;
  queries: CheckedRows;
  mode: Mode;
  spread: number;
  /** The size of one query's results. */
  resultBytes: number;
  returnsNeighbours?: boolean;
}

export interface QueryBatch {
  /** The batch's rows among all the queries. */
  range: RowRange;
  /** A copy of those rows, and of the ones around them that their results depend on. */
  queries: CheckedRows;
  /** The batch's rows in that copy. */
  own: RowRange;
}

function stretchStart({ utterances }: CheckedRows, row: number): number {
  return row - ((row - utterances![utteranceAt(utterances!, row)].start) % STRETCH);
}

/** `allocate` gives the array to copy into. */
export function copyBatch(
  { index, queries, mode, spread }: QueryPlan,
  range: RowRange,
  allocate: (length: number) => Float32Array,
): QueryBatch {
  const { data, dim, input, utterances = [] } = queries;
  const searched = widenRange(range, spread, utterances);
  if (mode === 'tracking') searched.start = stretchStart(queries, searched.start);
  const { start, end } = widenRange(searched, Math.max(-index.context[0], index.context.at(-1)!), utterances);
  // Utterances keep their whole length, and so may start before the copy does.
  const shifted = utterances
    .slice(utteranceAt(utterances, start), utteranceAt(utterances, end - 1) + 1)
    .map(({ id, start: from, end: to }) => ({ id, start: from - start, end: to - start }));
  const copy = allocate((end - start) * dim);
  copy.set(data.subarray(start * dim, end * dim));
  return {
    range,
    queries: { data: copy, dim, input, utterances: shifted },
    own: { start: range.start - start, end: range.end - start },
  };
}

/** Large batches search faster, and small ones finish together. So each round takes most of what is left. */
export function* batchRanges(plan: QueryPlan, threads: number): Generator<RowRange, void> {
  const { queries, mode, resultBytes } = plan;
  const total = rowCount(queries);
  const bytes = plan.returnsNeighbours && nodeThreads() ? MOST_SEARCH_BYTES : MOST_BYTES;
  const most = Math.ceil(bytes / (4 * queries.dim + resultBytes));
  for (let start = 0, end, fair = total, given = 0; start < total; start = end) {
    if (threads > 1 && given++ % threads === 0) fair = Math.ceil((ROUND * (total - start)) / threads);
    end = Math.min(total, start + Math.min(most, Math.max(fair, leastQueries(plan.index, mode))));
    // Tracking that starts inside a stretch must first repeat the stretch so far.
    if (mode === 'tracking' && end < total && stretchStart(queries, end) > start)
      end = stretchStart(queries, end);
    yield { start, end };
  }
}
