import { bleu, resegment, ter, wer } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestCut, editDistance, foldedWords } from '../../bench/baseline/text.js';
import { misheard, seeded, sentences } from '../../bench/synthetic.js';
import { fixture } from '../support/files.js';

const cases = String(fixture('text-cases.jsonl'))
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(cases)('$id', ({ kind, reference, hypothesis, options, expect: expected }) => {
  const result = { resegment, wer, bleu, ter }[kind]({ reference, hypothesis, ...options });
  const round = (score) => score?.toFixed(8);
  expect({ ...result, lines: result.segments?.length, score: round(result.score) }).toMatchObject({
    ...expected,
    score: round(expected.score),
  });
});

/** A talk with dropped sentences, perhaps several references, and full stops here and there. */
function talk(seed, lines, longest, vocabulary, references, errorRate) {
  const random = seeded(seed);
  const first = sentences(random, lines, longest, vocabulary);
  const versions = Array.from({ length: references }, (_, r) =>
    first.map((words) => (r ? misheard(random, words, 0.4) : words)),
  );
  const spoken = first.flatMap((_, line) =>
    random() < 0.2 ? [] : versions[Math.floor(random() * references)][line],
  );
  const words = misheard(random, spoken, errorRate);
  const stops = seed % 3 ? 0.25 : 0;
  const endsSentence = words.map(() => random() < stops);
  return {
    versions,
    words,
    endsSentence,
    text: words.map((word, i) => (endsSentence[i] ? `${word}.` : word)).join(' '),
  };
}

function expectBestCut({ versions, words, endsSentence, text }) {
  const result = resegment({
    reference: versions.map((lines) => lines.map((line) => line.join(' '))),
    hypothesis: text,
  });
  // A blank line in a further reference offers nothing.
  versions = versions.map((lines) => lines.map((line, i) => (line.length > 0 ? line : versions[0][i])));
  const truth = bestCut(
    versions[0].map((_, line) => versions.map((lines) => lines[line])),
    words,
    endsSentence,
  );
  let end = 0;
  expect({
    errors: result.errors,
    ends: result.segments.map((segment) => (end += foldedWords(segment).length)),
  }).toEqual({ errors: truth.errors, ends: truth.ends });
  expect(result.segments.filter(Boolean).join(' ')).toBe(text);
  expect(result.segmentErrors).toEqual(
    result.segments.map((segment, line) =>
      editDistance(versions[result.segmentReferences[line]][line], foldedWords(segment)),
    ),
  );
}

test('the cut is the one that trying every cut prefers', () => {
  const settings = [
    fc.nat(),
    fc.integer({ min: 1, max: 8 }),
    fc.nat(7),
    fc.constantFrom(3, 30),
    fc.integer({ min: 1, max: 3 }),
    fc.constantFrom(0, 0.3, 0.9),
  ];
  fc.assert(
    fc.property(...settings, (...values) => expectBestCut(talk(...values))),
    { seed: 1, numRuns: 1500 },
  );
});

test('so it is across strips, and with lines longer than a strip', () => {
  const shape = fc.constantFrom([45, 16], [2, 400]);
  fc.assert(
    fc.property(
      fc.nat(),
      shape,
      fc.constantFrom(5, 300),
      fc.integer({ min: 1, max: 2 }),
      (seed, [lines, longest], vocabulary, references) =>
        expectBestCut(talk(seed, lines, longest, vocabulary, references, 0.3)),
    ),
    { seed: 2, numRuns: 16 },
  );
});

test.each([1, 2, 4, 5])(
  'a long talk with dropped sentences has the errors of a plain DP (seed %i)',
  (seed) => {
    const { versions, words, text } = talk(seed, 500, 25, 1000, 1, 0.2);
    const reference = versions[0].map((line) => line.join(' '));
    const result = resegment({ reference, hypothesis: text });
    expect(result.errors).toBe(editDistance(versions[0].flat(), words));
    expect(result.segmentErrors).toEqual(
      result.segments.map((segment, line) => editDistance(versions[0][line], foldedWords(segment))),
    );
    expect(resegment({ reference: [reference, reference], hypothesis: text })).toEqual(result);
  },
);

test('ties over a huge area still give a best cut', () => {
  const result = resegment({
    reference: Array(3000).fill('thank you.'),
    hypothesis: 'Thank you. '.repeat(5000),
  });
  expect(result.errors).toBe(4000);
  expect(result.segments.every((segment) => segment.endsWith('you.'))).toBe(true);
});

test.each([
  [['a b', 'c d'], 'a b. um c d', ['a b.', 'um c d']],
  [['a b', 'c d'], 'a b um c d', ['a b um', 'c d']],
  [['a b', 'c d'], '« a b ! » ( c d ) .', ['« a b ! »', '( c d ) .']],
  [['a b', 'c d'], '" a b " " c d "', ['" a b "', '" c d "']],
  [['a b', 'c d'], '- a b . - c d', ['- a b .', '- c d']],
  [['a b', 'c d'], 'a\r\nb, ¿c\td?', ['a b,', '¿c d?']],
  [['', 'a'], '...', ['...', '']],
  [['Straße ΟΔΟΣ', 'İyi'], 'STRASSE οδος iyi', ['STRASSE οδος', 'iyi']],
  [['caf\u00e9 한', 'cafe'], 'cafe\u0301 \u1112\u1161\u11ab', ['cafe\u0301 \u1112\u1161\u11ab', '']],
  [['</s> __proto__', '<unk> 😀'], '</s> __proto__ <unk> 😀', ['</s> __proto__', '<unk> 😀']],
  [
    ['他说好。', '我用iPhone打电话。'],
    '他说好。“我用iPhone\n打电\n话。”',
    ['他说好。', '“我用iPhone 打电话。”'],
  ],
  [['สวัสดีครับ', 'วันนี้อากาศดี'], 'สวัสดีครับวันนี้อากาศดี', ['สวัสดีครับ', 'วันนี้อากาศดี']],
  [['今天 下雨 了', '我们 喝茶'], '今天 下雨 了我们 喝茶', ['今天 下雨 了我们', '喝茶']],
])('%j cuts %j', (reference, hypothesis, segments) => {
  expect(resegment({ reference, hypothesis }).segments).toEqual(segments);
});

test('marks matter, and punctuation costs nothing', () => {
  expect(resegment({ reference: ["It's — well, résumé!"], hypothesis: 'its well ; resume' })).toMatchObject({
    errors: 1,
    referenceWords: 3,
  });
});

test('segments carry times, spread evenly within a cue', () => {
  const hypothesis = [
    { text: 'a', start: 1, end: 2 },
    { text: ' bbbb ccccc', start: 3, end: 4 },
  ];
  expect(resegment({ reference: ['a bbbb', 'x y z', 'ccccc'], hypothesis }).times).toEqual([
    { start: 1, end: 3.4 },
    null,
    { start: 3.5, end: 4 },
  ]);
});

test('documents are cut apart, in order or by id', () => {
  const talks = { reference: ['a b', 'c', 'd'], documents: ['x', 'y', 'x'] };
  for (const hypothesis of [
    ['a b c d', ''],
    { y: '', x: 'a b c d' },
    new Map([
      ['y', []],
      ['x', ['a b', 'c d']],
    ]),
  ]) {
    expect(resegment({ ...talks, hypothesis })).toMatchObject({ segments: ['a b c', '', 'd'], errors: 2 });
  }
  expect(() => resegment({ ...talks, hypothesis: { x: '' } })).toThrow(/"y" has no hypothesis/);
  expect(() => resegment({ ...talks, hypothesis: { x: '', y: '', z: 'a' } })).toThrow(
    /"z" that the reference lacks/,
  );
  expect(() => resegment({ ...talks, hypothesis: ['a'] })).toThrow(/2 documents but 1/);
});

test.each([
  [
    {
      reference: [
        ['a b', 'a b c'],
        ['d e', 'd e f'],
        ['g h', 'g i'],
      ],
      hypothesis: 'a',
    },
    /wrong way round/,
  ],
  [{ reference: 'a b c', hypothesis: ['a b', 'c'] }, /wrong way round/],
  [{ reference: [['a'], ['a', 'b']], hypothesis: 'a' }, /reference 2 has 2 lines, but reference 1 has 1/],
  [{ reference: [], hypothesis: 'a' }, /no lines/],
  [{ reference: ['a', null], hypothesis: 'a' }, /line 2 of reference/],
  [{ reference: ['a'] }, /hypothesis is missing/],
])('%j is refused', (input, message) => {
  expect(() => resegment(input)).toThrow(message);
});
