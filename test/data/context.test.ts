import { readFileSync } from 'node:fs';
import { PosteriorIndex, SegmentParser, tune } from 'earshot';
import { readUtterances } from 'earshot/formats';
import { loadLabels, loadMatrix, loadSegments } from 'earshot/node';
import { expect, test } from 'vitest';
import { dataPath } from '../support/files.js';
import { expectSameNeighbours } from '../support/neighbours.js';

const path = (name) => dataPath('posteriors', name);
const load = (file, split) => ({
  ...loadMatrix(path(file)),
  utterances: readUtterances(readFileSync(path(`${split}-utterances.tsv`))),
  labels: loadLabels(path(`${split}-labels.npy`)),
});
const [exemplars, queries] = [load('exemplars.npy', 'exemplar'), load('queries.npy', 'query')];

test('a tuned model beats argmax by 3 points, in at most 3 times the memory', () => {
  const options = {
    sample: 10_000,
    metrics: ['hellinger'],
    contexts: [[-14, -9, -5, -3, -1, 1, 3, 5, 9, 14]],
  };
  const { classifier } = tune(exemplars, exemplars.labels, options);
  const { accuracy, argmaxAccuracy } = classifier.evaluate(queries, queries.labels, { mode: 'tracking' });
  expect(accuracy - argmaxAccuracy).toBeGreaterThan(0.03);
  expect(classifier.index.byteLength).toBeLessThan(3 * PosteriorIndex.build(exemplars).byteLength);

  // Silence, where distances are least, and then speech.
  const some = {
    data: queries.data.subarray(0, 80 * 40),
    dim: 40,
    utterances: [{ id: 'u', start: 0, end: 80 }],
  };
  expectSameNeighbours(classifier.index.search(some), classifier.index.search(some, { mode: 'exhaustive' }));
});

test.each([
  ['stress', 243, { hashed: 75.0, exact: 75.3, counts: 79.1 }, 77],
  ['consonant-vowel', 456, { hashed: 91.9, exact: 91.8, counts: 93.4 }, 93],
])('parsing %s meets the reference figures', (task, buckets, references, least) => {
  const [known, asked] = ['exemplars', 'queries'].map((name) => loadMatrix(path(`phonological-${name}.npy`)));
  const [labelled, segments] = [
    ['exemplar', known],
    ['query', asked],
  ].map(([split, rows]) => loadSegments(path(`${split}-segments-${task}.tsv`), rows));
  const accuracyOf = (parser) => 100 * parser.parse(asked, segments).accuracy;
  for (const [method, reference] of Object.entries(references)) {
    const parser = SegmentParser.fit(known, labelled, { method });
    expect(Math.abs(accuracyOf(parser) - reference)).toBeLessThan(0.5);
    expect(parser.buckets.buckets).toBe(buckets);
  }
  expect(accuracyOf(SegmentParser.fit(known, labelled))).toBeGreaterThan(least);
});
