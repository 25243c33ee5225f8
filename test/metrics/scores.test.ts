import { bleu, bootstrap, cer, chrf, ter, wer } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clippedMatches, editDistance } from '../../bench/baseline/text.js';
import { misheard, normal, seeded, sentences } from '../../bench/synthetic.js';
import { whyNotTer } from '../../src/metrics/ter.js';
import { fixture } from '../support/files.js';

const { texts, results } = JSON.parse(fixture('sacrebleu.json'));

test.each(results)(
  "$metric $options on $text equals sacreBLEU's",
  ({ text, metric, options, score, signature, lines }) => {
    const [hypothesis, ...reference] = texts[text];
    // Some lines are mostly Chinese, where only `unit: 'word'` keeps sacreBLEU's defaults.
    const scorer = (input) =>
      ({ bleu, ter, chrf })[metric](metric === 'chrf' ? input : { ...input, unit: 'word' });
    const wrong = hypothesis
      .map((line, i) => ({ hypothesis: line, reference: reference[0][i], expected: lines[i] }))
      .filter(
        ({ expected, ...pair }) => !(Math.abs(scorer({ ...pair, ...options }).score - expected) < 1e-4),
      );
    expect(wrong).toEqual([]);
    expect(scorer({ reference, hypothesis, ...options })).toMatchObject({
      score: expect.closeTo(score, 9),
      signature,
    });
  },
);

const join = (lines) => lines.map((words) => words.join(' '));
const sum = (values) => values.reduce((a, b) => a + b, 0);

test('errors and n-gram matches equal plain counts', () => {
  fc.assert(
    fc.property(
      fc.nat(),
      fc.constantFrom(5, 40, 700),
      fc.constantFrom(3, 5000),
      fc.integer({ min: 1, max: 3 }),
      (seed, longest, vocabulary, count) => {
        const random = seeded(seed);
        const heard = sentences(random, 5, longest, vocabulary);
        const references = Array.from({ length: count }, () =>
          heard.map((words) => misheard(random, words, 0.3)),
        );
        const input = { reference: references.map(join), hypothesis: join(heard) };
        const versions = (line) => references.map((lines) => lines[line]);
        expect(wer(input).errors).toBe(
          sum(
            heard.map((words, line) =>
              Math.min(...versions(line).map((other) => editDistance(other, words))),
            ),
          ),
        );
        expect(bleu(input).matches).toEqual(
          [1, 2, 3, 4].map((order) =>
            sum(heard.map((words, line) => clippedMatches(words, versions(line), order))),
          ),
        );
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test('very long words and large vocabularies are told apart', () => {
  const words = Array.from({ length: 40_000 }, (_, i) => `${'x'.repeat(i % 19)}${i}`);
  const long = 'y'.repeat(300_000);
  expect(
    wer({ reference: [...words, `${long}a`, long], hypothesis: [...words.toReversed(), `${long}b`, long] })
      .errors,
  ).toBe(40_001);
});

test('WER gives each kind of error, the commonest, and the alignment', () => {
  const result = wer({
    reference: ['the cat sat', 'the dog ran off'],
    hypothesis: ['a cat sat down', 'a dog off'],
    confusions: 1,
    alignments: true,
  });
  expect(result).toMatchObject({
    substitutions: 2,
    deletions: 1,
    insertions: 1,
    confusions: [{ type: 'substitution', reference: 'the', hypothesis: 'a', count: 2 }],
  });
  expect(result.alignments[1].map(({ type, reference }) => `${type} ${reference}`)).toEqual([
    'substitution the',
    'match dog',
    'deletion ran',
    'match off',
  ]);
  expect(
    wer({ reference: 'Well, 3.5 ... "OK".', hypothesis: 'well 3.5 "ok"', normalize: true }),
  ).toMatchObject({ errors: 0, referenceWords: 3 });
});

test('CER counts code points, and WER refuses text without spaces', () => {
  expect(cer({ reference: ' a  😀e\u0301', hypothesis: 'a\u00a0😁\u00e9' })).toMatchObject({
    errors: 1,
    referenceCharacters: 4,
  });
  const chinese = { reference: ['今天下雨了。'], hypothesis: ['今天下雪了。'] };
  expect(cer(chinese).cer).toBe(1 / 6);
  expect(() => wer(chinese)).toThrow(/no spaces.*cer/);
  expect(wer({ ...chinese, unit: 'word' }).wer).toBe(1);
});

test('TER is advised against once a tenth of the words are in lines of over 1,000', () => {
  const line = (words) => 'a '.repeat(words);
  expect(whyNotTer([line(1000)])).toBeUndefined();
  expect(whyNotTer([line(1001), line(20)])).toMatch(/up to 1,001 words/);
  expect(whyNotTer([line(1001), ...Array(500).fill(line(20))])).toBeUndefined();
  expect(whyNotTer('雨'.repeat(1001))).toMatch(/1,001/);
});

test.each([wer, bleu, ter, chrf])('mismatched lines are refused (%#)', (score) => {
  expect(() => score({ reference: ['a', 'b'], hypothesis: ['a'] })).toThrow(
    /reference has 2 lines, but the hypothesis has 1/,
  );
  expect(() =>
    score({
      reference: [
        ['a', 'a'],
        ['b', 'b'],
        ['c', 'c'],
      ],
      hypothesis: ['a', 'b', 'c'],
    }),
  ).toThrow(/wrong way round/);
  expect(() => score({ reference: ['a'], hypothesis: [['a']] })).toThrow(/only `reference` may/);
});

test("the bootstrap's interval and p-value agree with the normal approximation", () => {
  const random = seeded(1);
  const reference = Array(2000).fill('a');
  const hypothesis = reference.map(() => (normal(random) > 0 ? 'a' : 'b'));
  const { score, low, high } = bootstrap({ metric: 'wer', reference, hypothesis, samples: 4000 });
  expect((high - low) / 2).toBeCloseTo(1.96 * Math.sqrt((score * (1 - score)) / 2000), 2.7);

  // 60 lines get worse and 40 better: two standard deviations, which only a paired test can see.
  const left = { a: 60, b: 40 };
  const baseline = hypothesis.map((word) => (left[word]-- > 0 ? { a: 'b', b: 'a' }[word] : word));
  const test = (other) =>
    bootstrap({ metric: 'wer', reference, hypothesis, baseline: other, samples: 4000 }).pValue;
  expect(test(baseline)).toBeCloseTo(0.046, 1.5);
  expect(test(baseline)).toBe(test(baseline));
  expect(test(hypothesis)).toBe(1);
});
