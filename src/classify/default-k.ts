// Chooses k from the exemplars, by classifying some of them from the others. A k that is too large for a class
// hands its queries to a commoner one.

import type { RowRange } from '../core/types.js';
import { widenRange } from '../frames/segments.js';
import type { Neighbours } from '../search/neighbours.js';
import type { RowStore } from '../search/row-store.js';
import { evenSample } from './label-columns.js';
import { NeighbourVote, type Voters, type Weights } from './vote.js';

/** The hashing paper's k: over all rows, in a 1-bit bucket, and in a finer one. */
export const [ALL_ROWS_K, ONE_BIT_K, FINER_K] = [150, 20, 11];
const KS = [1, 3, 5, 10, 20, 50, ALL_ROWS_K];
/** The largest k stands untested among this many rows, if classes too small for it hold under 1% of them. */
const [MANY_ROWS, SMALL_CLASS] = [20_000, 4 * ALL_ROWS_K];
/** Rows are classified in rounds, until no other k could be a point better, or this many have been. */
const [ROUND, MOST_ROWS, MOST_SCANNED_ROWS] = [250, 4000, 1000];
/** A larger k is steadier, so it is preferred unless it costs more accuracy than this. */
const TOLERANCE = 0.002;
/** Frames this close in time are near copies, and would flatter a small k. */
const CLOSE_FRAMES = 10;

/** The k of a classifier that was given none, and the number of rows that it was chosen on. */
export interface DefaultK {
  k: number;
  rows: number;
}

/** Drops from a query's neighbours the rows within `gap` of the row that it is. */
function dropClose({ ids, distances, counts, k }: Neighbours, query: number, row: number, gap: number): void {
  let kept = query * k;
  for (let slot = kept; slot < query * k + counts[query]; slot++) {
    if (Math.abs(ids[slot] - row) <= gap) continue;
    distances[kept] = distances[slot];
    ids[kept++] = ids[slot];
  }
  counts[query] = kept - query * k;
}

/** For each row of the ranges, a bit for each of KS: whether the other rows' vote gives it its own label. */
function classifyHeldOut(
  store: RowStore,
  voters: Voters,
  weights: Weights,
  ranges: RowRange[],
  gap: number,
): number[] {
  const { context, utterances: bounds } = store.description;
  const rows: number[] = [];
  const utterances = ranges.map((range) => {
    const { start, end } = widenRange(range, Math.max(-context[0], context.at(-1)!), bounds);
    for (let row = start; row < end; row++) rows.push(row);
    return { id: '', start: rows.length - (end - start), end: rows.length, range };
  });
  const queries = { ...store.readRows(rows), utterances };
  const k = Math.min(store.size, ALL_ROWS_K + 2 * gap + 1);
  const { neighbours } = store.search(store.plan(queries, { mode: 'exact' }, k), k);
  const vote = new NeighbourVote(voters, queries, neighbours, 0, weights, 0);
  const results: number[] = [];
  for (const { start, end, range } of utterances) {
    for (let query = start; query < end; query++) {
      const row = rows[query];
      if (row < range.start || row >= range.end || !store.holds(row)) continue;
      dropClose(neighbours, query, row, gap);
      vote.open(query);
      results.push(
        KS.reduce(
          (bits, voting, i) => (
            vote.count(voting),
            bits | (Number(vote.winner() === voters.codes[row]) << i)
          ),
          0,
        ),
      );
    }
  }
  return results;
}

/** It depends only on the stored rows and their labels, so a model merged from shards gets the same k. */
export function chooseDefaultK(store: RowStore, voters: Voters, weights: Weights): DefaultK {
  const { size: rows, span, description } = store;
  const sizes = new Int32Array(voters.classCount);
  let runs = 0;
  for (let row = 0; row < span; row++) {
    if (rows === span || store.holds(row)) sizes[voters.codes[row]]++;
    if (voters.codes[row] !== voters.codes[row - 1]) runs++;
  }
  if (rows >= MANY_ROWS && sizes.reduce((sum, size) => sum + (size < SMALL_CLASS ? size : 0), 0) < rows / 100)
    return { k: ALL_ROWS_K, rows };

  // Labels that come in many long runs show that the rows are in order of time.
  const reach = description.context.at(-1)! - description.context[0];
  const gap =
    runs > 2 * sizes.length && runs < span / 2 ? Math.min(CLOSE_FRAMES + reach, Math.floor(rows / 200)) : 0;
  // Each range is searched with its context, so a wide context calls for long ranges.
  const length = Math.min(32, 1 + 2 * reach);
  const most = store.kind.scanningModes.includes('exact') ? MOST_SCANNED_ROWS : MOST_ROWS;
  const ranges = Array.from(evenSample(Math.ceil(span / length), Math.ceil(most / length)), (i) => i * length)
    .filter((start) => store.holds(start))
    .map((start) => ({
      start,
      end: Math.min(
        start + length,
        widenRange({ start, end: start + 1 }, length - 1, description.utterances).end,
      ),
    }));
  const rounds = Math.ceil((ranges.length * length) / ROUND);
  const medianClass = sizes.toSorted()[sizes.length >> 1];
  const results: number[] = [];
  const rightOnlyAt = (i: number, other: number): number =>
    results.filter((bits) => (bits >> i) & ~(bits >> other) & 1).length;
  const lead = (i: number, other: number): number => rightOnlyAt(i, other) - rightOnlyAt(other, i);
  let chosen = 0;
  for (let round = 0; round < rounds; round++) {
    const own = ranges.filter((_, i) => Math.floor(((i * Math.E) % 1) * rounds) === round);
    results.push(...classifyHeldOut(store, voters, weights, own, gap));
    const best = KS.reduce((a, _, i) => (lead(i, a) > 0 ? i : a), 0);
    chosen = KS.findLastIndex(
      (k, i) => i === best || (k <= medianClass && lead(best, i) <= TOLERANCE * results.length),
    );
    // Two standard errors of a paired difference.
    const margin = (i: number): number => 2 * Math.sqrt(1 + rightOnlyAt(i, chosen) + rightOnlyAt(chosen, i));
    if (KS.every((_, i) => lead(i, chosen) + margin(i) < results.length / 100)) break;
  }
  return { k: KS[chosen], rows };
}
