import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNumbers } from '../../src/text/numbers/read.js';
import { speak, speakWritten } from '../../src/text/numbers/speak.js';

const read = (text) => readNumbers(text.split(' '));
const values = (words) =>
  readNumbers(words)
    .map(({ value, unit = '' }) => value + unit)
    .join(' ');

test.each([
  ['sixty five million dollars', '$65 million'],
  ['point nine percent', '0.9%'],
  ['two and a half billion euros', '€2.5 billion'],
  ['five dollars and ten cents', '$5.10'],
  ['march thirty first twenty twenty', 'March 31st, 2020'],
  ['nine oh five pm', '9:05 p.m.'],
  ['nineteen nineties', '1990s'],
  ['q three', 'Q3'],
  ['double oh seven', '007'],
  ['one hundred and two hundred', '100|200'],
  ['seven eight percent', '7?|8%?'],
  ['two thousand twenty third quarter', '2020?|3rd?'],
  ['twenty twenty twenty twenty one', '2020?|2021?'],
  ['five hundred thousand four point seven million', '500,000?|4.7 million?'],
  ['one of us', '1?'],
  ['a second', '2nd?'],
])('"%s" is written %s, where ? marks doubt', (text, written) => {
  expect(
    read(text)
      .map((span) => span.written + (span.ambiguous ? '?' : ''))
      .join('|'),
  ).toBe(written);
});

test.each([
  ['$1.5 million', 'one point five million dollars'],
  ['3rd', 'third'],
  ['10:30', 'ten thirty'],
  ['1,200', 'one thousand two hundred'],
  ['Q3', 'q three'],
  ['1990s', 'nineteen nineties'],
  ['1905', 'nineteen oh five'],
])('%s is said "%s", and has that value', (written, spoken) => {
  expect(speakWritten(written).join(' ')).toBe(spoken);
  expect(values(written.toLowerCase().split(' '))).toBe(values(spoken.split(' ')));
});

test('whole numbers to a million, ordinals and years survive being spoken and read back', () => {
  const wrong = [];
  for (const [kind, from, to] of [
    ['cardinal', 0, 1e6],
    ['ordinal', 1, 20_000],
    ['year', 1300, 2099],
  ]) {
    for (let n = from; n <= to; n++) {
      if (values(speak({ kind, value: `${n}`, written: '' })) !== `${n}`) wrong.push(`${kind} ${n}`);
    }
  }
  expect(wrong.slice(0, 5)).toEqual([]);
});

test('decimals and amounts survive being spoken and read back', () => {
  const forms = fc.constantFrom('#', '#%', '-#%', '$#', '€#', '£# million', '$# billion');
  fc.assert(
    fc.property(fc.nat(999), fc.nat(999), forms, (whole, fraction, form) => {
      const figure = `${whole}.${String(fraction).padStart(2, '0')}`;
      const written = form.replace('#', figure);
      const power = form.includes('million') ? 6 : form.includes('billion') ? 9 : 0;
      const value = Number(`${form[0] === '-' ? '-' : ''}${figure}e${power}`);
      const spans = readNumbers(speakWritten(written));
      expect(spans.map((span) => [Number(span.value), span.unit])).toEqual([
        [value, form.match(/[$€£%]/)?.[0]],
      ]);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test('two numbers in a row are never multiplied or joined into one percentage', () => {
  for (let first = 1; first < 20; first++) {
    for (let second = 1; second < 100; second++) {
      const words = [...speakWritten(`${first}`), ...speakWritten(`${second}%`)];
      expect(values(words)).toBe(`${first} ${second}%`);
      expect(values([`${first}`, ...speakWritten(`${second}%`)])).toBe(`${first} ${second}%`);
    }
  }
});
