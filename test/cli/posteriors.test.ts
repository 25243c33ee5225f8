import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { PosteriorIndex } from 'earshot';
import { writeNpy } from 'earshot/formats';
import { loadLabels, loadMatrix, writeFileAtomic } from 'earshot/node';
import { beforeAll, expect, test } from 'vitest';
import { softmaxRows } from '../../bench/synthetic.js';
import { CLI, ROOT, scratch } from '../support/files.js';
import { ark, integers, matrix } from '../support/kaldi.js';

const { folder, path, read, write, earshot, expectFailure } = scratch();

beforeAll(() => {
  write('rows.csv', 'a,b\n0.9,0.1\n0.6,0.4\n0.1,0.9\n');
  write('labels.txt', 'a\nb\nb\n');
  write(
    'queries.ark',
    ark({
      u: matrix([
        [0.9, 0.1],
        [0.55, 0.45],
      ]),
    }),
  );
  earshot('index rows.csv --labels labels.txt -k 1 -o model');
});

test('classify prints labels, or with the truth, both accuracies', () => {
  const table = 'row\tutterance\tframe\tlabel\n0\tu\t0\ta\n1\tu\t1\tb\n';
  expect(earshot('classify model queries.ark')).toBe(table);
  expect(earshot('classify model ark:-', readFileSync(path('queries.ark')))).toBe(table);
  write('truth.ark', ark({ u: integers([0, 1]) }));
  expect(earshot('classify model queries.ark --labels truth.ark')).toMatch(
    /Accuracy +100.00%\nArgmax accuracy +50.00%\nQueries a second/,
  );
  const line =
    'classify model queries.ark --labels truth.ark --json -o out.npy --confusion c.csv --probabilities p.npy';
  expect(JSON.parse(earshot(line))).toMatchObject({ queries: 2, accuracy: 1, argmaxAccuracy: 0.5 });
  expect(loadLabels(path('out.npy'))).toEqual(['a', 'b']);
  expect(read('c.csv')).toBe('true,a,b\na,1,0\nb,0,1\n');
  expect([...loadMatrix(path('p.npy')).data]).toEqual([1, 0, 0, 1]);
});

test('search writes what the library finds, as TSV, npz and JSON', () => {
  const rows = softmaxRows(500, 4, 2, 1);
  write('many.npy', writeNpy(rows.data, [500, 4]));
  earshot('index many.npy -o many');
  const { ids, distances } = PosteriorIndex.build(rows).search(rows, { k: 3 });
  const lines = earshot('search many many.npy -k 3')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'));
  expect(Int32Array.from(lines, (cells) => cells[2])).toEqual(ids);
  expect(Float32Array.from(lines, (cells) => cells[3])).toEqual(distances);
  earshot('search many many.npy -k 3 -o out.npz');
  expect(Int32Array.from(loadMatrix(`${path('out.npz')}:ids`).data)).toEqual(ids);
  expect(loadMatrix(`${path('out.npz')}:distances`).data).toEqual(distances);
  expect(JSON.parse(earshot('search many many.npy -k 3 --json')).ids.flat()).toEqual([...ids]);
  const piped = spawnSync(
    'sh',
    ['-c', '"$0" "$1" search many many.npy -k 400 | head -n 1', process.execPath, CLI],
    { cwd: folder, encoding: 'utf8' },
  );
  expect(piped).toMatchObject({ stdout: 'query\trank\tid\tdistance\n', stderr: '' });
});

test('info shows settings, buckets and rows scanned', () => {
  expect(JSON.parse(earshot('info model --json'))).toMatchObject({
    rows: 3,
    dim: 2,
    k: 1,
    classes: ['a', 'b'],
  });
  expect(earshot('info model --queries rows.csv')).toMatch(/Buckets of 500\+[^]*Rows scanned/);
});

test('an scp file finds archives beside itself', () => {
  mkdirSync(path('kaldi'));
  write('kaldi/x.ark', ark({ u: matrix([[0.1, 0.9]]) }));
  write('kaldi/x.scp', 'u x.ark:2\n');
  expect(earshot('classify model kaldi/x.scp')).toContain('0\tu\t0\tb');
});

test.each([
  'index',
  'search',
  'classify',
  'tune',
  'parse',
  'plot',
  'info',
  'bench',
  'resegment',
  'score',
  'corpus',
  'lattice',
  'train',
  'translate',
])('the help of %s has examples', (command) => {
  expect(earshot(`${command} --help`)).toContain(`Examples:\n  earshot ${command}`);
});

test('a failure is one line, and leaves the output as it was', () => {
  write('kept', 'before');
  write('nan.csv', '0.5,0.5\n0.5,nan\n');
  write('logs.csv', '-0.1,-2.3\n');
  write('wide.csv', '0.2,0.3,0.5\n');
  write('run.scp', 'u touch ran |\n');
  write('cut', readFileSync(path('model')).subarray(0, 700));
  const before = readdirSync(folder);
  expectFailure('index nan.csv -o kept', /nan.csv: row 1 .* NaN/);
  expectFailure('index logs.csv -o kept', /logs.csv: .*--input log-probabilities/);
  expectFailure('index wide.csv --labels labels.txt -o kept', /labels.txt: there are 3 labels for 1 rows/);
  expectFailure('index run.scp -o kept', /run.scp: line 1: .* is a command/);
  expectFailure('index missing.npy -o kept', /missing.npy: no such file/);
  expectFailure('index kaldi -o kept', /kaldi: it is a folder/);
  expectFailure('index rows.csv -o nowhere/model', /nowhere\/model: no such file or folder/);
  expectFailure('index rows.csv -o ./rows.csv', /already uses that file/);
  expectFailure('search model wide.csv -o kept', /wide.csv: the rows have 3 classes/);
  expectFailure('search cut rows.csv -o kept', /cut: the file is truncated/);
  expectFailure('search rows.csv model', /rows.csv: this is not an earshot model/);
  expectFailure('search model rows.csv -k many', /whole number/);
  expectFailure('classify many many.npy', /many: the model has no labels/);
  expect(read('kept')).toBe('before');
  expect(readdirSync(folder)).toEqual(before);
});

test.runIf(existsSync('/dev/full'))('a full disk is reported', () => {
  expectFailure('search model rows.csv -o /dev/full', /the disk is full/);
});

test('a write that fails or is interrupted midway leaves the old file, and no other', async () => {
  write('kept', 'before');
  const before = readdirSync(folder);
  const failing = (function* () {
    yield 'half';
    throw new Error('midway');
  })();
  await expect(writeFileAtomic(path('kept'), failing)).rejects.toThrow('midway');
  const script = `import { writeFileAtomic } from 'earshot/node';
    await writeFileAtomic(process.argv[1], (function* () { yield 'half'; process.kill(process.pid, 'SIGINT'); for (;;) yield 'x'; })());`;
  expect(
    spawnSync(process.execPath, ['--input-type=module', '-e', script, path('kept')], { cwd: ROOT }).signal,
  ).toBe('SIGINT');
  expect(read('kept')).toBe('before');
  expect(readdirSync(folder)).toEqual(before);
});
