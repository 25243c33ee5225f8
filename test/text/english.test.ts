import { expect, test } from 'vitest';
import { normalizeEnglish } from '../../src/text/english.js';

test.each([
  ['It’s been, uh, $1.5 million.', 'it has been one point five million dollars', 'it has been $1500000'],
  ["We don't <unk> [Music] know", 'we do not know', 'we do not know'],
  ['Year-over-year, 5-10%', 'year over year five ten percent', 'year over year 5 10%'],
  ['Q3 of COVID-19', 'q three of covid nineteen', 'q 3 of covid 19'],
  ['June 30, 2020', 'june thirtieth twenty twenty', 'june 30 2020'],
  ['at 10:30 a.m.', 'at ten thirty am', 'at 10:30 am'],
  ['$0.25', 'twenty-five cents', '$0.25'],
  ['organised colourful centres', 'organized colorful centers', 'organized colorful centers'],
])('"%s" equals "%s"', (one, other, normal) => {
  expect([one, other].map(normalizeEnglish)).toEqual([normal, normal]);
});

test('different numbers and different words stay apart', () => {
  const texts = (
    '1.5|15|-15|15%|$15|€15|15th|1,5|1/5|1:05|105|015|78%|seven eight percent|25|twenty, five|' +
    '9007199254740993|9007199254740992|four|for|tour|tor|prise|prize|filled|filed|timbre|timber|were|we’re'
  ).split('|');
  expect(new Set(texts.map(normalizeEnglish)).size).toBe(texts.length);
});

test.each([
  ['one', '1'.repeat(200_000)],
  ['oh', Array(200_000).fill('oh').join(' ')],
  ['twenty', Array(100_000).fill('2020').join(' ')],
])('a long run of "%s" is read whole', (word, normal) => {
  expect(normalizeEnglish(`${word} `.repeat(200_000)) === normal).toBe(true);
});
