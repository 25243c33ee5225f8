import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { readLabels, readMatrix, writeNpy, writeNpz } from 'earshot/formats';
import { expect, test } from 'vitest';
import { softmaxRows } from '../../bench/synthetic.js';
import { ROOT, fixture } from '../support/files.js';

// The fixtures were written by NumPy and pandas.
const names = readdirSync(`${ROOT}test/fixtures/numpy`);
const numpy = (name) => fixture(`numpy/${name}`);
const VALUES = Float32Array.of(0.5, 0.25, 0.25, 2 ** -24, 0.125, 0.875, 1, 0, 0, 0, 0.75, 0.25);

function trickle(bytes) {
  let at = 0;
  return {
    read: (target) =>
      bytes.copy(target, 0, at, (at = Math.min(at + Math.min(5, target.length), bytes.length))),
  };
}

test.each(names.filter((name) => name.startsWith('matrix')))('%s, whole, as a stream and gzipped', (name) => {
  for (const input of [numpy(name), trickle(numpy(name)), gzipSync(numpy(name))]) {
    expect(readMatrix(input)).toMatchObject({ data: VALUES, dim: 3 });
  }
});

test.each(names.filter((name) => name.includes('labels')))('labels in %s', (name) => {
  expect(Array.from(readLabels(numpy(name)).values)).toEqual([3, 1, 3, 0]);
});

test('names of entries and columns are kept', () => {
  expect(readMatrix(numpy('matrix-utterances.npz')).utterances).toEqual([
    { id: 'b', start: 0, end: 1 },
    { id: 'a', start: 1, end: 4 },
  ]);
  expect(readMatrix(numpy('matrix-utterances.npz'), { entry: 'a' }).data).toEqual(VALUES.subarray(3));
  expect(readMatrix(numpy('matrix-savetxt-header.txt')).columns).toEqual(['a', 'b', 'c']);
  expect(readMatrix(numpy('matrix-pandas-named.tsv')).columns).toEqual(['a', 'b', 'c']);
  expect(readMatrix(numpy('matrix-pandas.csv')).columns).toBeUndefined();
  expect(readLabels(numpy('strings.npy')).values).toEqual(['ʃ', 'SIL', '😀']);
});

test('what is written reads back, across chunks', () => {
  const { data } = softmaxRows(30_000, 5, 1, 1);
  const doubles = Buffer.concat([...writeNpy(Float64Array.from(data), [30_000, 5])]);
  const zipped = Buffer.concat([...writeNpz({ x: [data, [30_000, 5]] })]);
  for (const bytes of [doubles, zipped, gzipSync(doubles)])
    expect(Buffer.compare(Buffer.from(readMatrix(bytes).data.buffer), Buffer.from(data.buffer))).toBe(0);
  expect(Buffer.concat([...writeNpy(['ʃ', 'SIL', '😀'], [3])]).subarray(10)).toEqual(
    numpy('strings.npy').subarray(10),
  );
});

const flip = (bytes, at) => Uint8Array.from(bytes, (byte, i) => (i === at ? byte ^ 1 : byte));
const plain = numpy('matrix-f4-little-C.npy');

test.each([
  [plain.subarray(0, -1), /truncated/],
  [trickle(plain.subarray(0, -1)), /truncated/],
  [Buffer.concat([plain, plain]), /more bytes follow/],
  [numpy('pickled.npy'), /never loaded/],
  [numpy('matrix-one.npz').subarray(0, -30), /damaged or truncated zip/],
  [flip(numpy('matrix-one.npz'), 220), /damaged or truncated zip/],
  [gzipSync(plain).subarray(0, -9), /damaged or truncated gzip/],
  [flip(gzipSync(plain, { level: 0 }), 160), /damaged or truncated gzip/],
  [trickle(Buffer.concat([...writeNpy(VALUES, [4e10, 40])])), /more than memory can hold/],
])('bad file %# gets a clear error', (bytes, message) => {
  expect(() => readMatrix(bytes)).toThrow(message);
});
