import { EarshotError, PosteriorIndex, pseudoAsr } from 'earshot';
import { stopThreads, translate } from 'earshot/parallel';
import { Translator, train } from 'earshot/translation';
import { afterAll, expect, test } from 'vitest';
import { seeded } from '../../bench/synthetic.js';
import { madeUpCalls } from '../../examples/made-up-calls.js';
import { ModelReader, modelToBytes } from '../../src/core/model-file.js';
import { fixture } from '../support/files.js';

afterAll(stopThreads);

const calls = madeUpCalls(800);
const { translator, report } = train(calls);
/** The targets, with the words that were misheard. */
const punctuated = ({ source, target }) =>
  target.map((line, i) =>
    source[i].includes('floe')
      ? line.replace('flow', 'floe')
      : line.replace(' four ', ' for ').replace(' two ', ' to '),
  );
const HEARD = 'in japan cash flow fell twenty five percent';
const WRITTEN = 'In Japan, cash flow fell 25%.';
/** Another language: each word spelt backwards, in its place. */
const foreign = (line) => {
  const lower = line.toLowerCase().replace(/\p{L}+/gu, (word) => `${[...word].reverse().join('')}o`);
  return lower[0].toUpperCase() + lower.slice(1);
};

test('one language is detected, and a dev set is held out', () => {
  expect(report).toMatchObject({ pairs: 800, oneLanguage: true, dev: { lines: 80, heldOut: true } });
  expect(report.dev.score).toBeGreaterThanOrEqual(report.dev.startScore);
  expect(translator.translate([HEARD, '', ' ', 'we bought for plants in narnia'])).toEqual([
    WRITTEN,
    '',
    '',
    'We bought for plants in narnia.',
  ]);
});

test.each(['<unk>', '</s>', '<s>', '|||', '👩‍👩‍👧', '&lt;s&gt;', '￭'])(
  '%s is ordinary text, passing through or learnt',
  (odd) => {
    expect(translator.translate(`revenue grew ${odd} over last year`)).toBe(
      `Revenue grew ${odd} over last year.`,
    );
    const learnt = train({
      source: [`a ${odd} b`, '', 'a b'],
      target: [`a ${odd} ${odd} b`, 'c', 'a b'],
      oneLanguage: true,
      longestPhrase: 20,
      longestSingleton: 20,
    });
    expect(learnt.report).toMatchObject({ pairs: 2, empty: 1, dev: null });
    expect(Translator.fromBytes(learnt.translator.toBytes()).translate(`a ${odd} b`)).toBe(`a ${odd} b`);
    const foreignOnly = train({
      source: [`a ${odd} b`],
      target: [`c ${odd} ${odd} d`],
      oneLanguage: false,
      longestSingleton: 20,
    });
    expect(Translator.fromBytes(foreignOnly.translator.toBytes()).translate(`a ${odd} b`)).toBe(
      `c ${odd} ${odd} d`,
    );
  },
);

test('a whole recording on one line comes back as its sentences', () => {
  expect(translator.translate(calls.source.join(' ')) === punctuated(calls).join(' ')).toBe(true);
});

test('both ways of Table 10 translate recogniser output with case and punctuation', () => {
  const parallel = { source: calls.target, target: calls.target.map(foreign), rounds: 1 };
  const [text, implicit] = [train(parallel), train({ ...parallel, implicit: true })];
  expect(text.report.oneLanguage).toBe(false);
  expect(text.translator.translate(translator.translate(HEARD))).toBe(foreign(WRITTEN));
  expect(implicit.translator.translate(pseudoAsr(WRITTEN))).toBe(foreign(WRITTEN));
});

test.each(['union', 'two-tables', 'concatenation'])(
  'a %s knows what only either corpus has',
  (combination) => {
    const second = { source: ['we opened six shops in peru'], target: ['We opened six shops in Peru.'] };
    const both = train({ ...calls, second, combination, rounds: 1 }).translator;
    expect(both.translate([HEARD, second.source[0]])).toEqual([WRITTEN, second.target[0]]);
    expect(both.settings.weights.table).toHaveLength(combination === 'two-tables' ? 8 : 7);
  },
);

test('monolingual text teaches the spelling of a name', () => {
  const monolingual = ['We bought plants in Narnia.', 'Sales in Narnia grew.'];
  expect(
    train({ ...calls, monolingual, rounds: 0 }).translator.translate('we bought six plants in narnia'),
  ).toBe('We bought six plants in Narnia.');
});

test('results are the same after saving, and on any number of threads', async () => {
  const random = seeded(1);
  const words = calls.source.join(' ').split(' ');
  const lines = Array.from({ length: 600 }, () =>
    Array.from({ length: random() * 30 }, () => words[Math.floor(random() * words.length)]).join(' '),
  );
  const expected = translator.translate(lines);
  expect(Translator.fromBytes(translator.toBytes()).translate(lines.toReversed()).toReversed()).toEqual(
    expected,
  );
  expect(await translate(translator, lines, { threads: 3 })).toEqual(expected);
  expect(await translate(translator, lines.join('\r\n'))).toBe(expected.join('\n'));
  await expect(translate(translator, [], { beam: 0 })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  await expect(translate(translator, 'a', { beams: 5 })).rejects.toThrow(/no option "beams"/);
});

const stored = fixture('translator-v2.earshot');

test('a version 2 translation model opens whole', () => {
  const opened = Translator.fromBytes(stored);
  expect(opened.settings).toMatchObject({
    oneLanguage: true,
    marks: ['￭.', '￭,', '￭?'],
    casing: { lineStart: true },
  });
  expect(opened.translate(madeUpCalls(24).source)).toEqual(punctuated(madeUpCalls(24)));
});

test('a damaged model is refused, and under right checksums it is refused or harmless', () => {
  const random = seeded(1);
  const outcomes = new Set();
  for (let trial = 0; trial < 400; trial++) {
    const at = Math.floor(random() * stored.length);
    expect(() => Translator.fromBytes(Uint8Array.from(stored).fill(stored[at] ^ 4, at, at + 1))).toThrow(
      EarshotError,
    );
    expect(() => Translator.fromBytes(stored.subarray(0, at))).toThrow(EarshotError);
    const reader = new ModelReader(stored);
    const sections = [];
    while (reader.next !== 'end') sections.push([reader.next, reader.bytes(reader.next).slice()]);
    const [, bytes] = sections[trial % sections.length];
    bytes[Math.floor(random() * bytes.length)] ^= 1 << Math.floor(random() * 7);
    try {
      outcomes.add(
        typeof Translator.fromBytes(modelToBytes(sections)).translate(calls.source.slice(0, 8))[0],
      );
    } catch (error) {
      outcomes.add(error.name);
    }
  }
  expect([...outcomes].sort()).toEqual(['EarshotError', 'string']);
});

test('wrong input is named', () => {
  expect(() => train({ source: ['a'], target: [] })).toThrow(/the source has 1 lines, but the target has 0/);
  expect(() => train({ source: [''], target: ['a'] })).toThrow(/no line has words in both/);
  expect(() => train({ ...calls, dev: { source: ['a', 'b'], target: ['a'] } })).toThrow(
    /the dev source has 2 lines/,
  );
  expect(() => train({ source: ['a '.repeat(300)], target: ['b '.repeat(300)] })).toThrow(
    /no words could be aligned; give a sentence a line/,
  );
  expect(() => Translator.fromBytes(fixture('classifier-v1.earshot'))).toThrow(/classifier of posteriors/);
  expect(() => PosteriorIndex.fromBytes(stored)).toThrow(/a translation model/);
});
