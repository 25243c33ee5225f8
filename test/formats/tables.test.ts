import {
  neighbourTable,
  predictionTable,
  readClassNames,
  readLabels,
  readLines,
  readMatrix,
  readUtterances,
} from 'earshot/formats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { text } from '../support/files.js';

test.each([
  '0.5,0.25,0.25\n0,1,0',
  '\ufeffa,b,c\r\n0.5,0.25,0.25\r\n\r\n,,\r\n0,1,0\r\n',
  'a,b,c\r0.5,0.25,0.25\r0,1,0\r',
  'Posteriors of 2027,,\n\na,b,c\n0.5,0.25,0.25\n0,1,0\n',
  'sep=;\n0,5;0,25;0,25;\n0;1;0;\n',
  '0,5\t0,25\t2,5E-01\n0\t1\t0\n',
  '0,5 0,25 0,25\n0,0 1,0 0,0\n',
  '"a","b","c"\n"0,5","0,25","0,25"\n"0","1","0"\n',
  ' .5, +0.25, 0.25 \n 0, 1., 0\n',
  '# made by hand\n  0.5   0.25 0.25\n# midway\n 0 1 0\n',
  '"a"\t"b"\t"c"\n"1"\t0.5\t0.25\t0.25\n"2"\t0\t1\t0\n',
  'first,0.5,0.25,0.25\nsecond,0,1,0\n',
  'frame,a,b,c\n0,0.5,0.25,0.25\n1,0,1,0\n',
  'utterance,frame,a,b,c\nu,0,0.5,0.25,0.25\nu,1,0,1,0\n',
])('the matrix %j', (content) => {
  expect(readMatrix(text(content))).toMatchObject({
    data: Float32Array.of(0.5, 0.25, 0.25, 0, 1, 0),
    dim: 3,
  });
});

test('numbers read as JavaScript reads them', () => {
  fc.assert(
    fc.property(fc.array(fc.float({ noNaN: true, noDefaultInfinity: true }), { minLength: 2 }), (values) => {
      const line = values.map((value, i) => value.toExponential(8 + (i % 12))).join(' ');
      expect([...readMatrix(text(line)).data]).toEqual(
        line.split(' ').map((cell) => Math.fround(Number(cell))),
      );
    }),
    { seed: 1 },
  );
});

test.each([
  ['0.5,O.5\n0.1,0.9\n', /line 1 has "O.5" in column 2/],
  ['0.5,0.5\n\n0.1,0.8,0.1\n0.5,0.5\n', /line 3 has 3 values/],
  ['0.5,0.2,0.3\n0.1,,0.9\n', /line 2 has nothing in column 2/],
  ['0,1\n0.5,0.5\n0.2,0.8\n', /could be a header or a row/],
  ['a,b\n#DIV/0!,0.5\n0.5,0.5\n', /line 2 has "#DIV\/0!"/],
  ['a,b,c\n0.5,0.5,\n0.1,0.9,\n', /nothing in column "c"/],
  ['frame,a,b\n0,0.5,0.5\n1,0.1,0.9\nTotal,0.6,1.4\n', /line 4 sums up/],
  ['', /no rows/],
  ['just words\n', /no rows/],
])('the matrix %j is refused', (content, message) => {
  expect(() => readMatrix(text(content))).toThrow(message);
});

test('undecodable text is refused by line', () => {
  expect(() => readLabels(Buffer.from('a\nb\ncaf\xe9\n', 'latin1'))).toThrow(/line 3 is not UTF-8/);
});

test.each([
  ['SIL\nAA\nSIL\n', ['SIL', 'AA', 'SIL']],
  ['My labels\n\nLabel\r\n SIL \r\n\r\n"AA"\r\n', ['SIL', 'AA']],
  ['long vowel\nstop\nlong vowel\n', ['long vowel', 'stop', 'long vowel']],
  ['row;label;note\n0;a;x\n1;b;\n', ['a', 'b']],
  ['y\n1\n2\n', [1, 2]],
  ['1,2,2\n', [1, 2, 2]],
  ['a b a\n', ['a', 'b', 'a']],
  ['e\u0301\n\u00e9\n', ['\u00e9', '\u00e9']],
  ['07\n7\n', ['07', '7']],
  ['utt-1 4 4 5\n', [4, 4, 5]],
  ['1,0\n1,0\n2,0\n', [1, 1, 2]],
])('the labels %j', (content, values) => {
  expect(readLabels(text(content)).values).toEqual(values);
});

test('class names and utterance tables', () => {
  expect(readClassNames(text('SIL\nAA\n'))).toEqual(['SIL', 'AA']);
  expect(readClassNames(text('AA 1\nSIL 0\n'))).toEqual(['SIL', 'AA']);
  expect(
    readUtterances(text('Talks\n\nEnd;Utterance;Start;Speaker\n2.500;b;1.000;s\n1.000;a;0;s\n')),
  ).toEqual([
    { id: 'a', start: 0, end: 1000, speaker: 's' },
    { id: 'b', start: 1000, end: 2500, speaker: 's' },
  ]);
  expect(() => readUtterances(text('utterance,start,end\na,0,1.25\n'))).toThrow(/line 2 has "1.25"/);
});

test('labels stay text in a spreadsheet, and read back', () => {
  const labels = ['=1+1', '@', 'a\tb', '-x', '"q"'];
  const table = [...predictionTable(labels)].join('');
  expect(table).toContain(`0\t"'=1+1"\n1\t@\n`);
  expect(readLabels(text(table)).values).toEqual(labels);
});

test('distances are written as toPrecision writes them', () => {
  const edges = Array.from({ length: 46 }, (_, power) =>
    [1 - 1e-7, 1, 1 + 1e-7].map((near) => near * 10 ** -power),
  );
  const values = fc.sample(fc.float({ min: 0, max: 2, noNaN: true }), { seed: 1, numRuns: 20_000 });
  const distances = Float32Array.from([0, ...edges.flat(), ...values]);
  const ids = Int32Array.from(distances, (_, i) => (2 ** 31 - 1) / (i + 1));
  const neighbours = { ids, distances, counts: new Int32Array(ids.length).fill(1), k: 1 };
  const lines = [...neighbourTable(neighbours, { separator: ',', firstRow: 2 ** 32 })].join('').split('\n');
  const wanted = Array.from(distances, (value, i) => `${2 ** 32 + i},1,${ids[i]},${value.toPrecision(9)}`);
  expect(wanted.filter((line, i) => line !== lines[i + 1])).toEqual([]);
});

test('only the first byte-order mark is dropped, wherever a chunk ends', () => {
  const line = `\ufeff${'x'.repeat(1020)}`;
  const lines = [...readLines(text(`${line}\n`.repeat(400)))];
  expect(lines.flatMap((read, i) => (read === line ? [] : i))).toEqual([0]);
});
