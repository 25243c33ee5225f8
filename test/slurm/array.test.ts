import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, ROOT, blocksOf, scratch } from '../support/files.js';

const { folder, path, earshot } = scratch();

test('the job array finds the neighbours that one machine does', () => {
  const [exemplars, queries] = ['exemplars', 'queries'].map((name) => `${ROOT}examples/data/${name}.npz`);
  mkdirSync(path('bin'));
  symlinkSync(CLI, path('bin/earshot'));
  symlinkSync(`${ROOT}examples`, path('examples'));
  const command = blocksOf('docs/scale.md', 'sh').find((code) => code.includes('slurm'));
  const { status, stdout, stderr } = spawnSync('bash', ['-c', command], {
    cwd: folder,
    encoding: 'utf8',
    timeout: 120_000,
    env: { ...process.env, PATH: `${path('bin')}:${process.env.PATH}` },
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/Submitted batch job/);
  earshot(['index', exemplars, '-o', 'model']);
  earshot(['search', 'model', queries, '-o', 'whole.npz']);
  expect(readFileSync(path('out/neighbours.npz')).equals(readFileSync(path('whole.npz')))).toBe(true);
});
