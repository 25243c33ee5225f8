import { existsSync } from 'node:fs';
import { writeNpy } from 'earshot/formats';
import { beforeAll, expect, test } from 'vitest';
import { misheard, seeded, sentences, speech } from '../../bench/synthetic.js';
import { scratch } from '../support/files.js';

const { path, read, write, earshot, expectFailure } = scratch();

beforeAll(() => {
  const rows = speech([6000], 5, 1);
  write('rows.npy', writeNpy(rows.data, [6000, 5]));
  write('labels.txt', rows.labels.join('\n'));
  earshot('index rows.npy --labels labels.txt -k 5 -o model');
  const random = seeded(1);
  for (let talk = 10; talk < 50; talk++) {
    const lines = sentences(random, 20, 10, 300);
    write(`${talk}.ref`, lines.map((words) => words.join(' ')).join('\n'));
    write(`${talk}.asr`, talk % 7 ? misheard(random, lines.flat(), 0.2).join(' ') : '');
  }
});

test.each([
  'search model rows.npy -k 2',
  'classify model rows.npy --probabilities -',
  'tune rows.npy --labels labels.txt --ks 3 -o tuned',
])('%s prints the same on any number of threads', (line) =>
  expect(earshot(`${line} --threads 3`) === earshot(`${line} --threads 1`)).toBe(true),
);

test('corpus writes the same on any number of threads, or nothing', () => {
  const line = 'corpus --asr {talk}.asr --transcript {talk}.ref --jsonl --json';
  expect(earshot(`${line} -o three --threads 3`)).toBe(earshot(`${line} -o one --threads 1`));
  expect(read('three/asr-transcript.jsonl')).toBe(read('one/asr-transcript.jsonl'));
  for (const talk of [15, 19, 40]) write(`${talk}.asr`, Uint8Array.of(0xff, 0));
  expectFailure(`${line} -o broken --threads 3`, /15.asr: line 1 is not UTF-8/);
  expect(existsSync(path('broken/asr-transcript.jsonl'))).toBe(false);
});

test("bench compares each mode with plain JavaScript on the user's rows", () => {
  const { modes } = JSON.parse(
    earshot('bench rows.npy rows.npy --labels labels.txt --query-labels labels.txt --json'),
  );
  expect(modes.map(({ mode }) => mode)).toEqual([
    'exact',
    'single-level',
    'multi-level',
    'exhaustive',
    'plain JavaScript',
  ]);
  expect(modes[0].accuracy).toBeGreaterThan(0.7);
  expect(modes[2].recall).toBeLessThan(1);
  expect(modes[3].recall).toBe(1);
});
