import { readFileSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/files.js';

/** What each folder of src/ may import, as in docs/architecture.md. */
const BELOW = {
  core: [],
  wasm: ['core'],
  frames: ['wasm'],
  audio: ['frames'],
  search: ['frames'],
  classify: ['search'],
  text: ['wasm'],
  metrics: ['text'],
  transcripts: ['metrics'],
  formats: ['frames', 'transcripts'],
  punctuation: ['formats'],
  lm: ['formats'],
  translation: ['lm'],
  ctc: ['lm'],
  plots: ['core'],
  parallel: ['translation', 'ctc', 'classify'],
  node: ['audio', 'parallel', 'plots', 'punctuation'],
  cli: ['node'],
};
const reaches = (from, to) => from === to || BELOW[from].some((next) => reaches(next, to));
const folderOf = (file) => file.split('/')[0];

const imports = readdirSync(join(ROOT, 'src'), { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && file.includes('/') && !/binaries|sources/.test(file))
  .flatMap((file) =>
    Array.from(
      readFileSync(join(ROOT, 'src', file), 'utf8').matchAll(
        /^(?:import|export)( type)?[^;'(]* from '(.*)';/gm,
      ),
      ([, type, target]) => ({
        file,
        type,
        target: target[0] === '.' ? posix.join(posix.dirname(file), target) : target,
        local: target[0] === '.',
      }),
    ),
  );

test('imports point one way, though formats and plots may name any type', () => {
  expect(imports.length).toBeGreaterThan(500);
  const wrong = imports.filter(({ file, type, target, local }) => {
    const from = folderOf(file);
    if (!local) return target.startsWith('node:') && !type && !reaches(from, 'node');
    if (target.startsWith('../bench/')) return file !== 'cli/bench.ts';
    return !(type && ['formats', 'plots'].includes(from)) && !reaches(from, folderOf(target));
  });
  expect(wrong).toEqual([]);
});
