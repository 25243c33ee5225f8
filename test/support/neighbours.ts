import { expect } from 'vitest';
import { distance, scan, unitRows } from '../../bench/baseline/posteriors.js';

/** How far float32 rounding of unit rows can move a distance: each value by 2^-24 of itself. */
export function tolerance(rows, id, queries, query) {
  let error = 0;
  for (let c = 0; c < rows.dim; c++) {
    const [x, y] = [rows.data[id * rows.dim + c], queries.data[query * rows.dim + c]];
    const slip = Math.min(2 ** -23 * (x + y), Math.abs(1 - x) + Math.abs(1 - y)) + 2e-18;
    error += Math.abs(x - y) * slip + slip * slip;
  }
  return error + distance(rows, id, queries, query) * (rows.dim + 4) * 2 ** -24;
}

/** The first way in which a query's result differs from a float64 scan of unit rows by more than rounding. */
export function faultOf(result, rows, queries, query, ids?) {
  const truth = scan(rows, queries, query, result.k, ids);
  const slots = [query * result.k, (query + 1) * result.k];
  const [found, distances] = [result.ids.slice(...slots), result.distances.slice(...slots)];
  if (result.counts[query] !== truth.length)
    return `query ${query} has ${result.counts[query]} rows, not ${truth.length}`;
  if (new Set(found.slice(0, truth.length)).size !== truth.length) return `query ${query} repeats a row`;
  for (const [rank, id] of found.entries()) {
    const place = `query ${query}, rank ${rank}`;
    if (rank >= truth.length) {
      if (id !== -1 || distances[rank] !== Infinity) return `${place} is not empty`;
      continue;
    }
    if (ids && !ids.includes(id)) return `${place} is outside the bucket`;
    const real = distance(rows, id, queries, query);
    const slack = tolerance(rows, id, queries, query);
    if (!(Math.abs(distances[rank] - real) <= slack)) return `${place} says ${distances[rank]} for ${real}`;
    const best = truth[rank];
    if (real > best.distance + 2 * (slack + tolerance(rows, best.id, queries, query)))
      return `${place} is ${id} at ${real}, not ${best.id} at ${best.distance}`;
    if (rank > 0 && (distances[rank - 1] - distances[rank] || found[rank - 1] - id) > 0)
      return `${place} is out of order`;
  }
  return undefined;
}

export function expectNearest(result, rows, queries) {
  const [unit, unitQueries] = [unitRows(rows), unitRows(queries)];
  expect(result.counts).toHaveLength(queries.data.length / queries.dim);
  expect(
    [...result.counts.keys()].flatMap((query) => faultOf(result, unit, unitQueries, query) ?? []),
  ).toEqual([]);
}

/** toEqual is slow on large arrays. */
export function expectSameNeighbours(actual, expected) {
  for (const field of ['ids', 'distances', 'counts']) {
    expect(actual[field].length).toBe(expected[field].length);
    expect(actual[field].findIndex((value, i) => value !== expected[field][i])).toBe(-1);
  }
}
