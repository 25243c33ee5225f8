import { expect, test } from 'vitest';
import { asSpoken, carryTags, readPunctuated } from '../../src/punctuation/training-text.js';

const shown = (words) => words.map(({ word, form = `[${word}]`, mark }) => form + mark).join(' ');

test.each([
  ['"Well; no!" (Why not?) Yes…', 'Well, no. Why not? Yes'],
  ['Vraiment ? Oui , merci .', 'Vraiment? Oui, merci.'],
  ['¿Qué tal? „Gut“, sagt er.', 'Qué tal? Gut, sagt er.'],
  ['In the U.S. we grew 3.5%.\r\nTh- that - is all.', 'In the U.S we grew 3.5%. Th- that is all.'],
  ['no capitals. at all.', 'no capitals. at all.'],
  ['यह घर है। क्या?', 'यह घर है. क्या?'],
  ['. , -', ''],
])('%s is learnt as %s', (text, learnt) => {
  expect(shown(readPunctuated(text))).toBe(learnt);
});

test('English is learnt as it is spoken', () => {
  expect(shown(asSpoken(readPunctuated('It was $1.5 million, up 8% year-over-year.')))).toBe(
    'It was one point five million dollars, up eight percent year over year.',
  );
});

test("a recogniser's words get the transcript's tags, and their own pauses", () => {
  const heard = ['so', 'ann', 'laughed', 'did', 'you'].map((text, i) => ({
    text,
    start: i * i,
    end: i * i + 1,
  }));
  const words = carryTags(readPunctuated('So, Ann left. Did you go?'), heard);
  expect(shown(words)).toBe('So, Ann [laughed]. Did you?');
  expect(words.map(({ pause }) => pause)).toEqual([NaN, 0, 2, 4, 6]);
});
