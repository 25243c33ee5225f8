import { gzipSync } from 'node:zlib';
import { KnnClassifier, PosteriorIndex } from 'earshot';
import { loadLanguageModel } from 'earshot/node';
import { LanguageModel, Translator, spokenSentences } from 'earshot/translation';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arpaScorer } from '../../bench/baseline/translation.js';
import { jsonSection, modelToBytes } from '../../src/core/model-file.js';
import { packIntegers } from '../../src/core/packed-integers.js';
import { fixture, scratch } from '../support/files.js';

const { write } = scratch();
const arpaOf = (model) => [...model.toArpa()].join('');
const stored = fixture('language-model-v1.earshot');
const SENTENCES = ['the cat sat', 'the cat ran two miles', 'a dog sat'];

function expectClose(actual, expected, order) {
  expect(actual).toHaveLength(expected.length);
  actual.forEach((score, i) => expect(Math.abs(score - expected[i])).toBeLessThan(order * 0.0005));
}

test('a stored model scores as it did, and as a plain reading of its ARPA text does', () => {
  const sentence = (letters) => fc.array(fc.constantFrom(...letters), { maxLength: 8 });
  const text = fc.array(sentence('abcd'), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 5 }), sentence('abcde'), (lines, order, line) => {
      using model = LanguageModel.train(lines, { order });
      using loaded = LanguageModel.fromBytes(model.toBytes());
      expect(loaded.counts).toEqual(model.counts);
      expectClose(loaded.score(line), model.score(line), order);
      expect(loaded.score(line).reduce((a, b) => a + b)).toBeCloseTo(arpaScorer(arpaOf(loaded))(line), 3);
    }),
    { seed: 1 },
  );
});

test('a version 1 language model opens whole', () => {
  const [loaded, trained] = [LanguageModel.fromBytes(stored), LanguageModel.train(SENTENCES, { order: 3 })];
  expect(loaded.counts).toEqual([11, 11, 10]);
  for (const line of [...SENTENCES, 'a cat ran home'])
    expectClose(loaded.score(line), trained.score(line), 3);
});

test('a file is known by its content, gzipped or not', () => {
  const model = LanguageModel.fromBytes(stored);
  for (const content of [stored, Buffer.from(arpaOf(model))])
    for (const bytes of [content, gzipSync(content)])
      expectClose(
        loadLanguageModel(write('model', bytes)).score('the dog sat'),
        model.score('the dog sat'),
        1,
      );
  expect(() => loadLanguageModel(write('notes', 'the cat'))).toThrow(/notes: .*no ARPA model/);
});

test('every flipped byte and every truncation is noticed', () => {
  for (let at = 0; at < stored.length; at++) {
    const flipped = Uint8Array.from(stored, (byte, i) => (i === at ? byte ^ 16 : byte));
    for (const bytes of [flipped, stored.subarray(0, at)])
      expect(() => LanguageModel.fromBytes(bytes)).toThrow(expect.objectContaining({ name: 'EarshotError' }));
  }
});

test('impossible contents under right checksums are refused', () => {
  const open = (parents, lasts, description = {}) =>
    LanguageModel.fromBytes(
      modelToBytes([
        jsonSection('languageModel', { version: 1, nodes: parents.length, ...description }),
        jsonSection('words', ['<unk>', '<s>', '</s>']),
        ['ngramParents', packIntegers(parents, true)],
        ['ngramWords', packIntegers(lasts)],
        ['probabilities', packIntegers(parents.map(() => -1024))],
        ['backoffs', packIntegers(parents.map(() => 0))],
      ]),
    ).score([]);
  expect(open([0, 0, 0, 0, 2], [0, 0, 1, 2, 2])).toEqual([-1]);
  expect(() => open([0, 0, 0, 0, 2, 2], [0, 0, 1, 2, 2, 2])).toThrow(/an n-gram twice/);
  expect(() => open([0, 0, 0, 0, 4], [0, 0, 1, 2, 2])).toThrow(/damaged/);
  expect(() => open([0, 0, 0, 0, 2], [0, 0, 1, 2, 3])).toThrow(/damaged/);
  expect(() => open([0], [0], { nodes: 1e9 })).toThrow(/truncated/);
  expect(() => open([0], [0], { version: 2 })).toThrow(/upgrade earshot/);
});

test.each([
  ['an index of posteriors', fixture('context-v2.earshot')],
  ['a classifier of posteriors', fixture('classifier-v3.earshot')],
  ['a translation model', fixture('translator-v2.earshot')],
  ['a punctuator', fixture('punctuator-v1.earshot')],
  ['a language model', stored],
])('%s is named by the readers of other kinds', (kind, file) => {
  const bytes = kind.includes('index') ? PosteriorIndex.fromBytes(file).toBytes() : file;
  const readers = [
    [PosteriorIndex, 'posteriors'],
    [KnnClassifier, 'posteriors'],
    [Translator, 'translation'],
    [LanguageModel, 'language'],
  ];
  for (const [type, own] of readers.filter(([, word]) => !kind.includes(word)))
    expect(() => type.fromBytes(bytes)).toThrow(new RegExp(`^it is ${kind}; give .*${own}`));
});

test.each([
  [
    'Mr. Lee paid $1.5 million. "Why?" she asked.',
    'mister lee paid one point five million dollars|why she asked',
  ],
  [
    'On May 5, 2019, J. Doe owned 12% of the U.S. market.',
    'on may fifth twenty nineteen j doe owned twelve percent of the u s market',
  ],
  ['It’s a well-known café—R&D. So did I. Yes', "it's a well known café r and d|so did i|yes"],
  [
    'See https://a.org/b or me@a.org [noise] <unk> about version 1.2.3.',
    'see or about version one two three',
  ],
  [
    'Title\nThe line is\nwrapped, and this one is long enough to have been cut before\nJune.\n\nand so',
    'title|the line is wrapped and this one is long enough to have been cut before june|and so',
  ],
  ["THE CAT\nIT'S 2", "the cat|it's two"],
  ['the \x1b[1;31mcat\x1b[0m 小猫', 'the cat 小 猫'],
  ['the cat\nsat', 'the cat|sat'],
  ['Es kostet z. B. 12 €. Gut!', 'es kostet z b 12|gut'],
  ['今天好。去ABC吧！', '今 天 好|去 abc 吧'],
  ['... \n', ''],
])('%j is said as %j', (written, said) => {
  expect(
    spokenSentences(written)
      .map((words) => words.join(' '))
      .join('|'),
  ).toBe(said);
});

test('case follows the language', () => {
  expect(spokenSentences('ILIK İz', { language: 'tr' })).toEqual([['ılık', 'iz']]);
  expect(spokenSentences('Dr. 9', { language: 'en', upperCase: true })).toEqual([['DOCTOR', 'NINE']]);
});
