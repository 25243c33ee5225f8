import { alignLabels, readClassNames, readLabels, readMatrix, readSegments } from 'earshot/formats';
import { expect, test } from 'vitest';
import { softmaxRows } from '../../bench/synthetic.js';
import { text } from '../support/files.js';

const read = (content, options?) => readMatrix(text(content), options);
const ambiguous = expect.objectContaining({ code: 'AMBIGUOUS_INPUT' });

const ROWS = 300;
const { data: probabilities } = softmaxRows(ROWS, 4, 1, 1);
const KINDS = {
  probabilities,
  logarithms: probabilities.map(Math.log),
  logits: probabilities.map((value, i) => Math.log(value) + 2 + (Math.floor(i / 4) % 3) / 3),
};
/** The labels start with a long silence, so the first rows do not show what they are. */
const BESIDE = {
  frame: (row) => row,
  frame_idx: (row) => (row % 100) + 1,
  time: (row) => (row * 0.02).toFixed(2),
  'Time (ms)': (row) => 10 * row,
  utt_id: (row) => `u${Math.floor(row / 100)}`,
  speaker: (row) => Math.floor(row / 150),
  label: (row) => (row < 60 ? 0 : row % 4),
  phone: (row) => (row < 60 ? 'SIL' : 'AB'[row % 2]),
};

test.each(Object.keys(KINDS).flatMap((kind) => Object.keys(BESIDE).map((name) => [name, kind])))(
  'a column of %s beside %s is set aside, at either side, named or not',
  (name, kind) => {
    const data = KINDS[kind];
    const lines = Array.from({ length: ROWS }, (_, row) => [
      BESIDE[name](row),
      data.slice(4 * row, 4 * row + 4).join(),
    ]);
    for (const table of [lines, [[name, 'a,b,c,d'], ...lines]]) {
      for (const rows of [table, table.map((cells) => cells.toReversed())]) {
        const matrix = read(rows.join('\n'));
        expect(matrix.dim).toBe(4);
        expect(matrix.data).toEqual(data);
        expect(matrix.source).toMatch(/set aside column/);
      }
    }
  },
);

test.each([
  ['speaker,music,noise\n0.5,0.2,0.3\n0.1,0.8,0.1', ['speaker', 'music', 'noise']],
  ['speaker,music,noise\n1,0,0\n0,1,0', ['speaker', 'music', 'noise']],
  ['speaker,music,noise\n0.9,0.8,0.3\n0.1,0.8,0.7', ['speaker', 'music', 'noise']],
  ['time,is,target\n0.1,0.2,0.7\n0.2,0.7,0.1', ['time', 'is', 'target']],
  ['t,d,n\n-1.5,2.2,0.7\n3.2,-0.7,0.1', ['t', 'd', 'n']],
  ['t,d,n\n1.5,2.2,0.7\n0.2,-0.7,0.1', ['t', 'd', 'n']],
  [',a,b\n0.5,0.2,0.3\n0.1,0.8,0.1', ['', 'a', 'b']],
  ['a,b, \n0.5,0.2,0.3\n0.1,0.8,0.1', ['a', 'b', '']],
  ['#,a,b\n0.5,0.2,0.3\n0.1,0.8,0.1', ['#', 'a', 'b']],
  ['12,40,7\n0.5,0.2,0.3\n0.1,0.8,0.1', ['12', '40', '7']],
  ['sil,1,2\n0.5,0.2,0.3\n0.1,0.8,0.1', ['sil', '1', '2']],
  ['a,b,c\n-,-,-\n0.5,0.2,0.3\n0.1,0.8,0.1', ['a', 'b', 'c']],
  ['a,b,c,label\n0.5,0.2,0.3,\n0.1,0.8,0.1,', ['a', 'b', 'c']],
  ['a,b,c\n# a remark\n0.5,0.2,0.3\n0.1,0.8,0.1', ['a', 'b', 'c']],
  ['a,b,c\n0.5,0.2,0.3\na,b,c\n0.1,0.8,0.1', ['a', 'b', 'c']],
  ['utt,spk,a,b,c\nu,s,0,1,0\nu,s,0.1,0.8,0.1', ['a', 'b', 'c']],
  ['speaker,a,b,c\n0,0.5,0.2,0.3\n0,0.1,0.8,0.1', ['a', 'b', 'c']],
  ['a,b,c,confidence\n0.5,0.2,0.3,0.5\n0.1,0.8,0.1,0.8', ['a', 'b', 'c']],
  ['u,s,0,1,0\nu,s,0.1,0.8,0.1', undefined],
  ['2,0.5,1\n1,3,0.5', undefined],
  ['5,1,0,0\n9,0,1,0', undefined],
])('%j has two rows of the classes %j', (content, columns) => {
  const matrix = read(content);
  expect([matrix.data.length, matrix.dim, matrix.columns]).toEqual([6, 3, columns]);
});

test.each([
  'speaker,music,noise\n0,1,0\n0,0.5,0.5',
  'speaker,a,b\n7,200,31\n3,12,90',
  'time,a,b\n0.52,-1.5,2.5\n0.13,1.5,0.5\n0.31,0.5,-2.5',
  'A,frame,B\n0.5,0,0.5\n0.1,1,0.9\n0.3,2,0.7',
  'A,B,pitch\n0.5,0.5,13.2\n0.1,0.9,11.7\n0.3,0.7,2.5',
  '1,2,3\n4,9,6\n2,0,7',
])('%j has two readings', (content) => {
  expect(() => read(content)).toThrow(ambiguous);
});

const TIMED =
  'utt_id,speaker,time,A,B\n"u,1",s,0,0.9,0.1\n"u,1",s,0.02,0.2,0.8\nu2,t,0,0.7,0.3\nu2,t,0.02,0,1\n';

test('columns give the utterances, the speakers and the frame shift, to a shard too', () => {
  const described = {
    columns: ['A', 'B'],
    frameShift: 0.02,
    utterances: [
      { id: 'u,1', speaker: 's', start: 0, end: 2 },
      { id: 'u2', speaker: 't', start: 2, end: 4 },
    ],
    source:
      'CSV, 4 × 2, header on line 1, set aside column "utt_id", column "speaker", column "time", frame shift 0.02 s',
  };
  expect(read(TIMED)).toMatchObject(described);
  expect(read(TIMED, { only: { start: 3, end: 4 } })).toMatchObject({
    ...described,
    data: Float32Array.of(0, 1),
  });
  expect(readSegments(text('u2 1 0.02 0.02 x\n'), read(TIMED))).toMatchObject([{ start: 3, end: 4 }]);
  expect(read('time_ms,a,b\n0,1,0\n20,1,0\n40,0,1').frameShift).toBe(0.02);
  expect(read('time,a,b\n0,1,0\n0.02,1,0\n0.07,0,1').frameShift).toBeUndefined();
  expect(read('utt,a,b\nu,1,0\nv,1,0\nu,0,1\nu,0,1').utterances).toBeUndefined();
});

test("a table's labels are matched to utterances by name", () => {
  const labels = readLabels(text('utt,label\nu2,c\nu2,d\n"u,1",a\n"u,1",b\n'));
  expect(alignLabels(labels, read(TIMED))).toEqual(['a', 'b', 'c', 'd']);
});

test.each([
  ['my\nname\nis\nbob\nmy\n', ['my', 'name', 'is', 'bob', 'my']],
  ['a\nlabel\nis\n', ['a', 'label', 'is']],
  ['a\n,\nb\n.\n;\n"\n#\n', ['a', ',', 'b', '.', ';', '"', '#']],
  ['length\n10\n4\n', [10, 4]],
  [',\n,\n', [',', ',']],
  ['label\n","\nit\'s\n', [',', "it's"]],
  ['a,\n,\nb,\n', ['a', 'b']],
  ['y,frame\nAA,0\nAA,1\nB,2\n', ['AA', 'AA', 'B']],
  ['AA,0\nAA,1\nB,2\n', ['AA', 'AA', 'B']],
  ['ph,time\n3,0.00\n4,0.01\n', [3, 4]],
  ['0,my\n1,name\n2,is\n', ['my', 'name', 'is']],
  ['0.00 0.01 a\n0.01 0.02 a\n0.02 0.03 b\n', ['a', 'a', 'b']],
  ['u1 my name is\nu2 bob\n', ['my', 'name', 'is', 'bob']],
  ['"phone"\n"1","a"\n"2","b"\n', ['a', 'b']],
  ['a,b,label\n0.5,0.5,1\n0.5,0.5,0\n', [1, 0]],
])('the labels %j, with the number of rows known or not', (content, values) => {
  expect(readLabels(text(content)).values).toEqual(values);
  expect(readLabels(text(content), { rows: values.length }).values).toEqual(values);
});

test.each([
  ['name\nis\nbob\n', ['name', 'is', 'bob']],
  ['name\nis\nbob\n', ['is', 'bob']],
  ['y\na\nb\n', ['a', 'b']],
  ['0\na\nb\n', ['a', 'b']],
  ['sil\n1\n2\n', ['sil', '1', '2']],
  ['a\n \nb\n', ['a', ' ', 'b']],
  ['long vowel\na\na\n', ['long vowel', 'a', 'a']],
])('the number of rows settles that %j holds %j', (content, values) => {
  expect(readLabels(text(content), { rows: values.length }).values).toEqual(values);
});

test('the number of rows does not hide a label too many or too few', () => {
  expect(readLabels(text('label\na\nb\n'), { rows: 3 }).values).toEqual(['a', 'b']);
  expect(readLabels(text('y\n1\n2\n'), { rows: 3 }).values).toEqual([1, 2]);
  expect(readLabels(text('c\na\nb\n'), { rows: 2 }).values).toEqual(['c', 'a', 'b']);
  expect(readLabels(text('y\na\ny\n'), { rows: 2 }).values).toEqual(['y', 'a', 'y']);
  expect(() => readLabels(text('a,x,p\na,x,p\nb,y,q\n'))).toThrow(ambiguous);
});

test('any word or mark may name a class', () => {
  expect(readClassNames(text('my\nname\n,\n'))).toEqual(['my', 'name', ',']);
  expect(readClassNames(text('name 1\n, 0\nis 2\n'))).toEqual([',', 'name', 'is']);
  expect(readClassNames(text('name\nis\n'), { dim: 2 })).toEqual(['name', 'is']);
  expect(readClassNames(text('sil\n1\n2\n'))).toEqual(['sil', '1', '2']);
  expect(readClassNames(text('id,name\n1,b\n0,a\n'))).toEqual(['a', 'b']);
});

test('options are checked', () => {
  const invalid = expect.objectContaining({ code: 'INVALID_OPTION' });
  expect(() => read('1,0', { dims: 2 })).toThrow(invalid);
  expect(() => readLabels(text('a'), { rows: '1' } as never)).toThrow(invalid);
});
