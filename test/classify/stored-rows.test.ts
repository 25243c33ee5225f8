import { KnnClassifier, PosteriorIndex, SegmentParser } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { speech } from '../../bench/synthetic.js';
import { fixture } from '../support/files.js';

test('among keeps other rows out of a spread', () => {
  const utterances = [{ id: 'u', start: 0, end: 5 }];
  const rows = { data: Float32Array.of(9, 1, 8, 2, 5, 5, 2, 8, 1, 9), dim: 2, utterances };
  const classifier = KnnClassifier.fit(rows, [...'BBABB'], { k: 1, spread: 2 });
  expect(classifier.predict(rows, { among: [2] })).toEqual([...'AAAAA']);
});

test('a vote among some rows equals one after removing the others', () => {
  const [rows, queries] = [speech([40, 30, 50], 5, 1), speech([25], 5, 2)];
  const ids = [...rows.labels.keys()];
  const options = fc.record({
    context: fc.constantFrom(0, 2),
    spread: fc.integer({ min: 0, max: 6 }),
    k: fc.constantFrom(undefined, 1, 7),
  });
  fc.assert(
    fc.property(options, fc.subarray(ids, { minLength: 1 }), (settings, among) => {
      using classifier = KnnClassifier.fit(rows, rows.labels, settings);
      const restricted = classifier.predict(queries, { among });
      classifier.remove(ids.filter((id) => !among.includes(id)));
      expect(restricted).toEqual(classifier.predict(queries));
    }),
    { seed: 1 },
  );
});

test.each([{}, { metric: 'hellinger' }, { context: 1, partRows: 60 }, { input: 'log-probabilities' }])(
  'stored rows and labels are read back, with %j',
  (options) => {
    const rows = speech([40, 30, 50], 5, 1);
    const given = options.input ? { ...rows, data: rows.data.map(Math.log) } : rows;
    const classifier = KnnClassifier.fit(given, rows.labels, options);
    classifier.remove([3]);
    const ids = [119, 0, 64, 0];
    const stored = classifier.index.rows(ids);
    expect(stored).toMatchObject({ frames: 4, dim: 5, input: 'probabilities' });
    stored.data.forEach((value, at) =>
      expect(value).toBeCloseTo(rows.data[5 * ids[Math.floor(at / 5)] + (at % 5)], 6),
    );
    expect(classifier.labelsOf(ids)).toEqual(ids.map((id) => rows.labels[id]));
    for (const id of [3, 120, -1, 0.5])
      expect(() => classifier.index.rows([id])).toThrow(/no row has the id/);
  },
);

test.each([0, 1])(
  'a label, an utterance and a speaker leave the file with their last row, at context %i',
  (context) => {
    const utterances = [
      { id: 'first-call', speaker: 'first-caller', start: 0, end: 3 },
      { id: 'second-call', speaker: 'second-caller', start: 3, end: 4 },
    ];
    const rows = { data: Float32Array.of(9, 1, 8, 2, 7, 3, 1, 9), dim: 2, utterances };
    const classifier = KnnClassifier.fit(rows, ['private', 'private', 'private', 'public'], { context });
    const file = () => Buffer.from(classifier.toBytes()).toString('latin1');
    classifier.remove([0, 2]);
    expect(file()).toMatch(/first-call.*first-caller[^]*private/);
    classifier.remove([1]);
    expect(file()).not.toMatch(/first-call|private/);
    expect(KnnClassifier.fromBytes(classifier.toBytes()).predict(rows)).toEqual(Array(4).fill('public'));
    classifier.remove([3]);
    const empty = KnnClassifier.fromBytes(classifier.toBytes());
    expect(file()).not.toMatch(/second-call|public/);
    empty.add(rows, [4, 3, 2, 1]);
    expect(empty.predict(rows, { k: 1 })).toEqual([4, 3, 2, 1]);
  },
);

test('using frees an index, a classifier and a parser', () => {
  const rows = speech([9], 3, 1);
  const segments = [{ start: 0, end: 9, label: 'a' }];
  const models = [
    PosteriorIndex.build(rows),
    KnnClassifier.fit(rows, rows.labels),
    SegmentParser.fit(rows, segments, { method: 'exact' }),
  ];
  for (const model of models) {
    using _ = model;
  }
  const [index, classifier, parser] = models;
  for (const call of [
    () => index.search(rows),
    () => classifier.predict(rows),
    () => parser.parse(rows, segments),
  ])
    expect(call).toThrow(expect.objectContaining({ code: 'FREED' }));
});

test('a version 3 model opens whole', () => {
  const rows = speech([50, 40], 3, 1);
  const classifier = KnnClassifier.fromBytes(fixture('classifier-v3.earshot'));
  expect(classifier.describe()).toMatchObject({ rows: 40, frameShift: 0.02, defaultK: 20 });
  expect(classifier.index).toMatchObject({ blank: 0, utterances: [{ id: 'removed-0' }, rows.utterances[1]] });
  expect(classifier.predict(rows, { k: 1 }).slice(50)).toEqual(rows.labels.slice(50));
});
