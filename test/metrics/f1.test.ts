import { keywords, punctuation } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { occurrences } from '../../bench/baseline/text.js';

const counts = ({ matches, inReference, inHypothesis }) => [matches, inReference, inHypothesis];

test('each mark has its precision and recall', () => {
  expect(
    punctuation({
      reference: ['Yes, thanks, we agree.', 'Is it ready?'],
      hypothesis: ['Yes, thanks we agree.', 'Is it ready.'],
    }),
  ).toMatchObject({
    comma: { precision: 1, recall: 0.5 },
    fullStop: { precision: 0.5, recall: 1 },
    question: { recall: 0, f1: 0 },
    marks: { precision: 2 / 3, recall: 0.5, f1: 4 / 7 },
    case: { f1: 1 },
  });
});

test.each([
  ['misheard, word.', 'other, word.', [1, 1, 1]],
  ['it is 3.5 or .5', 'it is 3.5 or .5.', [0, 0, 1]],
  ['quoi ? « oui ! »', 'quoi? oui.', [2, 2, 2]],
  ['下雨了，你来吗？', '下雨了,你来吗。', [1, 2, 2]],
  ['(he said "go.")', 'he said go!', [1, 1, 1]],
])('the marks of %s and %s', (reference, hypothesis, expected) => {
  expect(counts(punctuation({ reference, hypothesis }).marks)).toEqual(expected);
});

test('marks and case equal plain counts where the words are the same', () => {
  const KINDS = {
    '': '',
    ',': 'comma',
    ';': 'comma',
    '.': 'fullStop',
    '!"': 'fullStop',
    '.,': 'fullStop',
    '?!': 'question',
    '…': '',
  };
  const word = fc.tuple(fc.constantFrom('acme', 'Acme', 'ACME'), fc.constantFrom(...Object.keys(KINDS)));
  fc.assert(
    fc.property(fc.array(fc.array(fc.tuple(word, word), { maxLength: 30, size: 'max' })), (lines) => {
      const [reference, hypothesis] = [0, 1].map((side) =>
        lines.map((pairs) => pairs.map((pair, i) => pair[side].join(`-${i}`)).join(' ')),
      );
      const score = punctuation({ reference, hypothesis });
      const plain = (has, same) =>
        [([a, b]) => has(a) && same(a, b), ([a]) => has(a), ([, b]) => has(b)].map(
          (holds) => lines.flat().filter(holds).length,
        );
      for (const kind of ['comma', 'fullStop', 'question']) {
        const has = ([, mark]) => KINDS[mark] === kind;
        expect(counts(score[kind])).toEqual(plain(has, (_, b) => has(b)));
      }
      expect(counts(score.case)).toEqual(
        plain(
          ([form]) => form !== 'acme',
          (a, b) => a[0] === b[0],
        ),
      );
    }),
    { seed: 1 },
  );
});

test('a keyword counts only in its place, even where alignments tie', () => {
  const score = keywords({
    reference: ['the Acme', 'Acme Foods rose, and then we saw it fall'],
    hypothesis: ['acme said', 'acne foods rose and then we saw acme fall'],
    keywords: ['ACME', 'Acme Foods', '', 'acme', 'never said'],
  });
  expect(score.keywords.map((one) => [one.keyword, ...counts(one)])).toEqual([
    ['ACME', 1, 2, 2],
    ['Acme Foods', 0, 1, 0],
    ['never said', 0, 0, 0],
  ]);
  expect(score).toMatchObject({ recall: 1 / 3, precision: 0.5 });
  expect(
    keywords({ reference: '我们在北京开会', hypothesis: '我 在 北京 开会', keywords: ['北京'] }).f1,
  ).toBe(1);
  expect(
    keywords({ reference: 'Acme', hypothesis: 'acme', keywords: ['Acme'], normalize: false }).recall,
  ).toBe(0);
  expect(() => keywords({ reference: 'a', hypothesis: 'a', keywords: [' '] })).toThrow(/at least one/);
});

test('keywords are counted as a plain search counts them', () => {
  const words = (minLength, maxLength) =>
    fc.array(fc.constantFrom('a', 'b', 'c'), { minLength, maxLength, size: 'max' });
  fc.assert(
    fc.property(
      words(0, 60),
      words(0, 60),
      fc.array(words(1, 4), { minLength: 1 }),
      (said, heard, phrases) => {
        const input = { reference: said.join(' '), keywords: phrases.map((phrase) => phrase.join(' ')) };
        for (const one of keywords({ ...input, hypothesis: heard.join(' ') }).keywords) {
          const plain = [said, heard].map((side) => occurrences(side, one.keyword.split(' ')));
          expect([one.inReference, one.inHypothesis]).toEqual(plain);
          expect(one.matches).toBeLessThanOrEqual(Math.min(...plain));
        }
        const perfect = keywords({ ...input, hypothesis: input.reference });
        expect(perfect.matches).toBe(perfect.inReference);
      },
    ),
    { seed: 1 },
  );
});
