import { readSegments, writeSegments } from 'earshot/formats';
import { expect, test } from 'vitest';
import { text } from '../support/files.js';

const utterances = [
  { id: 'u', start: 0, end: 50 },
  { id: 'v', start: 50, end: 100 },
];
const matrix = { data: new Float32Array(200), dim: 2, utterances };
const segments = [
  { utterance: 'u', start: 7, end: 29, label: '=a"<&' },
  { utterance: 'v', start: 50, end: 100, label: 'é' },
];
const read = (content, options?, rows = matrix) =>
  readSegments(typeof content === 'string' ? text(content) : content, rows, options);

const SHORT = `File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n0.52\n<exists>\n3
"TextTier"\n"tones"\n0\n0.52\n1\n0.1\n"H*"
"IntervalTier"\n"words"\n0\n0.52\n1\n0\n0.52\n"two\nlines ! 5"
"IntervalTier"\n"Stress"\n0\n0.52\n3\n0\n0.104 ! 7 is a comment\n""\n0.104\n0.3\n"say ""x"""\n0.3\n0.52\n"y"\n`;

test.each(['table', 'ctm', 'textgrid'])('segments survive a %s at any frame shift', (format) => {
  for (const frameShift of [0.01, 0.03, 0.0125, 1])
    expect(
      read([...writeSegments(segments, { format, utterances, frameShift })].join(''), { frameShift }),
    ).toEqual(segments);
});

test('a written table holds no formula, and a written TextGrid no gap', () => {
  expect([...writeSegments(segments, { format: 'table', utterances })][1]).toBe(
    `u\t7\t29\t0.07\t0.29\t"'=a""<&"\n`,
  );
  const grid = [
    ...writeSegments(segments.slice(0, 1), { format: 'textgrid', utterances: [utterances[0]] }),
  ].join('');
  expect([...grid.matchAll(/ {12}xm.. = (.*)/g)].map((match) => Number(match[1]))).toEqual([
    0, 0.07, 0.07, 0.29, 0.29, 0.5,
  ]);
});

test('a short TextGrid in UTF-16 gives the named tier, cut at the last frame', () => {
  expect(
    read(Buffer.from(`\ufeff${SHORT.replaceAll('\n', '\r\n')}`, 'utf16le'), {
      tier: 'stress',
      utterance: 'v',
    }),
  ).toEqual([
    { utterance: 'v', start: 60, end: 80, label: 'say "x"' },
    { utterance: 'v', start: 80, end: 100, label: 'y' },
  ]);
});

test("a spreadsheet's table of times is read", () => {
  expect(
    read('My segments;;;\r\n\r\nUtterance;Start_Time;End_Time;Label\r\nv;0,1;0,25;a\r\n;;;\r\n'),
  ).toEqual([{ utterance: 'v', start: 60, end: 75, label: 'a' }]);
});

test.each([
  ['start\tend\n4\t4\n', /line 2 \(rows 4 to 4\) is empty/],
  ['start\tend\n0\t9\n8\t12\n', /line 3 .* overlaps line 2/],
  ['start\tend\n90\t101\n', /line 2 .* runs past the matrix/],
  ['utterance\tstart\tend\nv\t0\t9\n', /line 2 .* outside rows 50 to 100 of utterance "v"/],
  ['start\tend\n0.15\t0.25\n', /line 2 .* start_time and end_time/],
  ['u 1 0.40 0.30 a\n', /line 1 ends at 0.7 s, past the 50 frames of utterance "u".*`frameShift: 0.01`/],
  ['u 1 0.100 0.002 a\n', /line 1 .* is empty/],
  ['w 1 0.00 0.10 a\n', /utterance "w", which the matrix lacks/],
  [SHORT, /tiers are "words", "Stress"; name one/],
  [SHORT.slice(0, -6), /ends where a text should be/],
  ['ooBinaryFile\bTextGrid\0', /binary form/],
])('%j is refused', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('times of several recordings need utterance bounds', () => {
  const bare = { data: matrix.data, dim: 2 };
  expect(read('u 1 0.5 0.1 a\n', {}, bare)).toEqual([{ utterance: 'u', start: 50, end: 60, label: 'a' }]);
  expect(() => read('u 1 0.0 0.1 a\nv 1 0.2 0.1 b\n', {}, bare)).toThrow(/line 2 names a second utterance/);
});
