// Chooses k by cross-validation on the stored rows. A k that is too large for a class hands its queries to a commoner one.

import type { RowRange, Utterance } from '../core/types.js';
import { widenRange } from '../frames/segments.js';
import type { RowStore } from '../search/row-store.js';
import { type Fold, inPieces, itemsOutside, makeFolds, sampleRanges } from './folds.js';
import { NeighbourVote, type Voters, type Weights } from './vote.js';

/** The hashing paper's k: over all rows, in a 1-bit bucket, and in a finer one. */
export const [ALL_ROWS_K, ONE_BIT_K, FINER_K] = [150, 20, 11];
const KS = [1, 3, 5, 10, 20, 50, ALL_ROWS_K];
/** The largest k stands untested among this many rows, if classes too small for it hold under 1% of them. */
const [MANY_ROWS, SMALL_CLASS] = [20_000, 4 * ALL_ROWS_K];
/** About how many rows each round classifies. They end once no other k could be a point better. */
const ROUNDS = [250, 750, 3000];
/** A larger k is steadier, so it is preferred unless it costs more accuracy than this. */
const TOLERANCE = 0.002;
const FEW_ROWS = 2500;

/** The k of a classifier that was given none, and the number of rows that it was chosen on. */
export interface DefaultK {
  k: number;
  rows: number;
}

/** For each row of the ranges, a bit for each of KS: whether the other folds' vote gives it its own label. */
function classifyHeldOut(
  store: RowStore,
  voters: Voters,
  weights: Weights,
  fold: Fold,
  ranges: RowRange[],
): number[] {
  const { context, utterances: bounds } = store.description;
  const among = store.toHeld(itemsOutside(fold, store.span));
  const rows: number[] = [];
  const utterances = ranges.flatMap((range) => {
    if (!store.holds(range.start) || among.length === 0) return [];
    const { start, end } = widenRange(range, Math.max(-context[0], context.at(-1)!), bounds);
    for (let row = start; row < end; row++) rows.push(row);
    return { id: '', start: rows.length - (end - start), end: rows.length, range };
  });
  const queries = { ...store.readRows(rows), utterances };
  const k = Math.min(store.size, ALL_ROWS_K);
  const { neighbours } = store.search(store.plan(queries, { mode: 'exact', among }, k), k);
  const vote = new NeighbourVote(voters, queries, neighbours, 0, weights, 0);
  const results: number[] = [];
  for (const { start, end, range } of utterances) {
    for (let query = start; query < end; query++) {
      const row = rows[query];
      if (row < range.start || row >= range.end || !store.holds(row)) continue;
      let bits = 0;
      vote.open(query);
      for (const [i, voting] of KS.entries()) {
        vote.count(voting);
        if (vote.winner() === voters.codes[row]) bits |= 1 << i;
      }
      results.push(bits);
    }
  }
  return results;
}

/** Labels that come in long runs, again and again, show rows in order of time. Other rows are dealt to the folds in small blocks. */
function foldUnits(
  { span, description, kind }: RowStore,
  { codes, classCount }: Voters,
): readonly Utterance[] {
  let runs = 0;
  for (let row = 0; row < span; row++) if (codes[row] !== codes[row - 1]) runs++;
  if (kind.needsUtterances || (runs > classCount && runs < span / 2)) return description.utterances ?? [];
  return inPieces([{ start: 0, end: span }], Math.ceil(span / 1000)).map((block, i) => ({
    ...block,
    id: String(i),
  }));
}

/** It depends only on the stored rows and their labels, so a model merged from shards gets the same k. */
export function chooseDefaultK(store: RowStore, voters: Voters, weights: Weights): DefaultK {
  const { size: rows, span, description } = store;
  const sizes = new Int32Array(voters.classCount);
  for (const row of store.heldRows()) sizes[voters.codes[row]]++;
  const inSmallClasses = sizes.reduce((sum, size) => sum + (size < SMALL_CLASS ? size : 0), 0);
  if (span < 2 || (rows >= MANY_ROWS && inSmallClasses < rows / 100)) return { k: ALL_ROWS_K, rows };

  // Each range is searched with its context, so a wide context calls for long ranges.
  const length = Math.min(32, 1 + 2 * (description.context.at(-1)! - description.context[0]));
  // Where every query scans every row, the last round would take too long.
  const rounds = ROUNDS.slice(0, store.kind.scanningModes.includes('exact') ? -1 : undefined);
  const sample = rounds.reduce((a, b) => a + b);
  const { folds } = makeFolds(foldUnits(store, voters), span, {}, (held) =>
    sampleRanges(inPieces(held, length), sample / span),
  );
  const medianClass = sizes.toSorted()[sizes.length >> 1];
  const results: number[] = [];
  const rightOnlyAt = (i: number, other: number): number =>
    results.filter((bits) => (bits >> i) & ~(bits >> other) & 1).length;
  const lead = (i: number, other: number): number => rightOnlyAt(i, other) - rightOnlyAt(other, i);
  /** Two standard errors of that lead. */
  const margin = (i: number, other: number): number =>
    2 * Math.sqrt(1 + rightOnlyAt(i, other) + rightOnlyAt(other, i));
  let chosen = 0;
  let taken = 0;
  for (const size of rounds) {
    // Multiples of e, less their whole part, spread each round evenly over a fold.
    const [from, to] = [taken / sample, (taken += size) / sample];
    const isDue = (_: RowRange, i: number): boolean => (i * Math.E) % 1 >= from && (i * Math.E) % 1 < to;
    for (const fold of folds)
      results.push(...classifyHeldOut(store, voters, weights, fold, fold.tested.filter(isDue)));
    const best = KS.reduce((a, _, i) => (lead(i, a) > 0 ? i : a), 0);
    // Few rows tell the ks apart poorly. The rule of thumb, about half the root of their number, then stands unless it clearly loses.
    const slack = (k: number, i: number): number =>
      Math.max(
        k <= medianClass ? TOLERANCE * results.length : -1,
        rows <= FEW_ROWS && 5 * k * k <= rows ? margin(i, best) : -1,
      );
    chosen = KS.findLastIndex((k, i) => i === best || lead(best, i) <= slack(k, i));
    if (KS.every((_, i) => lead(i, chosen) + margin(i, chosen) < results.length / 100)) break;
  }
  return { k: KS[chosen], rows };
}
