import { EarshotError, KnnClassifier, PosteriorIndex } from 'earshot';
import { expect, test } from 'vitest';
import { softmaxRows, speech } from '../../bench/synthetic.js';
import { ModelReader, modelToBytes } from '../../src/core/model-file.js';
import { fixture } from '../support/files.js';
import { expectNearest, expectSameNeighbours } from '../support/neighbours.js';

const rows = softmaxRows(100, 3, 2, 1);
const stored = fixture('classifier-v1.earshot');

test('a version 1 model opens whole', () => {
  const classifier = KnnClassifier.fromBytes(stored);
  expect(classifier.settings).toMatchObject({ k: 1, mode: 'exact', weights: 'distance' });
  expect(classifier.index).toMatchObject({
    size: 100,
    bits: 2,
    minBucketSize: 10,
    columns: ['a', 'b', 'c'],
    utterances: [{ id: 'u', start: 0, end: 100 }],
  });
  expectNearest(classifier.index.search(rows), rows, rows);
  expect(classifier.predict(rows)).toEqual(Array.from({ length: 100 }, (_, i) => 'abc'[i % 3]));
  const options = { k: 5, mode: 'multi-level' };
  expectSameNeighbours(
    classifier.index.search(rows, options),
    PosteriorIndex.build(rows, { minBucketSize: 10 }).search(rows, options),
  );
});

test('a version 2 model opens whole', () => {
  const made = speech([90, 60], 3, 1);
  const options = { metric: 'hellinger', context: [-2, 0, 3] };
  const classifier = KnnClassifier.fromBytes(fixture('context-v2.earshot'));
  expect(classifier.settings).toEqual({ k: 1, mode: 'tracking', weights: 'uniform', mix: 0.25, spread: 2 });
  expect(classifier.index).toMatchObject({ ...options, size: 150, utterances: made.utterances });
  expect(classifier.predict(made)).toEqual(made.labels);
  expectSameNeighbours(classifier.index.search(made), PosteriorIndex.build(made, options).search(made));
});

test('a model of several parts comes back the same in every mode', () => {
  const many = softmaxRows(4000, 7, 3, 2);
  const index = PosteriorIndex.build(many, { minBucketSize: 30, partRows: 1500 });
  const loaded = PosteriorIndex.fromBytes(index.toBytes().buffer);
  for (const mode of ['exact', 'single-level', 'multi-level'])
    expectSameNeighbours(loaded.search(many, { mode }), index.search(many, { mode }));
  expect(Buffer.compare(loaded.toBytes(), index.toBytes())).toBe(0);
});

test('a model holds nothing of what its memory held before', () => {
  const clean = PosteriorIndex.build(rows).toBytes();
  PosteriorIndex.build(softmaxRows(20_000, 9, 1, 3)).free();
  expect(PosteriorIndex.build(rows).toBytes()).toEqual(clean);
});

test('every flipped byte and every truncation is noticed', () => {
  for (let at = 0; at < stored.length; at += at < 600 ? 1 : 7) {
    const flipped = Uint8Array.from(stored);
    flipped[at] ^= 1 << (at % 8);
    expect(() => PosteriorIndex.fromBytes(flipped)).toThrow(EarshotError);
    expect(() => PosteriorIndex.fromBytes(stored.subarray(0, at))).toThrow(EarshotError);
  }
  expect(() => PosteriorIndex.fromBytes(Buffer.concat([stored, stored]))).toThrow(/damaged/);
});

test.each([
  ['classifier-v1.earshot', 'nodes', 0, /tree is malformed/],
  ['context-v2.earshot', 'links', 0, /cells are malformed/],
  ['context-v2.earshot', 'order', 9, /cells are malformed/],
])('%s with wrong %s is refused even under a right checksum', (file, section, byte, message) => {
  const reader = new ModelReader(fixture(file));
  const sections = [];
  while (reader.next !== 'end') sections.push([reader.next, Uint8Array.from(reader.bytes(reader.next))]);
  sections.find(([name]) => name === section)[1].fill(byte, 0, 4);
  expect(() => PosteriorIndex.fromBytes(modelToBytes(sections))).toThrow(message);
});

test('newer, foreign and unlabelled files are told apart', () => {
  expect(() => PosteriorIndex.fromBytes(Uint8Array.from(stored).fill(9, 8, 9))).toThrow(/version 9.*upgrade/);
  expect(() => PosteriorIndex.fromBytes(fixture('numpy/cube.npy'))).toThrow(/not an earshot model/);
  expect(() => KnnClassifier.fromBytes(PosteriorIndex.build(rows).toBytes())).toThrow(/no labels/);
});
