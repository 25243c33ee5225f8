import { LanguageModel, PhraseTable, alignWords, detokenize, tokenize } from 'earshot/translation';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arpaScorer, phrasePairs } from '../../bench/baseline/translation.js';
import { seeded } from '../../bench/synthetic.js';
import { text } from '../support/files.js';

const sentence = (letters, most) => fc.array(fc.constantFrom(...letters), { maxLength: most });
const sum = (values) => values.reduce((a, b) => a + b, 0);
const moses = (...lines) => PhraseTable.fromMoses(text(lines.join('\n')));

test('tokens give back their text', () => {
  expect(tokenize("It's $1,200.50 (up 5%), e-mail <unk>|||今天")).toEqual([
    "It's",
    '$￭',
    '1,200.50',
    '(￭',
    'up',
    '5',
    '￭%',
    '￭)',
    '￭,',
    'e-mail',
    '&lt;unk&gt;',
    '￭|',
    '￭|',
    '￭|',
    '￭今',
    '￭天',
  ]);
  const pieces = fc.constantFrom(
    'a',
    'É',
    '5',
    '.',
    "'",
    '-',
    ' ',
    '￭',
    '&',
    '&lt;unk&gt;',
    '&joiner;',
    '<unk>',
    '</s>',
    '|||',
    '👩‍👩‍👧',
    '字',
    '\u0301',
    'x'.repeat(150),
  );
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: pieces }), fc.string({ unit: 'binary' })), (line) => {
      expect(detokenize(tokenize(line))).toBe(line.normalize().trim().replace(/\s+/g, ' '));
    }),
    { numRuns: 3000, seed: 1 },
  );
});

test('however small its text, a language model sums to one after any context, and survives ARPA', () => {
  fc.assert(
    fc.property(
      fc.array(sentence('abcd', 9), { minLength: 1, maxLength: 40 }),
      fc.integer({ min: 1, max: 5 }),
      sentence('abcdx', 5),
      (lines, order, context) => {
        const model = LanguageModel.train(lines, { order });
        const next = [...new Set(lines.flat()), 'unseen'].map((word) =>
          model.score([...context, word]).at(-2),
        );
        expect(sum([...next, model.score(context).at(-1)].map((log) => 10 ** log))).toBeCloseTo(1, 4);
        const arpa = [...model.toArpa()].join('');
        expect(sum(model.score(context))).toBeCloseTo(arpaScorer(arpa)(context), 4);
        expect(LanguageModel.fromArpa(text(arpa)).score(context)).toEqual(model.score(context));
      },
    ),
    { numRuns: 60, seed: 1 },
  );
});

const ARPA =
  'made by hand\n\\data\\\nngram 1=4\nngram 2=1\nngram 3=1\n\n\\1-grams:\n-99\t<s>\t-0.5\n-1\t</s>\n-0.4\ta\t-0.25\n-0.7\tb\n\n\\2-grams:\n-0.2\t<s> a\n\n\\3-grams:\n-0.1\ta b a\n\n\\end\\\n';

test('a pruned ARPA model is scored by backing off', () => {
  const model = LanguageModel.fromArpa(text(ARPA.replaceAll('\n', '\r\n')));
  expect(sum(model.score('a b a b b'))).toBeCloseTo(arpaScorer(ARPA)([...'ababb']), 5);
  expect(model.score('a b a')[2]).toBeCloseTo(-0.1, 6);
});

test.each([
  ['-0.7\tb', 'high\tb', /line 11 .*a 1-gram has a log-probability/],
  ['<s> a\n', '<s> c\n', /line 14 has the word "c"/],
  ['-0.7\tb', '-0.7\ta', /line 11 lists "a" again/],
  ['ngram 2=1', 'ngram 2=2', /line 16 ends 1 2-grams, but the header lists 2/],
  ['\\end\\', '', /stops at line 19/],
  ['\\data\\', '', /no ARPA model/],
])('an ARPA file with %j as %j is refused', (from, to, message) => {
  expect(() => LanguageModel.fromArpa(text(ARPA.replace(from, to)))).toThrow(message);
});

test('extraction gives the pairs and scores of the definition', () => {
  const line = fc.tuple(
    sentence('abc', 6),
    sentence('xyz', 6),
    fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { maxLength: 7 }),
  );
  fc.assert(
    fc.property(
      fc.array(line, { minLength: 1, maxLength: 8 }),
      fc.integer({ min: 1, max: 5 }),
      fc.integer({ min: 1, max: 5 }),
      (lines, longestPhrase, longestSingleton) => {
        const [source, target] = [0, 1].map((side) => lines.map((one) => one[side]));
        const links = lines.map(([own, other, all]) =>
          [...new Map(all.map((link) => [String(link), link])).values()].filter(
            ([i, j]) => own[i] && other[j],
          ),
        );
        const expected = phrasePairs(source, target, links, longestPhrase);
        const keyOf = (pair) => `${pair.source.join(' ')} ||| ${pair.target.join(' ')}`;
        const pairs = [...PhraseTable.extract({ source, target, links, longestPhrase, discount: false })];
        expect(pairs.map(keyOf).sort()).toEqual([...expected.keys()].sort());
        for (const pair of pairs) {
          const [count, ...scores] = expected.get(keyOf(pair));
          expect(pair.features).toEqual([
            ...scores.map((score) => expect.closeTo(Math.log(score), 4)),
            ...[2, 3, 4].map((step) => Number(count >= step)),
          ]);
        }
        const recurs = (phrase) =>
          source.flatMap((own) => own.filter((_, at) => own.slice(at).join(' ').startsWith(phrase))).length >
          1;
        const kept = [...expected].filter(
          ([key, [count]]) =>
            (count > 1 && recurs(key.split(' |')[0])) || key.indexOf(' |') < 2 * longestSingleton,
        );
        expect(
          [...PhraseTable.extract({ source, target, links, longestPhrase, longestSingleton })]
            .map(keyOf)
            .sort(),
        ).toEqual(kept.map(([key]) => key).sort());
      },
    ),
    { numRuns: 150, seed: 1 },
  );
});

test('alignment finds a hidden dictionary through swaps and a word that becomes two', () => {
  const random = seeded(1);
  const source = Array.from({ length: 500 }, () => [
    ...new Set(Array.from({ length: 6 }, () => `w${Math.floor(random() * 40)}`)),
  ]);
  const target = source.map(([first, second, ...rest]) =>
    [second, first, ...rest].flatMap((word) => (word === 'w7' ? ['t7', 'u7'] : word.replace('w', 't'))),
  );
  const expected = source.map((words, line) =>
    words
      .flatMap((word, i) =>
        target[line].flatMap((other, j) => (other.slice(1) === word.slice(1) ? `${i}-${j}` : [])),
      )
      .join(),
  );
  const found = alignWords({ source, target }).map((links) => links.map((link) => link.join('-')).join());
  expect(found.filter((links, line) => links === expected[line]).length).toBeGreaterThan(480);
});

test('in one language, matches are linked and punctuation is not', () => {
  expect(
    alignWords({ source: ['so so we grew ten percent'], target: ['We grew , 10 % .'], oneLanguage: true }),
  ).toEqual([
    [
      [2, 0],
      [3, 1],
      [4, 3],
      [5, 4],
    ],
  ]);
});

test("tables go through Moses' format, and combine as the paper says", () => {
  const [first, second] = [
    moses('a b ||| x ||| 0.2 1 1 1 ||| 0-0 ||| 1 1 1', 'a ||| <unk> ||| 1 1 1 1'),
    moses('a b ||| x ||| 0.6 1 1 1', 'c |||  ||| 1 1 1 0.5'),
  ];
  const linesOf = (table) => [...table.toMoses()].join('').trim().split('\n').sort();
  expect(linesOf(PhraseTable.union(first, second, 0.25))).toEqual([
    'a b ||| x ||| 0.5 1 1 1',
    'a ||| &lt;unk&gt; ||| 1 1 1 1',
    'c |||  ||| 1 1 1 0.5',
  ]);
  expect(linesOf(PhraseTable.twoTables(first, second)).slice(0, 2)).toEqual([
    'a b ||| x ||| 0.2 1 1 1 2.71828',
    'a b ||| x ||| 0.6 1 1 1 1',
  ]);
});

test.each([
  ['b ||| y', /line 2 is "b \|\|\| y"/],
  ['b ||| y ||| 1', /line 2 has 1 scores, but the first pair has 2/],
  ['b ||| y ||| 1 -2.3', /line 2 has the score "-2.3"; give probabilities/],
])('the phrase pair %j is refused', (line, message) => {
  expect(() => moses('a ||| x ||| 1 1', line)).toThrow(message);
});

test('accents may be composed or not, in a table, a language model and a sentence', () => {
  const [composed, apart] = ['café', 'cafe\u0301'];
  expect([...moses(`${apart} ||| ${apart} ||| 1`)]).toMatchObject([
    { source: [composed], target: [composed] },
  ]);
  const model = LanguageModel.train([`un ${composed}`, 'un thé']);
  const respelt = LanguageModel.fromArpa(text([...model.toArpa()].join('').normalize('NFD')));
  expect(respelt.perplexity([`un ${composed}`, `un ${apart}`]).unknown).toBe(0);
});
