import { alignLabels, readLabels, readMatrix } from 'earshot/formats';
import { expect, test } from 'vitest';
import { text } from '../support/files.js';
import { ark, compressed, integers, matrix, posterior } from '../support/kaldi.js';

const EXPECTED = {
  data: Float32Array.of(0.5, 0.5, 0, 0, 0, 1, 0.25, 0, 0.75),
  dim: 3,
  source: expect.stringMatching(/^Kaldi .*, 3 × 3$/),
  utterances: [
    { id: 'a', start: 0, end: 2 },
    { id: 'b', start: 2, end: 3 },
  ],
};
const binary = ark({
  a: matrix([
    [0.5, 0.5, 0],
    [0, 0, 1],
  ]),
  b: matrix([[0.25, 0, 0.75]], Float64Array),
});
const written = 'a  [\n  0.5 0.5 0 \n  0 0 1 ]\nb  [\n  0.25 0 7.5e-1 ]\n';

test.each(
  Object.entries({
    binary,
    text: text(written),
    'text saved on Windows': Buffer.from(`\ufeff${written.replaceAll('\n', '\r\n\r\n')}`, 'utf16le'),
    sparse: ark({
      a: posterior([
        [
          [0, 0.5],
          [1, 0.5],
        ],
        [[2, 1]],
      ]),
      b: posterior([
        [
          [2, 0.75],
          [0, 0.25],
        ],
      ]),
    }),
    'sparse text': text('a [ 0 0.5 1 0.5 ] [ 2 1 ] \nb [ 2 0.5 0 0.25 2 0.25 ]\n'),
  }),
)('%s archive', (_, bytes) => {
  expect(readMatrix(bytes)).toEqual(EXPECTED);
});

test('the three compressed forms', () => {
  const values = (value) => Array.from(readMatrix(ark({ a: value })).data, (x) => Number(x.toFixed(5)));
  expect(values(compressed('CM2', 1, 2, [13107, 65535]))).toEqual([0.2, 1]);
  expect(values(compressed('CM3', 1, 2, [], [51, 255]))).toEqual([0.2, 1]);
  const quantiles = [0, 13107, 26214, 65535];
  expect(values(compressed('CM', 2, 2, [...quantiles, ...quantiles], [32, 128, 213, 255]))).toEqual([
    0.1, 0.6, 0.3, 1,
  ]);
});

test('sparse posteriors take their width from the caller', () => {
  expect(readMatrix(text('a [ 1 1 ]\n'), { dim: 3 }).data).toEqual(Float32Array.of(0, 1, 0));
  expect(() => readMatrix(text('a [ 3 1 ]\n'), { dim: 3 })).toThrow(/class 3/);
});

test('an scp file reads values at offsets, with ranges', () => {
  const files = { 'x y.ark': binary, 't.ark': text(written) };
  const open = (path, offset) => files[path].subarray(offset);
  expect(readMatrix(text(`a x y.ark:2\r\n\r\nb t.ark:${written.indexOf('b') + 2}\n`), { open })).toEqual(
    EXPECTED,
  );
  expect(readMatrix(text('a x y.ark:2[1:1,1:2]'), { open }).data).toEqual(Float32Array.of(0, 1));
});

test('a range of rows may pass the end by three, as in Kaldi', () => {
  const read = (range) => readMatrix(text(`a x.ark:2[${range}]`), { open: (_, at) => binary.subarray(at) });
  for (const range of ['1:2', '1:4', '1:4,:']) expect(read(range).data).toEqual(Float32Array.of(0, 0, 1));
  for (const range of ['1:5', '2:3', '0:1,0:3', '0:1,0:1,0:1'])
    expect(() => read(range)).toThrow(/does not fit/);
});

test.each(['a gunzip -c x.gz |', 'a x.ark:2\nb | rm x'])('the scp %j is refused unopened', (content) => {
  const open = (path) => (expect(path).toBe('x.ark'), binary.subarray(2));
  expect(() => readMatrix(text(content), { open })).toThrow(/line \d: .* is a command/);
});

test('labels are matched to utterances by key', () => {
  for (const bytes of [
    ark({ b: integers([7]), c: integers([1]), a: integers([5, 6]) }),
    text('b 7 \nc 1 \na 5 6 \n'),
  ]) {
    expect(alignLabels(readLabels(bytes), EXPECTED)).toEqual([5, 6, 7]);
  }
  expect(() => alignLabels(readLabels(ark({ a: integers([5, 6]) })), EXPECTED)).toThrow(/"b" has no labels/);
  expect(() => alignLabels(readLabels(ark({ a: integers([5]), b: integers([6, 7]) })), EXPECTED)).toThrow(
    /"a" has 1 labels for 2/,
  );
});

test.each([
  [binary.subarray(0, -3), /utterance "b": the file is truncated/],
  [Buffer.concat([binary, binary]), /"a" is used twice/],
  [ark({ a: matrix([[1, 0]]), b: matrix([[1, 0, 0]]) }), /utterance "b": it has 3 columns/],
  [text('a [\n 1 0\n 0 1\n'), /no \] ends the matrix/],
  [text('a [\n 1 0\n 0 x ]\n'), /line 3, utterance "a": "x" is not a number/],
])('bad archive %# gets a clear error', (bytes, message) => {
  expect(() => readMatrix(bytes)).toThrow(message);
});
