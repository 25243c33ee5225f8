import { KnnClassifier, tune } from 'earshot';
import { expect, test } from 'vitest';
import { rowsFrom, seeded, speech } from '../../bench/synthetic.js';

const exemplars = speech(Array(12).fill(200), 8, 1, 3);
const { labels } = exemplars;

function subset(keep) {
  const kept = exemplars.utterances.filter(keep);
  return {
    data: Float32Array.from(
      kept.flatMap(({ start, end }) => [...exemplars.data.subarray(start * 8, end * 8)]),
    ),
    dim: 8,
    utterances: kept.map(({ id }, i) => ({ id, start: 200 * i, end: 200 * (i + 1) })),
    labels: kept.flatMap(({ start, end }) => labels.slice(start, end)),
  };
}

test('each exact candidate scores what fitting without the speaker scores', () => {
  const { candidates, folds, foldBy, sample } = tune(exemplars, labels, {
    contexts: [0, [-4, 4]],
    metrics: ['hellinger'],
  });
  expect({ folds, foldBy, sample }).toEqual({ folds: 3, foldBy: 'speaker', sample: 2400 });
  const exact = candidates.filter(({ mode }) => mode === 'exact');
  expect(exact).toHaveLength(2);
  for (const candidate of exact) {
    const accuracies = ['s0', 's1', 's2'].map((name) => {
      const [others, own] = [
        subset(({ speaker }) => speaker !== name),
        subset(({ speaker }) => speaker === name),
      ];
      const { accuracy: _, rowsScanned: __, ...settings } = candidate;
      return KnnClassifier.fit(others, others.labels, settings).evaluate(own, own.labels).accuracy;
    });
    expect(candidate.accuracy).toBeCloseTo(accuracies.reduce((a, b) => a + b) / 3, 10);
  }
});

test('the tuned model has the chosen settings, and beats argmax on new speech', () => {
  const { classifier, chosen, candidates } = tune(exemplars, labels, { sample: 1200 });
  const { k, mode, mix, spread, metric, context } = chosen;
  expect(classifier).toMatchObject({ settings: { k, mode, mix, spread }, index: { metric, context } });
  const modes = candidates.filter((one) => one.metric === metric && one.context === context);
  const near = modes.filter(({ accuracy }) => modes.every((other) => accuracy >= other.accuracy - 0.003));
  expect(modes.length).toBeGreaterThan(1);
  expect(chosen).toBe(near.toSorted((a, b) => a.rowsScanned - b.rowsScanned)[0]);
  const fresh = speech([500, 500], 8, 9);
  const { accuracy, argmaxAccuracy } = classifier.evaluate(fresh, fresh.labels);
  expect(accuracy).toBeGreaterThan(argmaxAccuracy + 0.1);
});

test('copies of a frame within one utterance do not leak into its score', () => {
  const random = seeded(1);
  const draws = Array.from({ length: 200 * 4 }, random);
  const rows = rowsFrom(4000, 4, (row, c) => draws[Math.floor(row / 20) * 4 + c]);
  const noise = Array.from({ length: 200 }, () => (random() < 0.5 ? 'x' : 'y')).flatMap((label) =>
    Array(20).fill(label),
  );
  const utterances = Array.from({ length: 200 }, (_, i) => ({
    id: `u${i}`,
    start: 20 * i,
    end: 20 * (i + 1),
  }));
  for (const [matrix, unit] of [
    [{ ...rows, utterances }, 'utterance'],
    [rows, 'block'],
  ]) {
    const { chosen, foldBy, folds, argmaxAccuracy } = tune(matrix, noise, { ks: [1], metrics: ['cosine'] });
    expect({ foldBy, folds, argmaxAccuracy }).toEqual({ foldBy: unit, folds: 10, argmaxAccuracy: null });
    expect(chosen.accuracy).toBeLessThan(0.65);
  }
});

test('folds that cannot be made are refused with the mend', () => {
  const bare = { data: exemplars.data, dim: 8 };
  expect(() => tune(exemplars, labels, { folds: 10 })).toThrow(
    /3 speakers, too few for 10 folds; ask for at most 3.*foldBy: 'utterance'/,
  );
  expect(() => tune(bare, labels, { foldBy: 'speaker' })).toThrow(/no speakers.*`utterances`/);
  expect(() => tune(bare, labels, { contexts: [2] })).toThrow(/no utterance bounds/);
  expect(() => tune([[1, 0]], [0])).toThrow(/is 1 row, too few/);
  expect(() => tune(exemplars, labels, { ks: [] })).toThrow(/at least one/);
});

test('a bad row is named by its own number, not its number in a fold', () => {
  const data = exemplars.data.slice().fill(NaN, 2300 * 8, 2300 * 8 + 1);
  expect(() => tune({ ...exemplars, data }, labels)).toThrow(/row 2300 \(utterance "u11", frame 100\)/);
});
