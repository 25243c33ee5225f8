import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  truncateSync,
} from 'node:fs';
import { gzipSync } from 'node:zlib';
import { writeNpy, writeNpz } from 'earshot/formats';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { misheard, seeded, sentences, speech } from '../../bench/synthetic.js';
import { shardUtterances } from '../../src/node/shards.js';
import { ROOT, fixture, scratch } from '../support/files.js';
import { ark, integers, matrix } from '../support/kaldi.js';

const { path, read, write, earshot, expectFailure } = scratch();
const exemplars = speech([300, 500, 0, 100, 700, 400], 5, 1);
const queries = speech([50, 120, 1, 30], 5, 2);
const rowsOf = ({ data }, { start, end }) =>
  Array.from({ length: end - start }, (_, i) => [...data.subarray((start + i) * 5, (start + i + 1) * 5)]);
const byUtterance = (rows, value) => Object.fromEntries(rows.utterances.map((own) => [own.id, value(own)]));
const same = (a, b) =>
  expect(readFileSync(path(a)).equals(readFileSync(path(b))), `${a} and ${b}`).toBe(true);

/** Runs each shard with % as its number, and returns what `part` is for each, last first. */
function runShards(line, count, part) {
  const numbers = Array.from({ length: count }, (_, i) => String(count - i));
  for (const i of numbers) earshot(`${line.replaceAll('%', i)} --shard ${i}/${count}`);
  return (name = part) => numbers.map((i) => name.replaceAll('%', i)).join(' ');
}

beforeAll(() => {
  // Copies of one row lie in different shards, so ties must fall to the lower id.
  for (const row of [10, 900, 1990]) exemplars.data.set(queries.data.subarray(0, 5), row * 5);
  for (const [name, rows] of Object.entries({ e: exemplars, q: queries })) {
    write(`${name}.npy`, writeNpy(rows.data, [rows.labels.length, 5]));
    write(`${name}.ark`, ark(byUtterance(rows, (own) => matrix(rowsOf(rows, own)))));
    write(`${name}.ali`, ark(byUtterance(rows, ({ start, end }) => integers(rows.labels.slice(start, end)))));
    write(`${name}.txt`, rows.labels.map((label) => 'x'.repeat(label + 1)).join('\n'));
    write(
      `${name}.tsv`,
      `utterance\tstart\tend\n${rows.utterances.map(({ id, start, end }) => `${id}\t${start}\t${end}\n`).join('')}`,
    );
  }
  earshot('index e.npy --labels e.txt -k 5 -o plain');
  earshot('index e.ark --labels e.ali --context 2 --spread 2 --mix 0.2 -k 5 -o context');
});

test('shards take every utterance once, and none is empty while there are enough', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(0, 1, 5, 300), { minLength: 1 }),
      fc.integer({ min: 1, max: 12 }),
      (lengths, count) => {
        let row = 0;
        const utterances = lengths.map((length) => ({ start: row, end: (row += length) }));
        const ranges = Array.from({ length: count }, (_, i) =>
          shardUtterances({ index: i + 1, count }, utterances),
        );
        expect(ranges.flatMap(({ start, end }) => utterances.slice(start, end))).toEqual(utterances);
        const filled = ranges.filter(({ start, end }) => lengths.slice(start, end).some(Boolean));
        expect(filled).toHaveLength(Math.min(count, lengths.filter(Boolean).length));
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('shards of the queries merge into the same neighbours, from any file', () => {
  write('q.csv', rowsOf(queries, { start: 0, end: 201 }).join('\n'));
  write('q.ark.gz', gzipSync(readFileSync(path('q.ark'))));
  write(
    'q.npz',
    writeNpz(
      byUtterance(queries, (own) => [
        Float32Array.from(rowsOf(queries, own).flat()),
        [own.end - own.start, 5],
      ]),
    ),
  );
  earshot('search plain q.npy -k 3 -o whole.tsv');
  for (const [file, part] of [
    ['q.npy', '%.npz'],
    ['q.csv', '%.csv'],
    ['q.ark.gz', '%.tsv'],
    ['q.npz', '%.tsv'],
  ]) {
    const parts = runShards(`search plain ${file} -k 3 -o ${part}`, 2, part);
    expect(earshot(`merge ${parts()}`) === read('whole.tsv')).toBe(true);
  }
});

test.each([
  ['plain', 'e.npy --labels e.txt -k 5'],
  ['context', 'e.ark --labels e.ali --context 2 --spread 2 --mix 0.2 -k 5'],
])('shards of the exemplars give the neighbours and the votes of the %s model', (model, input) => {
  const shards = runShards(`index ${input} -o shard%`, 3, 'shard%');
  earshot(`search ${model} q.ark -k 900 -o whole.npz`);
  for (const i of [1, 2, 3]) earshot(`search shard${i} q.ark -k 900 -o n${i}.${i === 2 ? 'tsv' : 'npz'}`);
  earshot('merge n3.npz n1.npz n2.tsv -o merged.npz');
  same('merged.npz', 'whole.npz');
  expectFailure('merge n3.npz n1.npz', /exemplar shard 2\/3 is missing/);
  earshot(`merge ${shards()} -o merged`);
  expect(earshot('classify merged q.ark --probabilities -')).toBe(
    earshot(`classify ${model} q.ark --probabilities -`),
  );
  const mode = model === 'plain' ? 'multi-level' : 'tracking';
  expectFailure(`search shard1 q.ark --mode ${mode}`, /shard1: .* is approximate/);
  expectFailure(`index ${input} --mode ${mode} --shard 1/2 -o no`, /is approximate/);
  expectFailure('classify shard1 q.ark', /shard1: the model is one shard/);
  expectFailure('merge shard1 shard3 -o no', /shard 2\/3 is missing/);
  expectFailure(`merge shard1 ${model} -o no`, /it is a whole model/);
});

test('exemplars and queries can both be sharded, and ids restricted', () => {
  write('ids.txt', Array.from({ length: 200 }, (_, i) => 10 * i).join('\n'));
  runShards('index e.npy -o half%', 2, '');
  const parts = [1, 2].map((i) =>
    runShards(`search half${i} q.npy --among ids.txt -o grid${i}.%`, 2, `grid${i}.%`)(),
  );
  const whole = earshot('search plain q.npy --among ids.txt');
  expect(earshot(`merge ${parts.join(' ')}`) === whole).toBe(true);
  expect(
    whole
      .split('\n')
      .slice(1, -1)
      .every((line) => line.split('\t')[2].endsWith('0')),
  ).toBe(true);
  expectFailure('merge grid1.1 grid2.1 grid1.2', /exemplar shard 2\/2 is missing for query shard 2\/2/);
});

test.each([
  [
    'context q.ark --labels q.ali --mode tracking',
    5,
    { '-o': 'tsv', '--runs': 'ctm', '--probabilities': 'npy', '--confusion': 'csv' },
  ],
  [
    'plain q.npy --labels q.txt --utterances q.tsv',
    3,
    { '-o': 'npy', '--runs': 'tsv', '--probabilities': 'csv' },
  ],
])('classify %s merges into the same files and accuracy', (input, count, outputs) => {
  const to = (stem) =>
    Object.entries(outputs)
      .map(([flag, ending]) => `${flag} ${stem}.${ending}`)
      .join(' ');
  const { accuracy, argmaxAccuracy } = JSON.parse(earshot(`classify ${input} ${to('whole')} --json`));
  const parts = runShards(`classify ${input} ${to('c%')}`, count, '');
  for (const ending of Object.values(outputs)) {
    const facts = JSON.parse(earshot(`merge ${parts(`c%.${ending}`)} -o merged.${ending} --json`));
    expect(facts).toEqual({ parts: count, queries: 201, accuracy, argmaxAccuracy });
    same(`merged.${ending}`, `whole.${ending}`);
  }
});

test('corpus merges into the same files and report', () => {
  const random = seeded(1);
  const talks = Array.from({ length: 7 }, () => sentences(random, 8, 6, 100));
  const heard = talks.map((lines, talk) => (talk < 3 ? '' : misheard(random, lines.flat(), 0.2).join(' ')));
  for (const [talk, lines] of talks.entries()) {
    write(`t${talk}.ref`, lines.map((words) => words.join(' ')).join('\n'));
    write(`t${talk}.asr`, heard[talk]);
  }
  write(
    'all.ref',
    talks
      .flat()
      .map((words) => `${words.join(' ')}\n`)
      .join(''),
  );
  write('all.ids', talks.flatMap((lines, talk) => lines.map(() => `t${talk}\n`)).join(''));
  write('all.asr', `${heard.join('\n')}\n`);
  for (const input of [
    '--asr t{talk}.asr --transcript t{talk}.ref',
    '--asr all.asr --transcript all.ref -d all.ids',
  ]) {
    const line = `corpus ${input} --hyp-format text --corpus all --json`;
    const report = JSON.parse(earshot(`${line} -o corpora`));
    const parts = runShards(`${line} -o corpora%`, 3, 'corpora%');
    expect(JSON.parse(earshot(`merge ${parts()} -o joined --json`))).toEqual({ parts: 3, ...report });
    expect(readdirSync(path('joined'))).toEqual(readdirSync(path('corpora')));
    for (const name of readdirSync(path('corpora'))) same(`joined/${name}`, `corpora/${name}`);
  }
});

test('translate merges into the same lines, from a file or a pipe', () => {
  write('translator', fixture('translator-v2.earshot'));
  const text = 'good morning\n\nrevenue grew\n\n\nthank you';
  write('heard.txt', text);
  const parts = runShards('translate translator -i heard.txt -o said%', 4, 'said%');
  earshot('translate translator -o said2 --shard 2/4', text);
  expect(earshot(`merge ${parts()}`)).toBe(earshot('translate translator -i heard.txt'));
});

test('a missing, repeated, unfinished or mismatched part is refused by name', () => {
  const parts = runShards('search plain q.npy -k 2 -o p%.tsv', 3, 'p%.tsv')();
  const merge = `merge ${parts} -o out.tsv`;
  const again = (options) => earshot(`search ${options} -o p2.tsv --shard 2/3`);
  expectFailure('merge p1.tsv -o out.tsv', /shards 2\/3, 3\/3 are missing/);
  expectFailure(`merge ${parts} p9.tsv`, /p9.tsv: no such file/);
  for (const ending of ['', '.shard']) copyFileSync(path(`p2.tsv${ending}`), path(`copy.tsv${ending}`));
  expectFailure(`merge ${parts} copy.tsv`, /copy.tsv: it repeats shard 2\/3, which is p2.tsv/);
  expectFailure(`merge ${parts} -o p1.tsv`, /p1.tsv: this command already uses/);
  truncateSync(path('p2.tsv'), 100);
  expectFailure(merge, /p2.tsv: it is unfinished or was changed; run shard 2\/3 again/);
  truncateSync(path('p2.tsv.shard'), 20);
  expectFailure(merge, /p2.tsv.shard: it is damaged/);
  rmSync(path('p2.tsv.shard'));
  expectFailure(merge, /p2.tsv: it is no finished shard/);
  write('other.npy', writeNpy(queries.data.toReversed(), [201, 5]));
  earshot('index e.npy --bits 1 -o other');
  for (const [options, name] of [
    ['plain q.npy -k 3', 'k'],
    ['plain other.npy -k 2', 'queries'],
    ['other q.npy -k 2', 'model'],
  ]) {
    again(options);
    expectFailure(
      merge,
      new RegExp(`p2.tsv: it is from another job than p3.tsv, since they differ in ${name};`),
    );
  }
  earshot('search plain q.npy -k 2 -o p2.tsv --shard 2/4');
  expectFailure(merge, /p2.tsv: .*the number of shards/);
  expect(existsSync(path('out.tsv'))).toBe(false);
  again('plain q.npy -k 2');
  earshot(`${merge} p1.tsv.shard`);
  expect(read('out.tsv')).toBe(earshot('search plain q.npy -k 2'));
});

test.runIf(existsSync('/dev/shm'))('a part in /dev/shm is a file like any other', () => {
  const folder = mkdtempSync('/dev/shm/earshot-test-');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  earshot(`search plain q.npy -k 1 --shard 1/1 -o ${folder}/part`);
  expect(earshot(`merge ${folder}/part`)).toBe(earshot('search plain q.npy -k 1'));
});

test('what cannot be sharded is refused at once', () => {
  for (const shard of ['0/2', '3/2', '2'])
    expectFailure(`search plain q.npy --shard ${shard}`, /I from 1 to N/);
  expectFailure('search plain - --shard 1/2', /cannot be a pipe/, '1 2 3 4 5');
  expectFailure('index e.ark --shard 6/6 -o no', /e.ark: it has fewer utterances/);
  expectFailure('classify plain q.npy --runs r.ctm --shard 1/2', /would cut a run/);
  write('bad.npy', writeNpy(Float32Array.from(queries.data).fill(NaN, 1000), [201, 5]));
  expectFailure('search plain bad.npy --shard 2/2', /bad.npy: row 200 /);
});

test('parts with version 1 records, and version 2 shard models, still merge', () => {
  cpSync(`${ROOT}test/fixtures/shards-v1`, path('old'), { recursive: true });
  const rows = '0,1,1,0.00000000\n1,1,2,0.00000000\n';
  earshot('merge old/1.tsv old/2.tsv -o old/all.csv');
  expect(read('old/all.csv')).toBe(`query,rank,id,distance\n${rows}`);
  earshot('merge old/2.earshot old/1.earshot -o old/all');
  expect(earshot('search old/all - -k 1', '0.5 0.5\n0.1 0.9\n')).toContain(rows.replaceAll(',', '\t'));
});

test('add and remove change a model file in place, under stable ids', () => {
  copyFileSync(path('plain'), path('grown'));
  expect(JSON.parse(earshot('add grown q.npy --labels q.txt -o grown --json'))).toEqual({
    start: 2000,
    end: 2201,
    rows: 2201,
    read: { exemplars: '.npy, 201 × 5' },
  });
  const nearest = () => JSON.parse(earshot('search grown q.npy -k 1 --json')).ids.flat().slice(0, 3);
  expect(nearest()).toEqual([10, 2001, 2002]);
  expect(earshot('remove grown - -o grown', 'Rows to drop\r\n10\r\n\r\n900\r\n1990\r\n')).toMatch(
    /Removed 3 rows/,
  );
  expect(nearest()).toEqual([2000, 2001, 2002]);
  expectFailure('add grown q.npy -o grown', /grown: the model has labels/);
  expectFailure('remove grown - -o grown', /standard input: 2201 is no row's id/, '5 2201');
  expectFailure('add grown q.npy --labels - -o grown', /only in case/, read('q.txt').toUpperCase());
  expectFailure('remove grown - -o grown', /holds no ids/, '');
  expectFailure('remove grown - -o grown', /line 1 has 2 values/, '0,5\n1,6\n');
});
