import { readFileSync } from 'node:fs';
import { LanguageModel, transcribe } from 'earshot/ctc';
import { expect, test } from 'vitest';
import { plainCtcDecode } from '../../bench/baseline/ctc.js';
import { dataPath } from '../support/files.js';

function load(name) {
  const { matrix, labels, blank, values, expected } = JSON.parse(
    readFileSync(dataPath('speech', 'emissions', `${name}.json`), 'utf8'),
  );
  const input = values.startsWith('natural logs') ? 'log-probabilities' : values;
  const decode = (options = {}) =>
    transcribe(matrix, { columns: labels, blank, input, ...options }).recordings[0].segments[0].text;
  return { decode, expected, matrix, labels };
}

// ctcdecode's beam of 20 finds "acdc", which is less likely than "acb" however spaces are counted.
test("toy1 gives ctcdecode's greedy result, and by search the likeliest text", () => {
  const { decode, expected, matrix, labels } = load('toy1');
  expect(decode()).toBe(expected.greedy);
  expect([decode({ beam: 20 }), plainCtcDecode(matrix, { writes: labels })[0].text]).toEqual(['acb', 'acb']);
});

test("toy2 gives ctcdecode's results", () => {
  const { decode, expected } = load('toy2');
  expect([decode(), decode({ beam: 20 })]).toEqual([expected.greedy, expected.beam20]);
});

test("libri gives pyctcdecode's result", () => {
  const { decode, expected } = load('libri');
  expect([decode(), decode({ beam: 100 })]).toEqual([expected.beam, expected.beam]);
});

test("a handwritten line gives CTCDecoder's results", () => {
  const { decode, expected } = load('handwriting-line');
  expect([decode(), decode({ beam: 25 })]).toEqual([expected.greedy, expected.beam]);
});

test('a handwritten word is mended by a list of words, as hot words or as a language model', () => {
  const { decode, expected } = load('handwriting-word');
  expect(decode()).toBe(expected.greedy);
  expect(decode({ hotwords: expected.lexicon })).toBe(expected.withLexicon);
  expect(decode({ lm: LanguageModel.train(expected.lexicon, { order: 1 }) })).toBe(expected.withLexicon);
});
