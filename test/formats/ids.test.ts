import { writeNpy, writeNpz } from 'earshot/formats';
import { readIds } from '../../src/formats/posteriors/read.js';
import { expect, test } from 'vitest';
import { fixture } from '../support/files.js';

const read = (content) => Array.from(readIds(Buffer.from(content)));

test.each([
  ['0\n1\n', [0, 1]],
  ['1 0 7\n', [1, 0, 7]],
  ['why,id\nnoise,4\n', [4]],
  [Buffer.concat([...writeNpz({ scores: [Int32Array.of(9), [1]], ids: [Int32Array.of(4), [1]] })]), [4]],
])('ids %#', (content, ids) => {
  expect(read(content)).toEqual(ids);
});

test.each(
  [
    fixture('numpy/mask.npy'),
    'False\nTrue\nTrue\n',
    'id,remove\n0,FALSE\n1,TRUE\n',
    '0\n1\n1\n',
    '0.000000e+00 1.000000e+00 1.000000e+00\n',
    Buffer.concat([...writeNpy(Int32Array.of(0, 1, 1), [3])]),
  ].map((content) => [content]),
)('mask %# is not read as ids', (content) => {
  expect(() => read(content)).toThrow(/mask.*flatnonzero/);
});
