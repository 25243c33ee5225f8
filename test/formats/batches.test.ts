import { gzipSync } from 'node:zlib';
import { Posteriorgram } from 'earshot';
import { alignLabels, readLabels, readMatrix, writeNpy, writeNpz } from 'earshot/formats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixture, text } from '../support/files.js';

const npy = (values, shape) => Buffer.concat([...writeNpy(values, shape)]);
const npz = (arrays) => Buffer.concat([...writeNpz(arrays)]);
const counting = (length) => Float32Array.from({ length }, (_, i) => i);

// NumPy wrote the fixtures: the numbers from 0 in the shape (2, 3, 4), of which the third row is padding.
const numpy = (name) => fixture(`numpy/${name}`);
const CUT = {
  data: counting(24).filter((value) => value < 8 || value >= 12),
  dim: 4,
  utterances: [
    { id: '0', start: 0, end: 2 },
    { id: '1', start: 2, end: 5 },
  ],
};

test.each([
  ['batch-F.npy', 'batch-targets-F.npy', { lengths: [2, 3] }],
  ['batch-lengths.npz', 'batch-lengths.npz', {}],
  ['batch-lengths.npz', 'batch-targets-F.npy', { entry: 'logits' }],
  ['batch-mask.npz', 'batch-mask.npz', {}],
])('%s and the labels in %s lose their padding', (posteriors, labels, options) => {
  const matrix = readMatrix(numpy(posteriors), options);
  expect(matrix).toMatchObject(CUT);
  expect(matrix.source).toMatch(/2 × 3 × 4, cut 1 rows? of padding/);
  expect(alignLabels(readLabels(numpy(labels)), matrix)).toEqual([1, 2, 3, 4, 5]);
});

test('a batch without lengths keeps its shape', () => {
  const matrix = readMatrix(numpy('batch-F.npy'));
  expect(matrix).toMatchObject({ data: counting(24), dim: 4, dims: [2, 3, 4] });
  expect(alignLabels(readLabels(numpy('batch-targets-F.npy')), matrix)).toEqual([1, 2, -100, 3, 4, 5]);
});

test('any rows of a batch are those that slicing it gives', () => {
  const batches = fc.tuple(fc.array(fc.nat(5), { minLength: 1 }), fc.nat(30), fc.nat(30), fc.boolean());
  fc.assert(
    fc.property(batches, ([others, start, count, doubles]) => {
      const lengths = [...others, 5];
      const values = counting(lengths.length * 5 * 3);
      const rows = lengths.flatMap((length, item) => Array.from({ length }, (_, frame) => item * 5 + frame));
      const bytes = gzipSync(npy(doubles ? Float64Array.from(values) : values, [lengths.length, 5, 3]));
      const part = readMatrix(bytes, { lengths, only: { start, end: start + count } } as never);
      expect([...part.data]).toEqual(
        rows.slice(start, start + count).flatMap((row) => [0, 1, 2].map((c) => 3 * row + c)),
      );
      expect(part.totalRows).toBe(rows.length);
      for (const shape of [[lengths.length, 5], [lengths.length * 5]]) {
        const labels = readLabels(npy(counting(lengths.length * 5), shape));
        expect(Array.from(alignLabels(labels, readMatrix(bytes, { lengths })))).toEqual(rows);
      }
    }),
    { seed: 1 },
  );
});

test('lengths part joined rows, and cut a flattened batch', () => {
  expect(readMatrix(npz({ x: [CUT.data, [5, 4]], lengths: [Int32Array.of(2, 3), [2]] }))).toMatchObject(CUT);
  expect(readMatrix(npy(counting(24), [6, 4]), { lengths: [2, 3] })).toMatchObject(CUT);
  expect(readMatrix(npy(counting(12), [1, 3, 4]), { lengths: [2] }).data).toEqual(counting(8));
  expect(readMatrix(text('1,0\n0,0\n0,1\n1,0'), { lengths: [1, 2] }).data).toEqual(
    Float32Array.of(1, 0, 0, 1, 1, 0),
  );
});

test('batch × classes × frames is turned before it is cut', () => {
  const item = [0.9, 0.8, 0.7, 0.6, 0.1, 0.2, 0.3, 0.4];
  const matrix = readMatrix(npy(Float32Array.from([...item, ...item]), [2, 2, 4]), { lengths: [4, 1] });
  expect(Posteriorgram.from(matrix).data).toEqual(
    Float32Array.of(0.9, 0.1, 0.8, 0.2, 0.7, 0.3, 0.6, 0.4, 0.9, 0.1),
  );
});

test('lengths and labels that do not fit the batch are refused', () => {
  const batch = numpy('batch-F.npy');
  expect(() => readMatrix(batch, { lengths: [3] })).toThrow(/has 1 values, but the batch has 2/);
  expect(() => readMatrix(batch, { lengths: [3, 48_000] })).toThrow(/from 0 to 3, not 48000/);
  expect(() => readMatrix(text('a [\n1 0 ]'), { lengths: [1] })).toThrow(/has no use here/);
  expect(() => readMatrix(npy(counting(16), [2, 2, 2, 2]))).toThrow(/shape is \(2, 2, 2, 2\)/);
  expect(() => readMatrix(npz({ a: [counting(8), [2, 2, 2]], b: [counting(8), [2, 2, 2]] }))).toThrow(
    expect.objectContaining({ code: 'AMBIGUOUS_INPUT' }),
  );
  const timeFirst = readLabels(npy(counting(6), [3, 2]));
  for (const options of [{}, { lengths: [2, 3] }])
    expect(() => alignLabels(timeFirst, readMatrix(batch, options))).toThrow(/shape is \(3, 2\)/);
  const oneHot = readLabels(npy(Int32Array.of(1, 0, 0, 1), [2, 2]));
  expect(() => alignLabels(oneHot, readMatrix(text('1,0\n0,1')))).toThrow(/argmax/);
});
