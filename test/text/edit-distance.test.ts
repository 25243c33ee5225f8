import { align, editDistance } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as plain from '../../bench/baseline/text.js';
import { misheard, seeded, sentences } from '../../bench/synthetic.js';
import { toNfc } from '../../src/text/words.js';

function expectBestAlignment(reference, hypothesis) {
  const { distance, edits } = align({ reference, hypothesis });
  expect(distance).toBe(plain.editDistance(reference, hypothesis));
  expect(edits.filter(({ type }) => type !== 'match')).toHaveLength(distance);
  expect(edits.flatMap((edit) => edit.reference ?? []).join()).toBe(reference.join());
  expect(edits.flatMap((edit) => edit.hypothesis ?? []).join()).toBe(hypothesis.join());
}

test('an alignment is a best one, at every length about a lane or a strip', () => {
  const length = fc
    .tuple(fc.constantFrom(0, 64, 128, 192, 256, 512, 1024, 1280), fc.integer({ min: -2, max: 30 }))
    .map(([a, b]) => Math.max(0, a + b));
  fc.assert(
    fc.property(length, length, fc.constantFrom(1, 2, 5, 500), fc.nat(), (n, m, vocabulary, seed) => {
      const random = seeded(seed);
      const [reference, hypothesis] = [n, m].map((size) =>
        Array.from({ length: size }, () => Math.floor(random() * vocabulary)),
      );
      expectBestAlignment(reference, hypothesis);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('long gaps, loops and moved passages do not mislead the band', () => {
  fc.assert(
    fc.property(
      fc.nat(),
      fc.constantFrom(0, 0.1, 0.6),
      fc.nat(2500),
      fc.nat(2500),
      fc.nat(3),
      (seed, errorRate, at, size, kind) => {
        const random = seeded(seed);
        const reference = sentences(random, 200, 30, 2000).flat();
        const heard = misheard(random, reference, errorRate);
        const loop = Array.from({ length: size }, (_, i) => reference[i % 3]);
        const hypothesis = [
          heard.toSpliced(at, size),
          heard.toSpliced(at, 0, ...loop),
          [...heard.slice(at), ...heard.slice(0, at)],
          [...loop, ...heard.slice(0, at)],
        ][kind];
        expectBestAlignment(reference, hypothesis);
      },
    ),
    { seed: 2, numRuns: 40 },
  );
});

test('text is split at white space and compared after NFC', () => {
  expect(editDistance({ reference: 'caf\u00e9 au\u00a0lait', hypothesis: 'cafe\u0301 lait' })).toBe(1);
  expect(align({ reference: 'a b', hypothesis: 'b c d' }).distance).toBe(3);
  expect(() => editDistance('a', 'b')).toThrow(/expected \{ reference, hypothesis \}/);
});

test('text that is taken for NFC without a look is in NFC', () => {
  const all = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const changed = (text) => toNfc(text) !== text.normalize();
  expect(all.filter(changed)).toEqual([]);
  // Every pair that composes, and the virama beside every character.
  expect(all.map((char) => char.normalize('NFD')).filter(changed)).toEqual([]);
  expect(all.flatMap((char) => [`${char}\u094d`, `\u094d${char}`]).filter(changed)).toEqual([]);
});
