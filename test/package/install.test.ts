import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { ROOT, scratch } from '../support/files.js';
import { run } from '../support/npm.js';

const { path } = scratch();
const MAIN_JOB = /exact +accuracy [67]\d\.\d\d% +\d+ queries a second/;

// A repository of the files as they stand, so that uncommitted work is tested too.
beforeAll(() => {
  const files = run(ROOT, 'git', 'ls-files', '-co', '--exclude-standard', '-z').split('\0').filter(Boolean);
  for (const file of files) cpSync(join(ROOT, file), join(path('clone'), file));
  run(path('clone'), 'git', 'init', '-q');
  run(path('clone'), 'git', 'add', '.');
  run(
    path('clone'),
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-qm',
    'test',
  );
});

test('npm start runs the main job in a fresh clone', () => {
  expect(run(path('clone'), 'npm', 'start')).toMatch(MAIN_JOB);
});

test.each(['tarball', 'git'])('the package installs from a %s and runs the main job', (kind) => {
  const source =
    kind === 'git'
      ? `git+${pathToFileURL(path('clone'))}`
      : join(path('clone'), run(path('clone'), 'npm', 'pack', '--silent').trim().split('\n').at(-1));
  const app = path(kind);
  mkdirSync(app);
  writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }');
  run(app, 'npm', 'install', source);
  expect(run(app, 'node', 'node_modules/earshot/examples/classify.js')).toMatch(MAIN_JOB);

  const [exemplars, queries] = ['exemplars', 'queries'].map(
    (name) => `node_modules/earshot/examples/data/${name}.npz`,
  );
  run(app, 'npx', 'earshot', 'index', exemplars, '--labels', exemplars, '-o', 'model');
  expect(
    JSON.parse(run(app, 'npx', 'earshot', 'classify', 'model', queries, '--labels', queries, '--json'))
      .accuracy,
  ).toBeGreaterThan(0.6);
  expect(
    run(app, 'node', '--input-type=commonjs', '-p', "require('earshot').PosteriorIndex.build([[1, 0]]).size"),
  ).toBe('1\n');

  writeFileSync(
    join(app, 'use.ts'),
    `import { KnnClassifier } from 'earshot';
    import { readMatrix } from 'earshot/formats';
    import { search } from 'earshot/parallel';
    import { bucketPlot } from 'earshot/plots';
    import { train } from 'earshot/translation';
    import { AcousticModel } from 'earshot/audio';
    export * as ctc from 'earshot/ctc';
    export * as punctuation from 'earshot/punctuation';
    export const later = [AcousticModel, search, bucketPlot, train];
    import { loadModel } from 'earshot/node';
    export const label: string = KnnClassifier.fit(readMatrix(new Uint8Array()), ['a']).predict([1, 0])[0];
    export const model = loadModel('model');`,
  );
  const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
  expect(
    run(
      app,
      join(ROOT, 'node_modules/.bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      ...types,
      'use.ts',
    ),
  ).toBe('');
});
