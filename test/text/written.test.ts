import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Writer, writeWords } from '../../src/text/written/writer.js';
import { says } from '../support/spoken-figures.js';

const plain = (words) => words.map((word) => ({ mark: '', cased: word }));
const textOf = (written) => written.map(({ text }) => text).join(' ');
const write = (text, tags = plain(text.split(' ')), english = true) =>
  textOf(writeWords(text.split(' '), tags, { english, startsSentence: false }));

test.each([
  ['we hired one hundred twenty three people', 'we hired 123 people'],
  ['sixty five million dollars', '$65 million'],
  ['up point nine percent', 'up 0.9%'],
  ['seven dollars and twenty cents', '$7.20'],
  ['in two thousand and nine', 'in 2009'],
  ['march thirty first twenty twenty', 'March 31st, 2020'],
  ['two thousand twenty third quarter', '2020 third quarter'],
  ['five to ten percent', '5 to 10%'],
  ['by twenty thirty we', 'by 2030 we'],
  ['the first thirty days', 'the first 30 days'],
  ['in the low forties', 'in the low 40s'],
  ['in the u s', 'in the U S'],
  ['on slide four', 'on slide 4'],
  ['negative five percent', 'negative 5%'],
  ['twenty pounds', '20 pounds'],
  ['(twenty-five), in q3', '(25), in Q3'],
  ['at nine thirty pm', 'at 9:30 p.m.'],
])('"%s" is written "%s"', (spoken, written) => expect(write(spoken)).toBe(written));

test.each([
  'one of us',
  'wait a second',
  'three stores',
  'seven eight percent',
  'twenty twenty twenty twenty one',
  'two to three hundred people',
  'twenty or thirty thousand dollars',
  'a million thanks',
  'ninety five oh one',
  'twenty hundred thousand',
  'five thousand first',
  'one million percent',
  'point one hundred and eighty one million dollars',
  'four point five four point six',
  'one point two eight hundred',
  'a hundred hundred and fifty',
  'in twenty thirty minutes',
  '2 point five percent',
  '5 percent',
  'the Twenty One Pilots',
])('"%s" stays as it is', (spoken) => expect(write(spoken)).toBe(spoken));

test('a number stays in words in another language, and where a sentence ends inside it', () => {
  expect(write('ten million', undefined, false)).toBe('ten million');
  const words = 'in twenty twenty one of them left'.split(' ');
  expect(write(words.join(' '), plain(words).with(2, { mark: '.', cased: 'twenty' }))).toBe(
    'in twenty twenty. One of them left',
  );
});

const NUMBERS =
  'one two five nine ten nineteen twenty sixty hundred thousand million point oh and a percent dollars cents first third to'.split(
    ' ',
  );
const PROSE = "the it who wasn't i march quarter été long-term".split(' ');
const VERBATIM = [
  '<unk>',
  'https://a.example/B?c=1',
  'jo@a.example',
  'utt-001',
  'x86_64',
  '10:30',
  '1,200.50',
  'AB12cd',
];
const tag = fc.record({
  mark: fc.constantFrom('', '', '', '', ',', '.', '?', ' not', '5'),
  change: fc.constantFrom(
    (word) => word,
    (word) => word.toUpperCase(),
    () => 'Illumina',
    () => '',
  ),
});
const tagged = (vocabulary) =>
  fc.array(fc.tuple(fc.constantFrom(...vocabulary), tag), { maxLength: 40, size: 'max' }).map((pairs) => ({
    words: pairs.map(([word]) => word),
    tags: pairs.map(([word, { mark, change }]) => ({ mark, cased: change(word) })),
  }));
const anyText = tagged([...NUMBERS, ...NUMBERS, ...PROSE, ...VERBATIM]);
const RUNS = { seed: 1, numRuns: 2000 };

test('whatever the tags, every word is there in order, or in a number that is said with those words', () => {
  fc.assert(
    fc.property(anyText, ({ words, tags }) => {
      let reached = 0;
      for (const { text, from, to } of writeWords(words, tags, { english: true })) {
        expect(from).toBe(reached);
        const spoken = words.slice(from, (reached = to)).join(' ');
        const bare = text.replace(/[.,?]$/, '');
        const kept = VERBATIM.includes(spoken)
          ? bare === spoken
          : bare.toLowerCase() === spoken || says(spoken, text);
        expect(kept, `${spoken} -> ${text}`).toBe(true);
      }
      expect(reached).toBe(words.length);
    }),
    RUNS,
  );
});

test('capitals give what small letters do', () => {
  fc.assert(
    fc.property(tagged([...NUMBERS, ...PROSE]), ({ words, tags }) => {
      expect(write(words.join(' ').toUpperCase(), tags)).toBe(write(words.join(' '), tags));
    }),
    RUNS,
  );
});

test('words pushed one by one give what they do at once', () => {
  fc.assert(
    fc.property(tagged([...NUMBERS, 'the']), ({ words, tags }) => {
      const writer = new Writer({ english: true });
      const written = words.flatMap((word, at) => writer.push([word], at < 7 ? [] : [tags[at - 7]]));
      written.push(...writer.end([], tags.slice(-7)));
      expect(written).toEqual(writeWords(words, tags, { english: true }));
    }),
    RUNS,
  );
});

test('text that has its own case and marks takes none from the tags', () => {
  const text =
    'Is it ready? We think so. The WHO and the IT staff agreed, said Mr. Lee of eBay a hundred times.';
  const words = text.split(' ');
  fc.assert(
    fc.property(fc.array(tag, { minLength: words.length, maxLength: words.length }), (tags) => {
      expect(
        write(
          text,
          tags.map(({ mark, change }, at) => ({ mark, cased: change(words[at].toLowerCase()) })),
        ),
      ).toBe(text);
    }),
  );
});
