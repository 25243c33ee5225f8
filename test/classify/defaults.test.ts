import { KnnClassifier, PosteriorIndex, mergeModels } from 'earshot';
import { fitClassifier } from 'earshot/parallel';
import { expect, test } from 'vitest';
import { normal, rowsFrom, seeded } from '../../bench/synthetic.js';

/** Rows whose own class has a lead of `lead` in its logit, over noise of spread 1. */
function labelled(count, dim, lead, classOf, seed) {
  const random = seeded(seed);
  const labels = Array.from({ length: count }, (_, row) => classOf(random(), row));
  return {
    ...rowsFrom(count, dim, (row, c) => Math.exp(normal(random) + (c === labels[row] ? lead : 0))),
    labels,
  };
}

const blankHeavy = (u) => (u < 0.85 ? 0 : 1 + Math.floor(((u - 0.85) / 0.15) * 31));
const SETS = {
  'twelve rows': [12, 3, 7, (_, row) => row % 3],
  small: [200, 10, 5, (u) => Math.floor(10 * u)],
  skewed: [3000, 20, 4, (u) => Math.floor(20 * u ** 5)],
  'blank-heavy': [5000, 32, 8, blankHeavy],
  'blank-heavy and noisy': [5000, 32, 4, blankHeavy],
  'noisy, with large classes': [4000, 3, 1.5, (u) => Math.floor(3 * u)],
};

test.each(Object.keys(SETS))('the default k is within a point of the best on a set that is %s', (name) => {
  const [count, ...shape] = SETS[name];
  const [rows, queries] = [labelled(count, ...shape, 1), labelled(4000, ...shape, 2)];
  const classifier = KnnClassifier.fit(rows, rows.labels);
  const accuracy = (options) => classifier.evaluate(queries, queries.labels, options).accuracy;
  expect(accuracy()).toBeGreaterThan(Math.max(...[1, 5, 20, 150].map((k) => accuracy({ k }))) - 0.01);
  const loaded = KnnClassifier.fromBytes(classifier.toBytes());
  expect(loaded.predict(queries)).toEqual(classifier.predict(queries, { k: classifier.describe().defaultK }));
});

test.each(['single-level', 'multi-level'])('%s loses no class of blank-heavy rows', (mode) => {
  const [rows, queries] = [1, 2].map((seed) => labelled(5000, 32, 8, blankHeavy, seed));
  const classifier = KnnClassifier.fit(rows, rows.labels, { mode });
  expect(classifier.evaluate(queries, queries.labels).accuracy).toBeGreaterThan(0.99);
});

test('buckets are kept as small as the classes need, while they still save time', () => {
  const index = PosteriorIndex.build(labelled(40_000, 32, 8, blankHeavy, 1));
  expect(index.minBucketSize).toBeLessThan(200);
  expect(index.levels[1].buckets).toBeGreaterThan(27);
});

test('the default k follows the rows as they double, and shrinks for a few of them', () => {
  const [few, many] = [12, 4000].map((count) =>
    labelled(count, 3, count > 12 ? 1.5 : 7, (_, row) => row % 3, 1),
  );
  const classifier = KnnClassifier.fit(few, few.labels);
  expect(classifier.describe().defaultK).toBeLessThan(6);
  classifier.add(many, many.labels);
  expect(classifier.describe().defaultK).toBeGreaterThan(19);
  expect(classifier.predict(few, { among: [...Array(12).keys()] })).toEqual(few.labels);
});

test('a worker, and a merge of shards, choose the same k', async () => {
  const rows = labelled(3000, ...SETS.skewed.slice(1), 1);
  const { defaultK } = KnnClassifier.fit(rows, rows.labels).describe();
  expect(defaultK).toBeLessThan(150);
  expect((await fitClassifier(rows, rows.labels)).describe().defaultK).toBe(defaultK);
  const shards = [0, 1500].map((firstId, i) =>
    KnnClassifier.fit(
      { data: rows.data.subarray(20 * firstId, 20 * (firstId + 1500)), dim: 20 },
      rows.labels.slice(firstId, firstId + 1500),
      {
        exemplarShard: { index: i + 1, count: 2, firstId, total: 3000, job: {} },
      },
    ),
  );
  expect(() => mergeModels(shards.toReversed())).toThrow(/in order/);
  expect(() => mergeModels([PosteriorIndex.build(rows)])).toThrow(/not the shards/);
  expect(mergeModels(shards).describe()).toMatchObject({ rows: 3000, defaultK });
});

test('argmax accuracy follows how the labels are numbered, and is withheld if they are not columns', () => {
  // The last class is absent, so the labels counted from 1 would also fit the columns counted from 0.
  const [rows, queries] = [1, 2].map((seed) => labelled(600, 8, 3, (u) => Math.floor(7 * u), seed));
  const evaluate = (rename, options) =>
    KnnClassifier.fit(rows, rows.labels.map(rename), { k: 5 }).evaluate(
      queries,
      queries.labels.map(rename),
      options,
    );
  const { argmaxAccuracy, accuracy } = evaluate((label) => label, { mix: 0.5 });
  expect(argmaxAccuracy).toBeGreaterThan(0.8);
  expect(evaluate((label) => label + 1, { mix: 0.5 })).toMatchObject({ argmaxAccuracy, accuracy });
  expect(evaluate((label) => (label + 3) % 7).argmaxAccuracy).toBeNull();
});

test('a confusion matrix of 40,000 labels is refused', () => {
  const rows = labelled(40_000, 2, 1, (_, row) => row, 1);
  const evaluation = KnnClassifier.fit(rows, rows.labels, { k: 1 }).evaluate([1, 2], [0]);
  expect(() => evaluation.confusion).toThrow(expect.objectContaining({ code: 'LIMIT_EXCEEDED' }));
});
