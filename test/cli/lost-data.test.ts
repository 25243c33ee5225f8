// No change to a model is lost, no output replaces an input, and a rewrite keeps what the file system knows of a file.

import { execFile, spawnSync } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { promisify } from 'node:util';
import { loadIndex, loadModel, openTalks, saveModel, search, writeCorpus } from 'earshot/node';
import { beforeAll, expect, test } from 'vitest';
import { CLI, ROOT, scratch } from '../support/files.js';
import { ark, matrix } from '../support/kaldi.js';

const { folder, path, read, write, earshot, expectFailure } = scratch();
const ROW = { data: Float32Array.of(0.5, 0.5), dim: 2 };
const temporaries = () => readdirSync(folder).filter((name) => name.endsWith('.tmp'));

beforeAll(() => {
  write('rows.csv', '0.9,0.1\n0.8,0.2\n0.1,0.9\n0.2,0.8\n');
  write('labels.txt', 'a\na\nb\nb\n');
});

test('of commands that change one model at once, each is saved or fails', async () => {
  earshot('index rows.csv -o raced');
  const add = () =>
    promisify(execFile)(process.execPath, [CLI, 'add', 'raced', 'rows.csv', '-o', 'raced'], { cwd: folder });
  const outcomes = await Promise.allSettled(Array.from({ length: 6 }, add));
  const failures = outcomes.filter(({ status }) => status === 'rejected');
  for (const { reason } of failures) expect(reason.stderr).toMatch(/raced: the model was changed/);
  expect(loadModel(path('raced')).size).toBe(4 * (7 - failures.length));
});

test('processes that retry after a conflict lose no row', async () => {
  earshot('index rows.csv -o counted');
  const script = `import { loadModel, openTalks, saveModel, search, writeCorpus } from 'earshot/node';
    for (let saved = 0; saved < 25; ) {
      const model = loadModel(process.argv[1]);
      model.add({ data: Float32Array.of(0.5, 0.5), dim: 2 });
      await saveModel(process.argv[1], model).then(() => saved++, (error) => { if (error.code !== 'CONFLICT') throw error; });
      model.free();
    }`;
  const run = () =>
    promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, path('counted')], {
      cwd: ROOT,
    });
  await Promise.all([run(), run(), run()]);
  expect(loadModel(path('counted')).size).toBe(4 + 75);
}, 60_000);

test('a model is not saved over a change that it has not seen, under any name', async () => {
  earshot('index rows.csv -o shared');
  symlinkSync('shared', path('alias'));
  const [first, second] = [loadModel(path('shared')), loadModel(path('alias'))];
  for (const _ of [1, 2]) {
    first.add(ROW);
    await saveModel(path('shared'), first);
  }
  second.remove([0]);
  await expect(saveModel(path('shared'), second)).rejects.toMatchObject({ code: 'CONFLICT' });
  await saveModel(path('elsewhere'), second);
  expect([loadModel(path('shared')).size, temporaries()]).toEqual([6, []]);
});

test('an index is not saved over the labels that it was loaded without', async () => {
  earshot('index rows.csv --labels labels.txt -o labelled');
  await expect(saveModel(path('labelled'), loadIndex(path('labelled')))).rejects.toThrow(/it has labels/);
});

test('a killed writer blocks nobody, and its temporary file is cleared away', () => {
  earshot('index rows.csv -o killed');
  write(
    'kill.mjs',
    `import { open } from 'node:fs/promises';
    const file = await open(process.argv[1]);
    file.constructor.prototype.sync = () => process.kill(process.pid, 'SIGKILL');
    await file.close();`,
  );
  const line = 'add killed rows.csv -o killed';
  spawnSync(process.execPath, ['--import', './kill.mjs', CLI, ...line.split(' ')], { cwd: folder });
  expect(temporaries()).toHaveLength(1);
  earshot(line);
  expect([loadModel(path('killed')).size, temporaries()]).toEqual([8, []]);
});

test('no output replaces an input, however that was named', () => {
  earshot('index rows.csv --labels labels.txt -o model');
  write('x.ark', ark({ u: matrix([[0.1, 0.9]]) }));
  write('x.scp', 'u x.ark:2\n');
  write('known.tsv', 'start\tend\tlabel\n0\t2\ta\n2\t4\tb\n');
  symlinkSync('rows.csv', path('soft.csv'));
  linkSync(path('rows.csv'), path('hard.csv'));
  for (const name of ['grids', 'talks']) mkdirSync(path(name));
  const parse = 'parse rows.csv rows.csv --exemplar-segments known.tsv --method exact --segments';
  earshot(`${parse} known.tsv -o grids/{utterance}.TextGrid`);
  write('talks/asr-transcript.source', 'good morning\n');
  write('talks/asr-transcript.ref', 'Good morning.\n');
  write('talks.tsv', 'asr\ttranscript\ntalks/asr-transcript.source\ttalks/asr-transcript.ref\n');
  for (const [line, input] of [
    ['search model x.scp -o x.ark', 'x.ark'],
    ['search model soft.csv -o rows.csv', 'rows.csv'],
    ['search model rows.csv -o hard.csv', 'hard.csv'],
    ['add model x.scp --labels - -o x.ark', 'x.ark'],
    [`${parse} grids -o grids/{utterance}.TextGrid`, 'grids/rows.TextGrid'],
    ['corpus talks.tsv -o talks --threads 2', 'talks/asr-transcript.source'],
    [
      'corpus --asr talks/{talk}.source --transcript talks/{talk}.ref -o talks',
      'talks/asr-transcript.source',
    ],
  ]) {
    const before = readFileSync(path(input));
    expectFailure(line, /already uses that file/, 'a\n');
    expect(readFileSync(path(input))).toEqual(before);
  }
  symlinkSync('new.tsv', path('also.tsv'));
  expectFailure('classify model rows.csv -o new.tsv --probabilities also.tsv', /already uses that file/);
  expectFailure('index - --labels - -o no', /only one file/, read('rows.csv'));
});

test('nor does that of a library call', async () => {
  const conflict = { code: 'CONFLICT' };
  await expect(search(path('model'), path('x.scp'), { output: path('x.ark') })).rejects.toMatchObject(
    conflict,
  );
  const talks = openTalks({ manifest: path('talks.tsv') });
  await expect(writeCorpus(talks, path('talks'))).rejects.toMatchObject(conflict);
  expect(read('talks/asr-transcript.source')).toBe('good morning\n');
});

test.skipIf(process.platform === 'win32')('a rewrite keeps the mode, and as root the owner and group', () => {
  earshot('index rows.csv -o owned');
  if (process.getuid() === 0) chownSync(path('owned'), 1234, 2345);
  chmodSync(path('owned'), 0o640);
  const { uid, gid, mode } = statSync(path('owned'));
  earshot('add owned rows.csv -o owned');
  expect(statSync(path('owned'))).toMatchObject({ uid, gid, mode });
});

test('writing goes through links, even to a file that is not there yet', () => {
  mkdirSync(path('big'));
  symlinkSync('big/next', path('link'));
  symlinkSync('new', path('big/next'));
  earshot('index rows.csv -o link');
  earshot('add link rows.csv -o link');
  expect(['link', 'big/next'].map((name) => lstatSync(path(name)).isSymbolicLink())).toEqual([true, true]);
  expect(loadModel(path('big/new')).size).toBe(8);
  symlinkSync('loop', path('loop'));
  expectFailure('index rows.csv -o loop', /loop: its links form a loop/);
});
