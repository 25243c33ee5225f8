import { bootstrap } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { permutationPValue } from '../../bench/baseline/text.js';

/** Recordings of 20 one-word lines, with so many wrong in each. */
const heard = (errors) =>
  errors.flatMap((wrong) => Array.from({ length: 20 }, (_, i) => (i < wrong ? 'b' : 'a')));
const inputOf = (first, second) => ({
  metric: 'wer',
  reference: heard(first.map(() => 0)),
  hypothesis: heard(first),
  baseline: heard(second),
  recordings: first.flatMap((_, i) => Array(20).fill(`call ${i}`)),
});

test('few recordings get the exact permutation test', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(20), fc.nat(20)), { minLength: 2, maxLength: 9 }), (pairs) => {
      const [first, second] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
      expect(bootstrap({ ...inputOf(first, second), samples: 10 })).toMatchObject({
        resampled: 'recordings',
        units: pairs.length,
        pValue: permutationPValue(first, second),
      });
    }),
    { seed: 1 },
  );
});

test('a difference that lies in one recording is significant only by line', () => {
  const input = inputOf(Array(30).fill(2), [20, ...Array(29).fill(2)]);
  expect(bootstrap({ ...input, recordings: undefined }).pValue).toBeLessThan(0.01);
  expect(bootstrap(input).pValue).toBeGreaterThan(0.2);
});

test('drawing recordings equals drawing each as one line', () => {
  const errors = Array.from({ length: 25 }, (_, i) => (7 * i) % 20);
  const input = inputOf(
    errors,
    errors.toReversed().map((wrong) => wrong >> 1),
  );
  const joined = (lines) => errors.map((_, i) => lines.slice(20 * i, 20 * i + 20).join(' '));
  const [reference, hypothesis, baseline] = [input.reference, input.hypothesis, input.baseline].map(joined);
  expect(bootstrap(input)).toEqual({
    ...bootstrap({ metric: 'wer', reference, hypothesis, baseline }),
    resampled: 'recordings',
  });
});

test('one recording is drawn by line, and ids must cover the lines', () => {
  const input = inputOf([3], [9]);
  expect(bootstrap(input)).toMatchObject({ resampled: 'lines', units: 20 });
  expect(() => bootstrap({ ...input, recordings: ['a'] })).toThrow(/1 recording ids for 20 lines/);
});
