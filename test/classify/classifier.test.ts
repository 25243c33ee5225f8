import { KnnClassifier } from 'earshot';
import { expect, test } from 'vitest';
import { scan, unitRows, vote } from '../../bench/baseline/posteriors.js';
import { seeded, softmaxRows } from '../../bench/synthetic.js';

const random = seeded(3);
const [rows, queries] = [softmaxRows(3000, 6, 2, 1), softmaxRows(60, 6, 2, 2)];
const labels = Array.from({ length: 3000 }, () => ['x', 'b', 'm'][Math.floor(3 * random())]);

test.each([
  ['uniform', 4],
  ['uniform', 150],
  ['distance', 9],
])('%s votes with k = %s equal a plain count', (weights, k) => {
  const classifier = KnnClassifier.fit(rows, labels, { k, weights });
  const [predictions, shares] = [classifier.predict(queries), classifier.predictProba(queries)];
  expect(classifier.classes).toEqual(['b', 'm', 'x']);
  for (let query = 0; query < 60; query++) {
    const votes = vote(scan(unitRows(rows), unitRows(queries), query, k), labels, weights === 'distance');
    expect(predictions[query]).toBe([...votes].reduce((best, next) => (next[1] > best[1] ? next : best))[0]);
    for (const [c, label] of classifier.classes.entries())
      expect(shares.data[query * 3 + c]).toBeCloseTo(votes.get(label) ?? 0, 4);
  }
});

test('on many rows, the hashed modes vote with 20 in a 1-bit bucket, and 11 in a finer one', () => {
  const many = softmaxRows(30_000, 6, 2, 1);
  const alternating = Array.from({ length: 30_000 }, (_, row) => row % 30);
  const voters = (bits, mode) => {
    const classifier = KnnClassifier.fit(many, alternating, { bits, mode, minBucketSize: 400 });
    const shares = classifier.predictProba(queries).data;
    const least = (query) => Math.min(...shares.subarray(30 * query, 30 * query + 30).filter(Boolean));
    return new Set(Array.from({ length: 60 }, (_, query) => Math.round(1 / least(query))));
  };
  expect(voters(1, 'single-level')).toEqual(new Set([20]));
  expect(voters(2, 'single-level')).toEqual(new Set([11]));
  expect(voters(2, 'multi-level')).toEqual(new Set([11, 20]));
});

test('exact matches take the whole weighted vote, and empty slots none', () => {
  const classifier = KnnClassifier.fit(
    [
      [1, 0],
      [0.9, 0.1],
      [0.8, 0.2],
    ],
    Int8Array.of(7, -1, -1),
    { k: 150 },
  );
  expect([...classifier.predictProba([1, 0], { weights: 'distance' }).data]).toEqual([0, 1]);
  expect([...classifier.predictProba([1, 0]).data]).toEqual([2 / 3, 1 / 3].map(Math.fround));
});

test('evaluate gives accuracy, argmax accuracy and the confusion matrix', () => {
  const data = [0.9, 0.1, 0, 0.55, 0.45, 0];
  const asked = [
    [0.95, 0.05, 0],
    [0.6, 0.4, 0],
    [0.1, 0.9, 0],
    [0.5, 0, 0.6],
  ];
  const byNumber = KnnClassifier.fit({ data, dim: 3, columns: ['a', 'b', 'c'] }, [0, 1], { k: 1 });
  expect({ ...byNumber.evaluate(asked, [0, 1, 0, 2]) }).toEqual({
    accuracy: 0.5,
    argmaxAccuracy: 0.5,
    confusion: {
      labels: [0, 1, 2],
      counts: [
        [1, 1, 0],
        [0, 1, 0],
        [1, 0, 0],
      ],
    },
    predictions: [0, 1, 1, 0],
  });
  expect(byNumber.evaluate(asked, ['a', 'b', 'b', 'c'])).toMatchObject({
    accuracy: 0.75,
    argmaxAccuracy: 0.75,
  });
  const byName = KnnClassifier.fit({ data, dim: 3, columns: ['a', 'b', 'c'] }, ['a', 'b'], { k: 1 });
  expect(byName.evaluate(asked, ['a', 'b', 'b', 'a'])).toMatchObject({ accuracy: 1, argmaxAccuracy: 0.5 });
  const unnamed = KnnClassifier.fit({ data, dim: 3 }, ['a', 'b']);
  expect(unnamed.evaluate(asked, ['a', 'b', 'b', 'a']).argmaxAccuracy).toBeNull();
  expect(() => unnamed.evaluate(asked, ['A', 'B', 'B', 'A'])).toThrow(/none of the labels/);
});

test('more queries than one block holds are classified in order', () => {
  const many = softmaxRows(3000, 6, 2, 5);
  const classifier = KnnClassifier.fit(rows, labels, { k: 3000, weights: 'distance' });
  const tail = { data: many.data.subarray(-6 * 250), dim: 6 };
  expect(classifier.predict(many).slice(-250)).toEqual(classifier.predict(tail));
});

test.each([
  [[1], /1 labels for 2 rows/],
  [[1, NaN], /label of row 1/],
  [[1, 'a'], /label of row 1/],
  [undefined, /no labels/],
])('the labels %j are refused', (bad, message) => {
  expect(() =>
    KnnClassifier.fit(
      [
        [1, 0],
        [0, 1],
      ],
      bad,
    ),
  ).toThrow(message);
});
