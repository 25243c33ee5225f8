import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { punctuate } from 'earshot/punctuation';
import { expect, test } from 'vitest';
import { CLI, scratch } from '../support/files.js';

const { read, write, run, earshot } = scratch();
const SPEECH =
  'good morning everyone and thank you for joining us today we will start with a look at the results and then take your questions';
const bare = (text) => text.toLowerCase().replace(/[.,?](?=\s|<|$)/g, '');

test('text gives what the library does, however it was saved', () => {
  const text = `${SPEECH}\n\nSpeaker 1: up ten percent [music] see https://a.example/B\n`;
  write('crlf.txt', `\ufeff${text.replaceAll('\n', '\r\n')}`);
  expect(earshot('punctuate -i crlf.txt')).toBe(punctuate(text));
  expect(run('punctuate', text).stdout).toBe(punctuate(text));
  expect(bare(punctuate(text))).toBe(bare(text.replace('ten percent', '10%')));
});

test('utterances keep their ids, whatever the output is called', () => {
  write('text', 'utt-001 good morning\nutt-002 thank you\n');
  earshot('punctuate -i text -o out.txt');
  expect(read('out.txt')).toMatch(/^utt-001 Good morning\.\nutt-002 Thank you\.\n$/);
});

test('subtitles keep their numbers, times, lines, markup and sound tags, and a sentence runs across cues', () => {
  const cues =
    '7\n00:00:01,000 --> 00:00:02,900\n<i>good morning everyone</i>\nand thank you\n\n8\n00:00:03,000 --> 00:00:05,000\nfor joining us today\n\n9\n00:00:06,000 --> 00:00:07,000\n[music]\n';
  write('a.srt', cues);
  const output = earshot('punctuate -i a.srt');
  expect(bare(output)).toBe(cues);
  expect(output).toMatch(/<i>Good[^]*you\n[^]*\nfor joining us today\.\n/);
});

test('a CTM becomes subtitles, sentences or a CTM', () => {
  write(
    'a.ctm',
    SPEECH.split(' ')
      .map((word, at) => `call A ${at}.00 0.90 ${word} 0.5\n`)
      .join(''),
  );
  expect(bare(earshot('punctuate -i a.ctm'))).toBe(read('a.ctm').toLowerCase());
  expect(bare(earshot('punctuate -i a.ctm --to text')).replaceAll('\n', ' ').trim()).toBe(SPEECH);
  earshot('punctuate -i a.ctm -o a.vtt --line-length 20');
  const lines = read('a.vtt')
    .split('\n')
    .filter((line) => /[a-z]/.test(line));
  expect(bare(lines.join(' '))).toBe(SPEECH);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(20);
});

test('words come out of a pipe before their line has ended', async () => {
  const child = spawn(process.execPath, [CLI, 'punctuate']);
  child.stdin.write(`${SPEECH} `);
  const [first] = await once(child.stdout, 'data');
  child.stdin.end();
  await once(child, 'exit');
  expect(bare(String(first)).trim().split(' ').length).toBeGreaterThanOrEqual(SPEECH.split(' ').length - 10);
});

test.each([
  ['punctuate -i missing.txt', /missing.txt: no such file/],
  ['punctuate -i plain.txt -o out.srt', /needs times/],
  ['punctuate -i plain.txt --reflow', /--reflow has no effect/],
  ['punctuate -i plain.txt --model plain.txt', /plain.txt: /],
])('%s is refused', (line, message) => {
  write('plain.txt', SPEECH);
  expect(run(line)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});
