import { KnnClassifier } from 'earshot';
import { loadLabels, loadMatrix } from 'earshot/node';
import { expect, test } from 'vitest';
import { everyNth } from '../../bench/synthetic.js';
import { dataPath } from '../support/files.js';
import { expectNearest, expectSameNeighbours } from '../support/neighbours.js';

const path = (name) => dataPath('posteriors', name);
const [exemplars, queries] = ['exemplars.npy', 'queries.npy'].map((name) => loadMatrix(path(name)));
const [labels, truth] = ['exemplar-labels.npy', 'query-labels.npy'].map((name) => loadLabels(path(name)));
const classifier = KnnClassifier.fit(exemplars, labels);

const expectAccuracy = (model, options, reference) =>
  expect(Math.abs(100 * model.evaluate(queries, truth, options).accuracy - reference)).toBeLessThan(0.3);

test('exact search finds the neighbours of a float64 scan', () => {
  const [few, more] = [everyNth(queries, 250), everyNth(queries, 17)];
  expectNearest(classifier.index.search(few), exemplars, few);
  expectSameNeighbours(classifier.index.search(more), classifier.index.search(more, { mode: 'exhaustive' }));
});

test('argmax accuracy is the reference figure', () => {
  expect(100 * classifier.evaluate(queries, truth, { k: 1 }).argmaxAccuracy).toBeCloseTo(68.86, 2);
});

test.each([
  [undefined, 69.11],
  [20, 68.4],
  [11, 67.47],
  [1, 59.77],
])('accuracy over all rows with k = %s', (k, reference) => {
  expectAccuracy(classifier, { k }, reference);
});

// The reference counts an exact 1.0 as a level of its own, which makes 4 more keys.
test.each([
  [1, 45, 68.28, 68.28],
  [2, 2403, 67.27, 67.65],
  [3, 33_247, 68.03, 67.66],
])('Table 1 at %i bits', (bits, keys, single, multi) => {
  const hashed = KnnClassifier.fit(exemplars, labels, { bits });
  expect(hashed.index.levels[bits - 1].distinctKeys).toBe(keys - 4);
  expectAccuracy(hashed, { mode: 'single-level' }, single);
  expectAccuracy(hashed, { mode: 'multi-level' }, multi);
  hashed.free();
});

test('memory and file are at most 1.25 times the rows', () => {
  expect(
    Math.max(classifier.index.byteLength, classifier.toBytes().length) / exemplars.data.byteLength,
  ).toBeLessThan(1.25);
});

const kaldiRows = (values, dim) =>
  [
    [28527, 28774],
    [3009, 3348],
    [33519, 33852],
  ].flatMap(([start, end]) => Array.from(values.slice(start * dim, end * dim)));
const largestError = (values, reference) =>
  values.reduce((worst, value, i) => Math.max(worst, Math.abs(value - reference[i])), 0);

test.each([
  ['float.ark', 919, 0],
  ['float.scp', 919, 0],
  ['text.ark', 247, 1e-7],
  ['compressed-cm.scp', 919, 0.008],
  ['compressed-cm2.ark', 919, 1e-5],
  ['compressed-cm3.ark', 919, 0.002],
  ['sparse.scp', 919, 0.01],
  ['sparse-text.ark', 919, 0.01],
])("Kaldi's own %s", (name, rows, error) => {
  const { data } = loadMatrix(path(`kaldi/${name}`), { dim: 40 });
  expect(data).toHaveLength(rows * 40);
  expect(largestError(data, kaldiRows(queries.data, 40))).toBeLessThanOrEqual(error);
});

test.each(['cm', 'cm2', 'cm3'])('%s decodes as Kaldi decodes it', (form) => {
  const [ours, kaldis] = ['', '-decoded'].map(
    (suffix) => loadMatrix(path(`kaldi/compressed-${form}${suffix}.ark`)).data,
  );
  expect(largestError(kaldis, ours)).toBeLessThan(1.3e-7);
});

test.each(['labels.ark', 'labels.scp', 'labels-text.ark'])("Kaldi's own %s", (name) => {
  expect(loadLabels(path(`kaldi/${name}`), loadMatrix(path('kaldi/float.ark')))).toEqual(kaldiRows(truth, 1));
});

test("Kaldi's logarithms classify as its probabilities do", () => {
  const fromLogs = classifier.predict(loadMatrix(path('kaldi/log.ark')), { input: 'log-probabilities' });
  expect(fromLogs).toEqual(classifier.predict(loadMatrix(path('kaldi/text.ark'))));
});
