// The commands as calls of earshot/node.

import { cpSync, readFileSync } from 'node:fs';
import { writeNpy } from 'earshot/formats';
import * as node from 'earshot/node';
import { beforeAll, expect, test } from 'vitest';
import { softmaxRows } from '../../bench/synthetic.js';
import { ROOT, scratch } from '../support/files.js';

const { path, read, write, run, earshot, expectFailure } = scratch();

beforeAll(async () => {
  write('rows.csv', 'a,b\n0.9,0.1\n0.8,0.2\n0.1,0.9\n0.2,0.8\n');
  write('labels.txt', 'a\na\nb\nb\n');
  write('known.tsv', 'start\tend\tlabel\n0\t2\thigh\n2\t4\tlow\n');
  await node.index(path('rows.csv'), { labels: path('labels.txt'), k: 1, output: path('model') });
});

test('a call writes what its command writes, and returns the result', async () => {
  earshot('index rows.csv --labels labels.txt -k 1 -o same');
  expect(readFileSync(path('same'))).toEqual(readFileSync(path('model')));
  const stages = new Set();
  const options = { k: 1, output: path('found.tsv'), onProgress: (_, __, stage) => stages.add(stage) };
  const { neighbours } = await node.search(path('model'), path('rows.csv'), options);
  expect([...neighbours.ids]).toEqual([0, 1, 2, 3]);
  expect(read('found.tsv')).toBe(earshot('search model rows.csv -k 1'));
  expect([...stages]).toEqual(['Reading', 'Searching']);
  expect(await node.classify(path('model'), path('rows.csv'), { labels: path('labels.txt') })).toMatchObject({
    predictions: ['a', 'a', 'b', 'b'],
    accuracy: 1,
  });
  const segments = { exemplarSegments: path('known.tsv'), segments: path('known.tsv'), method: 'exact' };
  expect((await node.parse(path('rows.csv'), path('rows.csv'), segments)).labels).toEqual(['high', 'low']);
});

test('loadPosteriors attaches utterances and class names', () => {
  write('names.txt', 'x\ny\n');
  write('rows.tsv', 'utterance\tstart\tend\nu\t0\t1\nv\t1\t4\n');
  expect(
    node.loadPosteriors(path('rows.csv'), { utterances: path('rows.tsv'), classes: path('names.txt') }),
  ).toMatchObject({
    columns: ['x', 'y'],
    utterances: [
      { id: 'u', end: 1 },
      { id: 'v', end: 4 },
    ],
  });
});

test('a command says what it read, beside its data and in its JSON', () => {
  expect(run('search model rows.csv').stderr).toMatch(/^Read the queries as .*4 × 2.*\n$/);
  expect(earshot('index rows.csv -o plain')).toMatch(/\nRead the exemplars as .*4 × 2/);
  expect(JSON.parse(earshot('classify model rows.csv --json')).read.queries).toContain('4 × 2');
});

test.each([
  ['index', 'rows.csv'],
  ['tune', 'rows.csv'],
  ['add', 'model', 'rows.csv'],
  ['remove', 'model', 'ids'],
  ['info', 'model'],
  ['search', 'model', 'rows.csv'],
  ['classify', 'model', 'rows.csv'],
  ['parse', 'rows.csv', 'rows.csv'],
  ['plot', 'buckets', 'model'],
  ['merge', ['part']],
  ['translate', ['model']],
  ['lattice', ['file']],
  ['corpus'],
  ['train'],
  ['loadMatrix', 'rows.csv'],
  ['loadPosteriors', 'rows.csv'],
  ['loadSegments', 'known.tsv', {}],
  ['loadTranscript', 'file'],
  ['openTalks'],
  ['writeCorpus', {}, 'folder'],
])('%s refuses an unknown option', (name, ...args) =>
  expect((async () => ({ ...node })[name](...args, { outptu: 'x' }))()).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining('"outptu"'),
  }),
);

test('a missing file has its own code', () =>
  expect(node.info(path('missing'))).rejects.toMatchObject({
    code: 'FILE_ERROR',
    cause: { code: 'ENOENT' },
  }));

test.each([
  ['index rows.csv -o no --mix 0', '--mix'],
  ['info model -k 3', '-k'],
  ['classify model rows.csv --frame-shift 0.02', '--frame-shift'],
  [
    'parse rows.csv rows.csv --exemplar-segments known.tsv --segments known.tsv --method exact --folds 2',
    '--folds',
  ],
  ['plot posteriorgram rows.csv --tier words', '--tier'],
  ['lattice any.plf --scale 2', '--scale'],
  ['corpus talks.tsv --asr any.txt -o no', '--asr'],
  ['train corpora --arpa lm.arpa --order 3 -o no', '--order'],
])('%s is refused', (line, flag) => expectFailure(line, new RegExp(`: ${flag} has no effect`)));

test('shards of 0.2.0 merge beside those written now', () => {
  cpSync(`${ROOT}test/fixtures/shards-v1`, path('old'), { recursive: true });
  write('queries.txt', '0.5 0.5\n0.1 0.9\n');
  earshot('search old/2.earshot queries.txt -k 1 -o new.tsv');
  expect(earshot('merge old/1.tsv new.tsv')).toBe(earshot('merge old/1.tsv old/2.tsv'));
});

test('a padded or turned batch gives what its real frames give, whole or in shards', () => {
  const [frames, dim, lengths] = [12, 5, [12, 7, 9]];
  const real = softmaxRows(28, dim, 2, 1);
  const [padded, turned] = [0, 0].map(() => new Float32Array(3 * frames * dim));
  const labels = new Int32Array(3 * frames).fill(-100);
  let row = 0;
  for (const [item, length] of lengths.entries()) {
    for (let frame = 0; frame < length; frame++, row++) {
      labels[item * frames + frame] = row % 3;
      for (let c = 0; c < dim; c++)
        padded[(item * frames + frame) * dim + c] = turned[(item * dim + c) * frames + frame] =
          real.data[row * dim + c];
    }
  }
  write('real.npy', writeNpy(real.data, [28, dim]));
  write('padded.npy', writeNpy(padded, [3, frames, dim]));
  write('turned.npy', writeNpy(turned, [3, dim, frames]));
  write('padded-labels.npy', writeNpy(labels, [3, frames]));
  write('lengths.txt', ['length', ...lengths.map((length) => length.toExponential(2))].join('\n'));
  earshot('index padded.npy --lengths lengths.txt --labels padded-labels.npy -k 1 -o batch');
  const expected = earshot('search batch real.npy -k 2');
  expectFailure('search batch padded.npy --lengths labels.txt', /labels.txt: "a" is no count of frames/);
  expectFailure('search batch padded.npy', /padded.npy: row 19 .*--lengths/);
  for (const input of ['padded.npy --lengths lengths.txt', 'turned.npy --lengths lengths.txt --transpose']) {
    expect(earshot(`search batch ${input} -k 2`)).toBe(expected);
    for (const i of [1, 2])
      earshot(`classify batch ${input} --labels padded-labels.npy --shard ${i}/2 -o b${i}.tsv`);
    expect(JSON.parse(earshot('merge b1.tsv b2.tsv -o b.tsv --json'))).toMatchObject({
      queries: 28,
      accuracy: 1,
    });
  }
});

test('shards of an array of classes × frames are frames', () => {
  const { data } = softmaxRows(30, 5, 2, 2);
  write(
    'wide.npy',
    writeNpy(
      data.map((_, at) => data[(at % 30) * 5 + Math.floor(at / 30)]),
      [5, 30],
    ),
  );
  expect(JSON.parse(earshot('index wide.npy --shard 2/2 -o half --json'))).toMatchObject({
    dim: 5,
    ids: { start: 15, end: 30 },
  });
});

test("timed runs take the flag's frame shift, or else the model's", () => {
  earshot('index rows.csv --labels labels.txt -k 1 --frame-shift 0.02 -o timed');
  expect(earshot('classify timed rows.csv --runs -')).toContain('2\t4\t0.04\t0.08\tb');
  expect(earshot('classify timed rows.csv --runs - --frame-shift 0.03')).toContain('2\t4\t0.06\t0.12\tb');
});
