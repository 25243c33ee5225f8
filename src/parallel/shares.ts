// Cuts a call's queries into shares for the workers.

import { STRETCH } from '../search/context/searcher.js';
import { withSpread } from '../classify/election.js';
import { rowCount } from '../frames/matrix.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import type { Posteriors } from '../frames/row-buffer.js';
import type { Mode } from '../search/searcher.js';
import { utteranceAt } from '../frames/segments.js';
import type { RowRange } from '../core/types.js';
import { nodeThreads } from './messages.js';

/** The bytes of a share's queries and of its results, which the main thread copies in one go. */
const MOST_BYTES = 2 ** 23;
/** Where there is no page to stall, and the neighbours are kept anyway. */
const MOST_SEARCH_BYTES = 2 ** 25;
const ROUND = 0.85;
/** Values that a share should compare at least, if every row were scanned, to repay sending it. */
const [LEAST_PRUNED, LEAST_SCANNED] = [1e10, 2e9];

export interface Sharing {
  index: PosteriorIndex;
  queries: Posteriors;
  mode: Mode;
  spread: number;
  /** What each query adds to that. */
  resultBytes: number;
  keepsNeighbours?: boolean;
}

export interface Share {
  /** Among all the queries. */
  range: RowRange;
  /** A copy of those rows and the ones around them that they depend on, and their place in it. */
  queries: Posteriors;
  own: RowRange;
}

export function leastShare({ index, mode }: Pick<Sharing, 'index' | 'mode'>): number {
  const scans = mode === 'exhaustive' || (mode === 'exact' && index.context.length > 1);
  return Math.min(2048, Math.ceil((scans ? LEAST_SCANNED : LEAST_PRUNED) / (index.size * index.dim)));
}

function stretchStart({ utterances }: Posteriors, row: number): number {
  return row - ((row - utterances![utteranceAt(utterances!, row)].start) % STRETCH);
}

/** `room` gives an array of a length. */
export function copyOut(
  { index, queries, mode, spread }: Sharing,
  range: RowRange,
  room: (length: number) => Float32Array,
): Share {
  const { data, dim, input, utterances = [], firstRow = 0 } = queries;
  const searched = withSpread(queries, range, spread);
  if (mode === 'tracking') searched.start = stretchStart(queries, searched.start);
  const { start, end } = withSpread(queries, searched, Math.max(-index.context[0], index.context.at(-1)!));
  // Utterances keep their whole length, and so may start before the copy does.
  const shifted = utterances
    .slice(utteranceAt(utterances, start), utteranceAt(utterances, end - 1) + 1)
    .map(({ id, start: from, end: to }) => ({ id, start: from - start, end: to - start }));
  const copy = room((end - start) * dim);
  copy.set(data.subarray(start * dim, end * dim));
  return {
    range,
    queries: { data: copy, dim, input, utterances: shifted, firstRow: firstRow + start },
    own: { start: range.start - start, end: range.end - start },
  };
}

/** Large shares search faster, and small ones finish together; so each round of them takes most of what is left. */
export function* sharesOf(sharing: Sharing, threads: number): Generator<RowRange, void> {
  const { queries, mode, resultBytes } = sharing;
  const total = rowCount(queries);
  const bytes = sharing.keepsNeighbours && nodeThreads() ? MOST_SEARCH_BYTES : MOST_BYTES;
  const most = Math.ceil(bytes / (4 * queries.dim + resultBytes));
  for (let start = 0, end, fair = total, given = 0; start < total; start = end) {
    if (threads > 1 && given++ % threads === 0) fair = Math.ceil((ROUND * (total - start)) / threads);
    end = Math.min(total, start + Math.min(most, Math.max(fair, leastShare(sharing))));
    // Tracking that starts inside a stretch must first repeat the stretch so far.
    if (mode === 'tracking' && end < total && stretchStart(queries, end) > start)
      end = stretchStart(queries, end);
    yield { start, end };
  }
}
