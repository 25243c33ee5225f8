import { expect, test } from 'vitest';
import { parseTranscript } from '../../src/formats/transcripts/read.js';
import { pairTranscripts } from '../../src/transcripts/pairing.js';
import { resegment } from '../../src/transcripts/resegment.js';
import { score } from '../../src/transcripts/score.js';

const file = (text, name = 'a.txt', format?) => parseTranscript(Buffer.from(text), { name, format });
const werOf = (reference, hypothesis, options = {}) => {
  const { wer, how } = score({ reference, hypothesis, metrics: ['wer'], ...options });
  return [wer.errors, wer.referenceWords, how];
};
const srt = (...cues) =>
  file(
    cues
      .map(([from, to, text], i) => `${i + 1}\n00:00:0${from},000 --> 00:00:0${to},000\n${text}\n\n`)
      .join(''),
    'a.srt',
  );
const ctm = (...rows) =>
  file(rows.map(([source, at, word]) => `${source} ${at.toFixed(1)} 0.4 ${word}\n`).join(''), 'a.ctm');

test.each([
  ['clips/a_001.wav', 'clips/a_002.wav'],
  ['4k0c0301', '4k0c030a'],
  ['LJ001-0001', 'LJ001-0002'],
  ['IT0011W0001', 'IT0011W0002'],
  ['20180101-0900-PLENARY-en_20180101-09:00:01_0', '20180101-0900-PLENARY-en_20180101-09:00:01_1'],
  ['000001.wav', '000002.wav'],
  ['1001', '1002'],
  ['12345678901234567890', '12345678901234567891'],
])('%s is an id where it starts a line of both files', (a, b) => {
  const reference = file(`${a} tea is on\n${b} two cups\n`);
  expect(werOf(reference, file(`${b} two caps\n${a} tea is on\n`))).toEqual([1, 5, 'by id']);
  expect(() => werOf(reference, file(`${a} tea\n${b} two\n${a} on\n`))).toThrow(/repeats the utterance id/);
});

test('first fields are words where the evidence or the caller says so', () => {
  const quarters = 'Q1 rose\nQ2 fell\nQ3 held\n';
  expect(werOf(file(quarters), file('Q1 rose Q2 fell Q3 held'), { resegment: true })).toEqual([
    0,
    6,
    're-segmented',
  ]);
  expect(werOf(file(quarters, 'a', 'kaldi'), file('rose\nfell\nheld\n'))).toEqual([0, 3, 'by line']);
  for (const text of ['2019 was good\n', '$5 is cheap\n25% is not\n', 'Hello there\nGood night\n'])
    expect(werOf(file(text), file(text))).toEqual([0, text.split(/\s/).length - 1, 'by line']);
  expect(() => werOf(file('a/1.wav tea\na/2.wav cups\n'), file('tea\ncups\n'))).toThrow(/'kaldi'.*'text'/);
});

test('trn goes by id, and blank lines at the end are no mismatch', () => {
  expect(werOf(file('a b (s-1)\nc (s-2)\n', 'r.trn'), file('c (s-2)\na x (s-1)\n', 'h.trn'))).toEqual([
    1,
    3,
    'by id',
  ]);
  expect(werOf(['a', 'b'], ['a', 'b', ''])).toEqual([0, 2, 'by line']);
  expect(() => werOf(['a', 'b'], ['a', 'b', 'c'])).toThrow(/3 lines, but the reference has 2/);
});

test('a CTM goes to an STM by channel and time, without what is ignored', () => {
  const stm = file(
    'r A x 0.0 2.0 a b\nr A x 2.0 3.0 IGNORE_TIME_SEGMENT_IN_SCORING\nr A x 4.0 5.0 c\nr B y 0.0 5.0 d\n',
    'r.stm',
  );
  const heard = ctm(
    ['r A', 0, 'a'],
    ['r A', 1, 'b'],
    ['r A', 2.2, 'um'],
    ['r A', 3.2, 'c'],
    ['r A', 9, 'late'],
    ['r B', 0.5, 'd'],
  );
  for (const cut of [undefined, true])
    expect(pairTranscripts([stm], heard, { resegment: cut }).hypothesis).toEqual(['a b', 'c late', 'd']);
  expect(werOf(stm, ctm(['r A', 0, 'a']))).toEqual([3, 4, 'by recording, channel and time']);
  expect(() => werOf(stm, ctm(['s A', 0, 'a']))).toThrow(/recording "s"/);
});

test('cues that match only in number are cut anew', () => {
  const heard = srt([1, 2, 'a'], [2, 5, 'b c d']);
  for (const reference of [srt([1, 3, 'a b'], [3, 5, 'c d']), ['a b', 'c d']]) {
    expect(werOf(reference, heard)).toEqual([0, 4, expect.stringMatching(/^re-segmented, since/)]);
    expect(werOf(reference, heard, { resegment: false })).toEqual([2, 4, 'by line']);
  }
  expect(werOf(srt([1, 2, 'a b'], [2, 5, 'c d']), heard)).toEqual([2, 4, 'by line']);
});

test('tabs part references, unless the columns are unlike', () => {
  expect(() => werOf(file('a/1.wav\ttea is\na/2.wav\ttwo cups\n'), ['tea a/1.wav', 'two a/2.wav'])).toThrow(
    /has a tab/,
  );
  expect(werOf(file('a b\ta c\nd e\td f\n'), ['a c', 'd e'])).toEqual([0, 4, 'by line']);
  expect(() => werOf(file('Al B\tthe boat sailed away\nAl B\tit came home again\n'), ['a', 'b'])).toThrow(
    /text/,
  );
});

test('unsegmented output is normalised whole, and its alignment is shown by line', () => {
  const normalize = (line) => line.replace('twenty one', '21');
  const input = { reference: ['about twenty', 'one left'], hypothesis: 'about 21 lift', resegment: true };
  const { wer } = score({ ...input, metrics: ['wer'], normalize, alignments: true });
  expect(wer).toMatchObject({ errors: 1, referenceWords: 3 });
  expect(wer.alignments.flat().map(({ hypothesis }) => hypothesis)).toEqual(['about', '21', 'lift']);
  expect(wer.alignments[1].at(-1)).toMatchObject({ reference: 'left' });
});

test('the script, the language and the length of lines choose the metrics', () => {
  const chinese = { reference: ['今天 下雨 我们 在家 喝茶'], hypothesis: ['今天下雨我们在家喝茶'] };
  expect(score(chinese)).toMatchObject({
    unit: 'char',
    cer: { errors: 0 },
    bleu: { signature: expect.stringContaining('tok:zh') },
  });
  expect(werOf('我们有 meeting', '我们有 greeting', { unit: 'mixed' })).toEqual([1, 4, 'by line']);
  expect(score({ reference: 'a b', hypothesis: 'a b', language: 'zh-en' }).unit).toBe('word');
  const long = 'word '.repeat(3000);
  const scores = score({ reference: long, hypothesis: long });
  expect([scores.ter, scores.warnings[0]]).toEqual([undefined, expect.stringMatching(/^TER is left out/)]);
  expect(score({ reference: long, hypothesis: 'word' }).warnings[0]).toMatch(
    /4 characters, but the reference has 15,000/,
  );
});

test.each([
  { lowercase: true },
  { tokenize: 'intl' },
  { terNoPunct: true },
  { chrfWordOrder: 2 },
  { seed: 0 },
])('%o is refused with WER alone', (options) =>
  expect(() => werOf('a', 'a', options)).toThrow(/has no effect/),
);

test('resegment hands on ids, times and words', () => {
  const heard = ctm(['r 1', 0, '今天'], ['r 1', 1, '下雨'], ['r 1', 2, '喝茶']);
  const { transcript } = resegment({ reference: file('r-001 今天下雨\nr-002 喝茶\n'), hypothesis: heard });
  expect(transcript.recordings).toMatchObject([
    {
      id: 'r',
      segments: [
        {
          id: 'r-001',
          text: '今天下雨',
          start: 0,
          end: 1.4,
          words: [{ text: '今天' }, { text: '下雨', start: 1 }],
        },
        { id: 'r-002', text: '喝茶', start: 2, end: 2.4 },
      ],
    },
  ]);
});
