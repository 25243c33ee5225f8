import { PosteriorIndex } from 'earshot';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buckets, chooseBuckets, rowOf, unitRows } from '../../bench/baseline/posteriors.js';
import { head, normal, rowsFrom, seeded, softmaxRows } from '../../bench/synthetic.js';
import { expectNearest, expectSameNeighbours, faultOf } from '../support/neighbours.js';

const KINDS = {
  peaked: (count, dim, seed) => softmaxRows(count, dim, 5, seed),
  flat: (count, dim, seed) => softmaxRows(count, dim, 0.2, seed),
  'near one-hot'(count, dim, seed) {
    const random = seeded(seed);
    return rowsFrom(count, dim, (row, c) => (c === row % 2 ? 1 : Math.exp(3 * normal(random) - 20)));
  },
  duplicate(count, dim, seed) {
    const [random, distinct] = [seeded(seed), softmaxRows(200, dim, 2, 7).data];
    const picks = Array.from({ length: count }, () => Math.floor(200 * random() ** 8));
    return rowsFrom(count, dim, (row, c) => distinct[picks[row] * dim + c]);
  },
  coarse(count, dim, seed) {
    const random = seeded(seed);
    return rowsFrom(count, dim, (row, c) => Math.floor(3 * random() ** 4) + Number(c === row % dim));
  },
  'independent detectors'(count, dim, seed) {
    const random = seeded(seed);
    return {
      data: Float32Array.from({ length: count * dim }, () => 1 / (1 + Math.exp(4 * normal(random) + 2))),
      dim,
    };
  },
};

describe.each(Object.keys(KINDS))('%s rows', (kind) => {
  test('exact finds the neighbours of a float64 scan, at any shape', () => {
    const shape = fc.record({
      count: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 3000 })),
      dim: fc.oneof(fc.integer({ min: 2, max: 9 }), fc.integer({ min: 2, max: 140 })),
      k: fc.oneof(fc.integer({ min: 1, max: 70 }), fc.integer({ min: 500, max: 530 })),
      bits: fc.integer({ min: 1, max: 4 }),
      minBucketSize: fc.constantFrom(1, 20, 500),
      seed: fc.nat(),
    });
    fc.assert(
      fc.property(shape, ({ count, dim, k, seed, ...options }) => {
        const [rows, queries] = [KINDS[kind](count, dim, seed), KINDS[kind](6, dim, seed + 1)];
        const index = PosteriorIndex.build(rows, options);
        const result = index.search(queries, { k });
        expectNearest(result, rows, queries);
        expectSameNeighbours(index.search(queries, { k, mode: 'exhaustive' }), result);
        index.free();
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test.each([5, 23])(
    'exact equals exhaustive bit for bit on a large batch, %i classes, in any tree',
    (dim) => {
      const [rows, queries] = [KINDS[kind](30_000, dim, 1), KINDS[kind](700, dim, 2)];
      const truth = PosteriorIndex.build(rows).search(queries, { mode: 'exhaustive' });
      for (const options of [{}, { bits: 3, minBucketSize: 40 }, { partRows: 11_000 }]) {
        expectSameNeighbours(PosteriorIndex.build(rows, options).search(queries), truth);
      }
    },
  );
});

test.each([
  [1000, 3000, 5],
  [1000, 3000, 1],
  [8192, 300, 5],
])('%i classes, %i rows, sharpness %i', (dim, count, sharpness) => {
  const [rows, queries] = [softmaxRows(count, dim, sharpness, 1), softmaxRows(12, dim, sharpness, 2)];
  expectNearest(PosteriorIndex.build(rows).search(queries), rows, queries);
});

test('identical rows come back in order of id, after scanning few', () => {
  const index = PosteriorIndex.build(rowsFrom(100_003, 3, (_, c) => c + 1));
  expect([...index.search([3, 1, 2], { k: 40 }).ids]).toEqual([...Array(40).keys()]);
  expect(index.cost([3, 1, 2], { k: 40 }).rowsScanned).toBeLessThan(200);
});

test('peaked rows are pruned', () => {
  const index = PosteriorIndex.build(softmaxRows(50_000, 8, 4, 1));
  expect(index.cost(softmaxRows(100, 8, 4, 2)).rowsScanned).toBeLessThan(1500);
});

test('one query a call gives what a batch gives', () => {
  const [rows, queries] = [softmaxRows(5000, 10, 4, 1), softmaxRows(300, 10, 4, 2)];
  const index = PosteriorIndex.build(rows, { minBucketSize: 50 });
  for (const mode of ['exact', 'single-level', 'multi-level']) {
    const singles = Array.from({ length: 300 }, (_, i) => [...index.search(rowOf(queries, i), { mode }).ids]);
    expect(singles.flat()).toEqual([...index.search(queries, { mode }).ids]);
  }
});

test('the scale of a row does not matter', () => {
  const index = PosteriorIndex.build([
    [1e-40, 0],
    [3e38, 3e38],
    [0, 5],
  ]);
  expect([
    ...index.search(
      [
        [1, 0],
        [1, 1],
        [0, 1e-30],
      ],
      { k: 1 },
    ).ids,
  ]).toEqual([0, 1, 2]);
});

describe("the paper's modes", () => {
  test('search the bucket that the plain method picks, or all rows where it is too small', () => {
    const shape = fc.record({
      kind: fc.constantFrom('peaked', 'independent detectors', 'coarse', 'flat'),
      dim: fc.integer({ min: 2, max: 35 }),
      bits: fc.integer({ min: 1, max: 4 }),
      minBucketSize: fc.constantFrom(3, 30, 5000),
      partRows: fc.constantFrom(undefined, 400),
      seed: fc.nat(),
    });
    fc.assert(
      fc.property(shape, ({ kind, dim, seed, ...options }) => {
        const [rows, queries] = [KINDS[kind](900, dim, seed), KINDS[kind](12, dim, seed + 1)];
        const [unit, unitQueries] = [unitRows(rows), unitRows(queries)];
        const index = PosteriorIndex.build(rows, options);
        const kept = index.levels.map(({ bits }) => buckets(rows, bits, options.minBucketSize));
        expect(index.levels.map((level) => [level.distinctKeys, level.buckets, level.rowsInBuckets])).toEqual(
          kept.map((level, i) => [
            buckets(rows, i + 1, 1).length,
            level.length,
            level.flatMap(({ ids }) => ids).length,
          ]),
        );
        for (const [mode, coarsest] of [
          ['single-level', options.bits],
          ['multi-level', 1],
        ]) {
          const result = index.search(queries, { k: 7, mode });
          for (let query = 0; query < 12; query++) {
            const choices = chooseBuckets(kept, rowOf(queries, query), coarsest).filter(
              ({ ids }) => ids.length >= 7,
            );
            const faults = (choices.length > 0 ? choices : [{}]).map(({ ids }) =>
              faultOf(result, unit, unitQueries, query, ids),
            );
            expect(faults).toContain(undefined);
          }
        }
        index.free();
      }),
      { seed: 2, numRuns: 80 },
    );
  });

  test('an exact 1.0 shares the top level, and the zero key is a key', () => {
    const index = PosteriorIndex.build(
      [
        [1, 0, 0],
        [0.9, 0.1, 0],
        [0.4, 0.3, 0.3],
      ],
      { bits: 1, minBucketSize: 1 },
    );
    expect(index.levels).toEqual([
      { bits: 1, distinctKeys: 2, buckets: 2, rowsInBuckets: 3, meanBucketSize: 1.5, largestBucket: 2 },
    ]);
    expect(index.search([0.49, 0.01, 0], { k: 1, mode: 'single-level' }).ids[0]).toBe(2);
    expect(index.cost([1, 0, 0], { k: 1, mode: 'single-level' }).rowsInBucket).toBe(2);
  });
});

test.each(['log-probabilities', 'logits'])('%s give the neighbours of their probabilities', (input) => {
  const rows = softmaxRows(2000, 13, 3, 1);
  rows.data[5] = 0;
  const logs = { data: rows.data.map((value) => Math.log(value) + (input === 'logits' ? 3 : 0)), dim: 13 };
  const truth = PosteriorIndex.build(rows).search(head(rows, 50), { k: 5 });
  const index = PosteriorIndex.build(logs, { input });
  expect(index.levels).toEqual(PosteriorIndex.build(rows).levels);
  for (const result of [
    index.search(head(logs, 50), { k: 5 }),
    index.search(head(rows, 50), { k: 5, input: 'probabilities' }),
  ]) {
    expect(result.ids).toEqual(truth.ids);
    expect(
      Math.max(...result.distances.map((value, i) => Math.abs(value - truth.distances[i]))),
    ).toBeLessThan(1e-6);
  }
});
