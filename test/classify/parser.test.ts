import { SegmentParser, labelRuns, quantize } from 'earshot';
import { expect, test } from 'vitest';
import { buckets, chooseBuckets, level, rowOf, scan, unitRows } from '../../bench/baseline/posteriors.js';
import { softmaxRows, speech } from '../../bench/synthetic.js';

const labelled = (rows) =>
  labelRuns(rows.labels, rows.utterances).map((run) => ({
    ...run,
    label: run.label % 3 ? 'weak' : 'strong',
  }));
const [exemplars, queries] = [speech(Array(8).fill(150), 6, 1), speech([200, 100], 6, 2)];
const [known, asked] = [labelled(exemplars), labelled(queries)];
const labelAt = (row) => known.find(({ end }) => row < end).label;
const commoner = known.filter(({ label }) => label === 'weak').length > known.length / 2 ? 'weak' : 'strong';

test.each(['hashed', 'counts', 'exact'])('%s labels segments as plain loops do', (method) => {
  const [unit, unitQueries] = [unitRows(exemplars), unitRows(queries)];
  const kept = buckets(exemplars, 1, 1);
  const strongShare = (row) => {
    const [{ ids }] = chooseBuckets([kept], rowOf(queries, row), 1);
    const voters =
      method === 'counts'
        ? ids
        : [scan(unit, unitQueries, row, 1, method === 'hashed' ? ids : undefined)[0].id];
    return voters.filter((id) => labelAt(id) === 'strong').length / voters.length;
  };
  const expected = asked.map(({ start, end }) => {
    let lead = 0;
    for (let row = start; row < end; row++) lead += strongShare(row) - 0.5;
    return lead === 0 ? commoner : lead > 0 ? 'strong' : 'weak';
  });
  const parser = SegmentParser.fit(exemplars, known, { method });
  const { labels, accuracy, frameLabels } = parser.parse(queries, asked);
  expect(labels).toEqual(expected);
  expect(accuracy).toBe(asked.filter(({ label }, i) => label === expected[i]).length / asked.length);
  expect(frameLabels).toHaveLength(300);
  expect(parser.buckets.buckets).toBe(kept.length);
});

test('an unseen key goes to the bucket that shares most with it', () => {
  const rows = [
    [0.9, 0.9, 0.1, 0.1],
    [0.1, 0.1, 0.1, 0.9],
  ];
  const parser = SegmentParser.fit(
    rows,
    [
      { start: 0, end: 1, label: 'a' },
      { start: 1, end: 2, label: 'b' },
    ],
    { method: 'hashed' },
  );
  expect(parser.parse([[0.5, 0.5, 1, 0.49]], [{ start: 0, end: 1 }])).toMatchObject({
    labels: ['a'],
    accuracy: null,
  });
});

test('cross-validation takes context when only the frames outside a segment tell its label', () => {
  const [cueA, cueB, plain] = [
    [0.9, 0.1, 0.1],
    [0.1, 0.9, 0.1],
    [0.1, 0.1, 0.9],
  ];
  const kinds = Array.from({ length: 40 }, (_, i) => (i % 3 ? 'a' : 'b'));
  const rows = {
    data: kinds.flatMap((kind) => [kind === 'a' ? cueA : cueB, plain, plain, plain].flat()),
    dim: 3,
    utterances: kinds.map((_, i) => ({ id: `u${i}`, start: 4 * i, end: 4 * i + 4 })),
  };
  const segments = kinds.map((label, i) => ({ start: 4 * i + 1, end: 4 * i + 4, label }));
  const parser = SegmentParser.fit(rows, segments);
  expect(parser.settings.context).toEqual([-3, 0, 3]);
  expect(parser.validation).toMatchObject({ folds: 10, foldBy: 'utterance', segments: 40 });
  expect(parser.parse(rows, segments).accuracy).toBe(1);
  expect(() => parser.parse({ data: rows.data, dim: 3 }, segments)).toThrow(/no utterance bounds/);
});

test.each([
  [[{ start: 5, end: 5 }], /segment 0 \(rows 5 to 5\) is empty/],
  [
    [
      { start: 9, end: 12 },
      { start: 0, end: 10 },
    ],
    /segment 0 .* overlaps segment 1/,
  ],
  [[{ start: 290, end: 301 }], /runs past the matrix, which has 300 rows/],
  [[{ start: 190, end: 210 }], /past the end of utterance "u0"/],
  [[{ start: 0.1, end: 0.5 }], /whole numbers/],
])('segments %j are refused', (segments, message) => {
  expect(() => SegmentParser.fit(exemplars, known, { method: 'counts' }).parse(queries, segments)).toThrow(
    message,
  );
});

test('runs of labels end at an utterance edge', () => {
  const utterances = [
    { id: 'u', start: 0, end: 3 },
    { id: 'v', start: 3, end: 4 },
  ];
  expect(labelRuns(['a', 'b', 'b', 'b'], utterances).map(Object.values)).toEqual([
    ['u', 0, 1, 'a'],
    ['u', 1, 3, 'b'],
    ['v', 3, 4, 'b'],
  ]);
});

test.each([1, 2, 4])('quantize gives the levels of equation 1 at %i bits', (bits) => {
  const rows = softmaxRows(600, 21, 6, bits);
  expect(quantize(rows, { bits }).levels).toEqual(Uint8Array.from(rows.data, (value) => level(value, bits)));
});
