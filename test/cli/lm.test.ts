import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, scratch } from '../support/files.js';

const { path, read, write, earshot, expectFailure } = scratch();
write('text.txt', 'The cat sat. The cat ran 2 miles.\nA dog sat.\n');
const arpa = (line) => (earshot(`lm ${line} -o out.arpa`), read('out.arpa'));

test('written text, subtitles and bare transcripts give one model', () => {
  const cue = (i, text) => `${i}\n00:00:0${i},000 --> 00:00:0${i},900\n${text}\n\n`;
  write('cues.srt', cue(1, '[Music] The cat sat. The cat') + cue(2, 'ran 2 miles.') + cue(3, '- A dog sat.'));
  write('first', 'utt-001 THE CAT SAT\nutt-002 THE CAT RAN TWO MILES\n');
  write('second.txt', 'a dog sat');
  const expected = arpa('text.txt');
  expect(expected).toMatch(/\tcat ran two miles\n/);
  expect(arpa('cues.srt')).toBe(expected);
  expect(arpa('first second.txt')).toBe(expected);
  expect(arpa('text.txt --upper-case --order 2')).toMatch(/\tTWO MILES\n/);
});

test('lm reports what it read, and info describes what it wrote', () => {
  const ngrams = [11, 11, 10];
  for (const name of ['words.earshot', 'words.arpa']) {
    const report = JSON.parse(earshot(`lm text.txt --order 3 -o ${name} --json`));
    expect(report).toMatchObject({
      read: 'text.txt as plain text, 2 lines',
      english: true,
      sentences: 3,
      words: 11,
      ngrams,
    });
    expect(JSON.parse(earshot(`info ${name} --json`))).toEqual({ kind: 'language model', order: 3, ngrams });
  }
  expect(earshot('info words.earshot')).toMatch(/N-grams +11 \+ 11 \+ 10\n/);
  expectFailure(
    'punctuate --model words.earshot',
    /words.earshot: it is a language model; give a punctuator/,
    'a',
  );
});

test('a model is converted, and is never taken for text', () => {
  write('stored', fixture('language-model-v1.earshot'));
  const first = arpa('stored');
  write('listed', first);
  expect(earshot('lm listed -o again')).toMatch(
    /^N-grams +11 \+ 11 \+ 10\n[^]*Read listed as a language model/,
  );
  expect(arpa('again')).toBe(first);
  expectFailure('lm text.txt listed -o none', /listed: it is a model, not text/);
  expectFailure('lm listed --order 2 -o none', /--order has no effect/);
});

test('info describes a punctuator', () => {
  write('marks', fixture('punctuator-v1.earshot'));
  expect(earshot('info marks')).toMatch(/Task +punctuation\n[^]*Vocabulary +10 words/);
});

test('bad input gets one error, and nothing is written', () => {
  write('empty.txt', '...\n');
  expectFailure('lm empty.txt -o none', /empty.txt: it holds no words/);
  expectFailure('lm text.txt missing.txt -o none', /missing.txt: no such file/);
  expectFailure('lm text.txt -o none.arpa.gz', /leave .gz off/);
  expectFailure('lm text.txt -o text.txt', /text.txt/);
  expect(read('text.txt')).toMatch(/^The cat/);
  expect(existsSync(path('none'))).toBe(false);
});
