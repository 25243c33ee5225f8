import { EarshotError, PosteriorIndex } from 'earshot';
import { expect, test } from 'vitest';
import { head, softmaxRows } from '../../bench/synthetic.js';
import { expectNearest, expectSameNeighbours } from '../support/neighbours.js';

const rows = softmaxRows(1000, 5, 3, 1);
const index = PosteriorIndex.build(rows);

test.each([
  [[0.5, NaN, 0, 0, 0], /row 700 .* NaN in column 1/],
  [[0, 0, 0, 0, Infinity], /row 700 .* Infinity in column 4/],
  [[0, 0, 0, 0, 0], /row 700 .* all zeros/],
  [[0.5, 0, -2.5, 0, 0], /row 700 .* -2.5 in column 2.*log-probabilities/],
])('the row %j is refused by number', (row, message) => {
  const bad = { data: rows.data.slice(), dim: 5 };
  bad.data.set(row, 700 * 5);
  expect(() => PosteriorIndex.build(bad)).toThrow(message);
  for (const mode of ['exact', 'multi-level', 'exhaustive'])
    expect(() => index.search(bad, { mode })).toThrow(message);
  expectNearest(index.search(head(rows, 3)), rows, head(rows, 3));
});

test.each([
  [() => index.search([[1, 0]]), /2 classes, but the index has 5/],
  [() => index.search(rows, { k: 0 }), /k must be a whole number/],
  [() => index.search(rows, { mode: 'fast' }), /mode must be one of exact/],
  [() => index.search(undefined), /expected/],
  [
    () => index.search({ data: new Float32Array(5e6).fill(1), dim: 5 }, { k: 100_000 }),
    /more than memory can hold/,
  ],
  [() => PosteriorIndex.build([]), /no rows/],
  [() => PosteriorIndex.build([[1], [1]]), /width 1/],
  [() => PosteriorIndex.build([[1, 0], [1]]), /row 1 has 1 values/],
  [() => PosteriorIndex.build([[1, null]]), /row 0, column 1/],
  [() => PosteriorIndex.build({ data: new Float32Array(7), dim: 2 }), /whole rows/],
  [() => PosteriorIndex.build(rows, { bits: 5 }), /bits must be/],
  [() => PosteriorIndex.build({ ...rows, utterances: [{ id: 'a', start: 0, end: 9 }] }), /cover 9 rows/],
  [() => PosteriorIndex.build(rows, { input: 'log-probabilities' }), /cannot be positive/],
  [() => PosteriorIndex.build([[-Infinity, -Infinity]], { input: 'logits' }), /probability zero/],
  [() => PosteriorIndex.build([[3, -1]], { input: 'logits' }).search([0.3, 0.7]), /look like probabilities/],
  [
    () =>
      PosteriorIndex.build({ data: [1, 0], dim: 2, columns: ['a', 'b'] }).search({
        data: [1, 0],
        dim: 2,
        columns: ['b', 'c'],
      }),
    /exemplars' names/,
  ],
])('bad input %# gets a clear error', (call, message) => {
  expect(call).toThrow(EarshotError);
  expect(call).toThrow(message);
});

test('subarray views are read from their own offset, and left unchanged', () => {
  const view = { data: rows.data.subarray(15, 3015), dim: 5 };
  const copy = { data: view.data.slice(), dim: 5 };
  expectSameNeighbours(PosteriorIndex.build(view).search(view), PosteriorIndex.build(copy).search(copy));
  expect(view.data).toEqual(copy.data);
});

test('named columns may come in another order', () => {
  const named = PosteriorIndex.build({ data: [1, 0, 0, 0, 1, 0, 0, 0, 1], dim: 3, columns: ['a', 'b', 'c'] });
  expect([
    ...named.search({ data: [0.7, 0.2, 0.1], dim: 3, columns: ['b', 'c', 'a'] }, { k: 3 }).ids,
  ]).toEqual([1, 2, 0]);
});

test('no queries give no results', () => {
  expect(index.search([], { mode: 'multi-level' }).ids).toHaveLength(0);
});

test('results outlive their index, whose memory the next one reuses', () => {
  const first = PosteriorIndex.build(rows);
  const result = first.search(head(rows, 9));
  first.free();
  first.free();
  PosteriorIndex.build(softmaxRows(60_000, 5, 1, 2)).search(rows);
  expectNearest(result, rows, head(rows, 9));
  expect(() => first.search(rows)).toThrow(/freed/);
});

test('progress rises to its total', () => {
  const calls = [];
  PosteriorIndex.build(rows, { onProgress: (done, total) => calls.push(done / total) });
  expect(calls).toEqual(calls.toSorted((a, b) => a - b));
  expect(calls.at(-1)).toBe(1);
});

test('an index holds at most 1.25 times its rows', () => {
  const large = softmaxRows(200_000, 40, 6, 1);
  const built = PosteriorIndex.build(large);
  expect(built.byteLength / large.data.byteLength).toBeLessThan(1.25);
  expect(built.toBytes().length / large.data.byteLength).toBeLessThan(1.25);
});
