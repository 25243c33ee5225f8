import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { madeUpCalls } from '../../examples/made-up-calls.js';
import { CLI, scratch } from '../support/files.js';

const { folder, path, read, write, earshot, expectFailure } = scratch();
const { source, target } = madeUpCalls(600);
const lines = (texts) => `${texts.join('\n')}\n`;
const start = (line) => spawn(process.execPath, [CLI, ...line.split(' ')], { cwd: folder });

beforeAll(() => {
  write('asr.txt', lines(source));
  write('ref.txt', lines(target));
  earshot(
    'train --source asr.txt --target ref.txt -o model --write-arpa lm.arpa --write-phrase-table table.txt',
  );
});

test.each(['', ' --jsonl'])('train takes what corpus%s writes', (flag) => {
  write('call.asr', source.join(' '));
  write('call.ref', lines(target));
  earshot(`corpus --asr {talk}.asr --transcript {talk}.ref -o corpora${flag.length}${flag}`);
  expect(earshot(`train corpora${flag.length} -o made`)).toMatch(
    /post-processing[^]*600\n.*60 held-out lines/,
  );
  expect(earshot('translate made', `${source[1]}\r\n\r\n${source[2]}`)).toBe(
    lines([target[1], '', target[2]]),
  );
});

test('translate gives a line for each line on any number of threads, and applies models in turn', () => {
  earshot('translate model -i asr.txt -o out.txt --threads 3');
  expect(read('out.txt')).toBe(earshot('translate model -i asr.txt --threads 1'));
  expect(read('out.txt').split('\n').slice(0, 4)).toEqual(target.slice(0, 4));
  write('loud.txt', lines(target.map((line) => line.toUpperCase())));
  const report = earshot(
    'train --source ref.txt --target loud.txt --dev-source ref.txt --dev-target loud.txt --rounds 1 --no-one-language -o loud --json',
  );
  expect(JSON.parse(report).dev).toMatchObject({ lines: 600, heldOut: false });
  expect(earshot('translate model loud', source[1])).toBe(lines([target[1].toUpperCase()]));
});

test('translate answers a line before the next has come', async () => {
  const child = start('translate model');
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const line of [0, 1]) {
    child.stdin.write(`${source[line]}\n`);
    expect((await answers.next()).value).toBe(target[line]);
  }
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

const SRT = (first, second) =>
  `1\n00:00:01,000 --> 00:00:02,900\n${first}\n\n2\n00:00:03,000 --> 00:00:05,000\n${second}\n\n`;

test('subtitles keep their times, from a file or a pipe, and a sentence runs across cues', () => {
  const [heard, written] = [SRT('thank you for', 'joining us'), SRT('Thank you for', 'joining us.')];
  write('a.srt', `\ufeff${heard.replaceAll('\n', '\r\n')}`);
  expect(earshot('translate model -i a.srt')).toBe(written);
  expect(earshot('translate model', heard)).toBe(written);
  earshot('translate model -i a.srt -o a.vtt');
  expect(read('a.vtt')).toContain('00:00:03.000 --> 00:00:05.000\njoining us.');
  expectFailure('translate model -i a.srt -o part --shard 1/2', /--shard divides only plain text/);
  expectFailure('translate model -i asr.txt -o no.srt', /SRT needs times/);
});

test('Kaldi ids stay, and lattices are read', () => {
  write('text', 'utt-001 thank you for your time\nutt-002 are there any questions\n');
  earshot('translate model -i text -o ids.txt');
  expect(read('ids.txt')).toBe('utt-001 Thank you for your time.\nutt-002 Are there any questions?\n');
  const arcs = 'are there any'.split(' ').map((word) => `(('${word}',0,1),),`);
  write('a.plf', `(${arcs.join('')}(('questions',-0.1,1),('quests',-3,1),),)\n`);
  for (const flag of ['', ' --decode cn'])
    expect(earshot(`translate model -i a.plf${flag}`)).toBe('Are there any questions?\n');
});

test('--rewrite lists its edits on standard error', () => {
  const { stdout, stderr } = spawnSync(process.execPath, [CLI, 'translate', 'model', '--rewrite'], {
    cwd: folder,
    input: '\ncash floe grew in the quarter\n',
    encoding: 'utf8',
  });
  expect([stdout, stderr]).toEqual(['\nCash flow grew in the quarter.\n', 'line 2: "floe" -> "flow"\n']);
});

test("a model's table and language model go out and come back in", () => {
  earshot(
    'train --source asr.txt --target ref.txt --arpa lm.arpa --phrase-table table.txt --rounds 1 -o again',
  );
  const [first, second] = ['model', 'again'].map((name) => JSON.parse(earshot(`info ${name} --json`)));
  expect(second).toMatchObject({ phrasePairs: first.phrasePairs, ngrams: first.ngrams });
  expect(earshot('translate again', source[1])).toBe(lines([target[1]]));
});

test('an interrupted run leaves the previous model whole', async () => {
  const before = readFileSync(path('model'));
  const child = start('train --source - --target ref.txt -o model');
  child.stdin.write(lines(source));
  await setTimeout(500);
  child.kill('SIGINT');
  await once(child, 'exit');
  expect(readFileSync(path('model')).equals(before)).toBe(true);
  expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

test('bad input is named with its place', () => {
  write('short.txt', lines(target.slice(1)));
  expectFailure(
    'train --source asr.txt --target short.txt -o no',
    /asr.txt has 600 lines, but short.txt has 599/,
  );
  write('bad.txt', 'a ||| b ||| 1\na ||| c\n');
  expectFailure('train --source asr.txt --target ref.txt --phrase-table bad.txt -o no', /bad.txt: line 2/);
  write('cut', readFileSync(path('model')).subarray(0, 3000));
  expectFailure('translate cut', /cut: the file is truncated/, 'a');
  expectFailure('translate model -i asr.txt -o asr.txt', /already uses that file/);
});
