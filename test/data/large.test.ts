import { statSync } from 'node:fs';
import { writeNpy } from 'earshot/formats';
import { writeFileAtomic } from 'earshot/node';
import { expect, test } from 'vitest';
import { scratch } from '../support/files.js';

const { path, write, earshot } = scratch();

test('a matrix and a model over 2 GiB load, and the last rows are found', async () => {
  const [rows, dim] = [2_150_000, 256];
  const data = new Float32Array(rows * dim);
  for (let row = 0; row < rows; row++) {
    data[row * dim + (row % 200)] = 0.7;
    data[row * dim + 200 + (row % 53)] = 0.05 + Math.floor(row / 10_600) / 1000;
  }
  await writeFileAtomic(path('large.npy'), writeNpy(data, [rows, dim]));
  write('last.npy', writeNpy(data.subarray(-200 * dim), [200, dim]));
  earshot('index large.npy -o model');
  expect(Math.min(statSync(path('large.npy')).size, statSync(path('model')).size)).toBeGreaterThan(2 ** 31);
  const { ids } = JSON.parse(earshot('search model last.npy -k 1 --json'));
  expect(ids.flat()).toEqual(Array.from({ length: 200 }, (_, i) => rows - 200 + i));
});
