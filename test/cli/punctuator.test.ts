import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/files.js';
import { bareWords, madeUpSentences } from '../support/punctuated.js';

const { path, write, earshot, expectFailure } = scratch();
const lines = madeUpSentences(40, 1);
const words = bareWords(lines.join(' '));
const ctm = (talk) => words.map((word, i) => `${talk} A ${i / 2} 0.4 ${word}\n`).join('');
const report = (line) => JSON.parse(earshot(`punctuator ${line} --epochs 1 --json`));
for (const talk of ['a', 'b']) {
  write(`${talk}.ref`, lines.join('\n'));
  write(`${talk}.ctm`, ctm(talk));
}

test('a model trained on text punctuates other text', () => {
  write('train.txt', madeUpSentences(800, 1).join('\n'));
  expect(earshot('punctuator train.txt --language it --epochs 5 -o it.earshot')).toMatch(/Language +it\n/);
  expect(earshot('punctuate --model it.earshot', 'ku lo roma ma uno mi fin\n')).toBe(
    'Ku lo Roma, ma UNO mi fin?\n',
  );
}, 60_000);

test('recogniser output is paired with its text by order or by talk', () => {
  const counts = { words: 2 * words.length, recognizedWords: 2 * words.length, timedWords: 2 * words.length };
  expect(report('a.ref b.ref --asr a.ctm --asr b.ctm -o order.earshot')).toMatchObject(counts);
  expect(report('{talk}.ref --asr {talk}.ctm -o talks.earshot')).toMatchObject(counts);
  expect(readFileSync(path('order.earshot')).equals(readFileSync(path('talks.earshot')))).toBe(true);
});

test('a corpus is learnt from', () => {
  earshot('corpus --asr a.ctm --transcript a.ref -o corpora');
  expect(report('corpora -o corpus.earshot')).toMatchObject({
    words: words.length,
    recognizedWords: words.length,
  });
});

test('input that cannot teach it is refused, by name', () => {
  write('bare.txt', words.join(' '));
  write('empty.txt', '');
  write('other.txt', 'other '.repeat(100));
  expectFailure('punctuator a.ref bare.txt -o m', /bare\.txt: its \d+ words have 0 full stops/);
  expectFailure('punctuator empty.txt -o m', /empty\.txt/);
  expectFailure('punctuator a.ref --asr other.txt -o m', /a\.ref: .*same speech/);
  expectFailure('punctuator a.ref b.ref --asr a.ctm -o m', /--asr.* one for each text/);
  expectFailure('punctuator a.ref -o a.ref', /a\.ref/);
});
