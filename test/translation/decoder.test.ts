import { bleu } from 'earshot';
import { Decoder, LanguageModel, PhraseTable, mert } from 'earshot/translation';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allTranslations, arpaScorer } from '../../bench/baseline/translation.js';
import { seeded } from '../../bench/synthetic.js';
import { text } from '../support/files.js';

const words = (letters, minLength, maxLength) =>
  fc.array(fc.constantFrom(...letters), { minLength, maxLength });
const number = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);

test('with a wide beam, the n best are those of brute force', () => {
  const cases = fc.record({
    pairs: fc.array(fc.tuple(words('abc', 1, 3), words('wxyz', 0, 3), number(0.01, 1), number(0.01, 1)), {
      minLength: 1,
      maxLength: 9,
    }),
    lines: fc.array(words('wxy', 1, 6), { minLength: 1, maxLength: 10 }),
    sentence: words('abcq', 1, 5),
    distortionLimit: fc.integer({ min: 0, max: 5 }),
    order: fc.integer({ min: 1, max: 4 }),
    weights: fc.record({
      languageModel: number(0, 2),
      words: number(-1, 1),
      phrases: number(-1, 1),
      distortion: number(-1, 1),
      copies: number(-3, 0),
      table: fc.tuple(number(-1, 1), number(0, 1)),
    }),
  });
  fc.assert(
    fc.property(cases, ({ pairs, lines, sentence, distortionLimit, order, weights }) => {
      const table = PhraseTable.fromMoses(
        text(
          pairs
            .map(([source, target, ...scores]) =>
              [source, target, scores].map((cells) => cells.join(' ')).join(' ||| '),
            )
            .join('\n'),
        ),
      );
      const model = LanguageModel.train(lines, { order });
      const expected = allTranslations(
        sentence,
        [...table],
        arpaScorer([...model.toArpa()].join('')),
        weights,
        distortionLimit,
      );
      const found = new Decoder(table, model, {
        weights,
        distortionLimit,
        beam: 20_000,
        threshold: Infinity,
      }).decode(sentence.join(' '), { nbest: 30 });
      expect(found.map(({ score }) => score)).toEqual(
        expected.slice(0, 30).map(([, score]) => expect.closeTo(score, 3)),
      );
      expect(new Set(found.map((one) => one.text)).size).toBe(found.length);
      for (const one of found) expect(one.score).toBeCloseTo(new Map(expected).get(one.text), 3);
    }),
    { numRuns: 200, seed: 1 },
  );
});

test('a beam of one still covers every word once, whatever the jumps', () => {
  const table = PhraseTable.fromMoses(text('a ||| x ||| 0.5\na b ||| y ||| 0.9\nb ||| z ||| 0.1'));
  const decoder = new Decoder(table, LanguageModel.train(['z x y']), { weights: { distortion: 2 }, beam: 1 });
  fc.assert(
    fc.property(words('abq', 1, 90), fc.integer({ min: 0, max: 30 }), (sentence, distortionLimit) => {
      const [{ phrases }] = decoder.decode(sentence.join(' '), { distortionLimit });
      const covered = phrases.flatMap(({ start, end }) => [...sentence.keys()].slice(start, end));
      expect(covered.sort((a, b) => a - b)).toEqual([...sentence.keys()]);
    }),
    { seed: 1 },
  );
});

/** Lists in which the second feature marks the right words, the third misleads, and the fourth never varies. */
function problem() {
  const random = seeded(1);
  const reference = Array.from({ length: 60 }, (_, line) =>
    Array.from({ length: 8 }, (__, at) => `w${line}x${at}`).join(' '),
  );
  const lists = reference.map((line) =>
    Array.from({ length: 8 }, (_, right) => ({
      text: line
        .split(' ')
        .map((word, at) => (at <= right ? word : 'no'))
        .join(' '),
      features: [random(), right / 4, 2 * random(), 3],
    })),
  );
  const decode = (sentence, weights, count) => {
    const score = ({ features }) => features.reduce((sum, value, i) => sum + value * weights[i], 0);
    return lists[sentence].toSorted((a, b) => score(b) - score(a)).slice(0, count);
  };
  return { reference, decode, weights: [1, 0, 1, 0.7], nbest: 4 };
}

test('MERT finds the useful feature, freezes the constant one, and repeats itself', () => {
  const input = problem();
  const { weights, score, startScore } = mert(input);
  expect([startScore < 70, score > 95, weights[3]]).toEqual([true, true, 0.7]);
  expect(
    bleu({
      reference: input.reference,
      hypothesis: input.reference.map((_, line) => input.decode(line, weights, 1)[0].text),
    }).score,
  ).toBe(score);
  expect(mert(input).weights).toEqual(weights);
});

test('MERT keeps the starting weights when all others decode worse', () => {
  const input = problem();
  const decode = (line, weights, count) =>
    weights[1] === 0 ? input.decode(line, weights, count) : [{ text: 'no', features: [0, 0, 0, 3] }];
  expect(mert({ ...input, decode }).weights).toEqual(input.weights);
});
