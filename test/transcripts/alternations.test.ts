import { score } from 'earshot';
import { parseTranscript } from 'earshot/formats';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editDistance } from '../../bench/baseline/text.js';

const read = (text, format) => parseTranscript(new TextEncoder().encode(text), { format });
const werOf = (reference, hypothesis) => score({ reference, hypothesis, metrics: ['wer'] }).wer;

test('a reference takes the branches that trying every choice would', () => {
  const words = (maxLength) => fc.array(fc.constantFrom(...'abcd'), { maxLength });
  const stretches = fc.array(fc.array(words(2), { minLength: 2, maxLength: 3 }), {
    minLength: 1,
    maxLength: 4,
  });
  fc.assert(
    fc.property(stretches, words(7), (all, heard) => {
      const written = all.map((branches) => `{ ${branches.map((own) => own.join(' ') || '@').join(' / ')} }`);
      const choices = all.reduce(
        (starts, branches) => starts.flatMap((start) => branches.map((own) => [...start, ...own])),
        [['a']],
      );
      const { errors } = werOf(
        read(`a ${written.join(' ')} (u_1)`, 'trn'),
        read(`${heard.join(' ')} (u_1)`, 'trn'),
      );
      expect(errors).toBe(Math.min(...choices.map((choice) => editDistance(choice, heard))));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('alternations nest, and are read in CTM and in a hypothesis', () => {
  const nested = read('i { am / { was / had been } not } here (u_1)', 'trn');
  expect(werOf(nested, read('i had been not here (u_1)', 'trn'))).toMatchObject({
    errors: 0,
    referenceWords: 5,
  });
  const ctm = read(
    'r 1 0 0.5 the\nr 1 * * <ALT_BEGIN>\nr 1 0.5 0.5 red\nr 1 * * <ALT>\nr 1 0.5 0.5 read\nr 1 * * <ALT_END>\n',
    'ctm',
  );
  expect(werOf(ctm, read('r 1 0 0.5 the\nr 1 0.5 0.5 read\n', 'ctm'))).toMatchObject({
    errors: 0,
    referenceWords: 2,
  });
  expect(werOf(read('r 1 s 0 1.0 the read\n', 'stm'), ctm).errors).toBe(0);
  expect(() => score({ reference: ['the', 'red'], hypothesis: ctm, resegment: true })).toThrow(
    /must be re-segmented/,
  );
});
