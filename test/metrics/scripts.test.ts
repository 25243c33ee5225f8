import { bleu, cer, normalize, resegment, ter, wer } from 'earshot';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editDistance, foldedWords } from '../../bench/baseline/text.js';

const BITS = [...'aBéÉя中あ5$.,’\'-"¿،।。 \t', ' ', ' ', 'e\u0301', '😀', '\u00a0'];
const line = fc.array(fc.constantFrom(...BITS), { maxLength: 40, size: 'max' }).map((bits) => bits.join(''));
const chinese = { reference: ['今天下雨我们在家喝茶'], hypothesis: ['今天下雪我们在家喝茶'] };
const tokenizer = (input) => /tok:(\w+)/.exec(bleu(input).signature)[1];

test("'basic' equals a plain version, and gives resegment's errors", () => {
  fc.assert(
    fc.property(line, line, (reference, hypothesis) => {
      const words = [reference, hypothesis].map(foldedWords);
      const plain = words.map((own) => own.join(' '));
      expect(normalize([reference, '', hypothesis])).toEqual([plain[0], '', plain[1]]);
      const input = { reference: [reference], hypothesis };
      expect(wer({ ...input, normalize: true, unit: 'word' }).errors).toBe(editDistance(...words));
      expect(cer({ ...input, normalize: true }).errors).toBe(
        cer({ reference: plain[0], hypothesis: plain[1] }).errors,
      );
      for (const unit of ['word', 'mixed']) {
        const { errors, referenceWords } = resegment({ ...input, unit });
        expect(wer({ ...input, normalize: 'basic', unit })).toMatchObject({ errors, referenceWords });
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('the signature names the normaliser and the unit', () => {
  const input = { reference: 'um a long-term plan', hypothesis: 'A long term plan.' };
  const scores = [false, true, 'english', (text) => text.slice(-5, -4).trim()].map((normalizer) =>
    wer({ ...input, normalize: normalizer }),
  );
  expect(scores.map(({ errors, signature }) => `${errors} ${signature}`)).toEqual([
    '4 nrefs:1|unit:word|norm:none',
    '3 nrefs:1|unit:word|norm:basic',
    '0 nrefs:1|unit:word|norm:english',
    '1 nrefs:1|unit:word|norm:custom',
  ]);
  expect(cer(input).signature).toBe('nrefs:1|unit:char|norm:none');
  expect(() => wer({ ...input, normalize: 'french' })).toThrow(/one of basic, english/);
  expect(() => wer({ ...input, normalize: () => {} })).toThrow(/must return a string/);
});

test('spaces beside Chinese characters are no errors, and other spaces are', () => {
  expect(cer({ reference: '今天 下雨 ， 𠀀 ok 了', hypothesis: '今天下雨，𠀀ok了' })).toMatchObject({
    errors: 0,
    referenceCharacters: 9,
  });
  expect(cer({ reference: '好 a b', hypothesis: '好ab' }).errors).toBe(1);
  expect(cer({ reference: '오늘 비', hypothesis: '오늘비' }).errors).toBe(1);
  expect(() => wer({ reference: '今天 下雨 我们', hypothesis: '今天下雨我们' })).toThrow(/no spaces/);
  expect(wer({ reference: '今天 下雨 我们', hypothesis: '今天 下雪 我们' }).wer).toBe(1 / 3);
});

test('the mixed error rate counts characters and words', () => {
  expect(
    wer({ reference: '我们明天有 meeting 要开', hypothesis: '我们 明天有greeting要开', unit: 'mixed' }),
  ).toMatchObject({ errors: 1, referenceWords: 8 });
});

test('the share of the text chooses the script, wherever one phrase stands', () => {
  const [english, japanese] = [
    'the team opened a store in the spring',
    'いらっしゃいませようこそおこしくださいました',
  ];
  for (const count of [5, 5000]) {
    const reference = [japanese, ...Array(count).fill(english)];
    expect(tokenizer({ reference, hypothesis: reference })).toBe('13a');
    expect(wer({ reference, hypothesis: reference }).referenceWords).toBe(8 * count + 1);
    const mostly = [english, 'あ', ...Array(count).fill(chinese.reference[0])];
    expect(tokenizer({ reference: mostly, hypothesis: mostly })).toBe('zh');
  }
  expect(tokenizer({ reference: japanese, hypothesis: japanese })).toBe('char');
});

test("BLEU and TER take Chinese by character, unless asked for sacreBLEU's defaults", () => {
  expect(bleu(chinese)).toEqual(bleu({ ...chinese, tokenize: 'zh' }));
  expect(ter(chinese)).toMatchObject({ score: 10, signature: expect.stringMatching(/norm:yes.*asian:yes/) });
  for (const options of [{ tokenize: '13a' }, { unit: 'word' }])
    expect(bleu({ ...chinese, ...options }).score).toBe(0);
  for (const options of [{ normalized: false }, { unit: 'word' }])
    expect(ter({ ...chinese, ...options })).toMatchObject({
      score: 100,
      signature: expect.stringMatching(/norm:no.*asian:no/),
    });
});

test.each([
  ['zh', ['zh', 'en-zh', 'EN-ZH', 'zh-CN', 'zh-cn', 'zh_TW', 'zh-Hans', 'en-zh_CN', 'yue']],
  ['13a', ['en', 'zh-en', 'ja-en', 'en-US', 'ms-MY', 'zh_CN-en_US']],
  ['char', ['ja', 'en-ja', 'ja-JP', 'th']],
])('%s is the tokeniser for %s', (expected, languages) => {
  for (const language of languages)
    expect([language, tokenizer({ reference: 'a', hypothesis: 'a', language })]).toEqual([
      language,
      expected,
    ]);
});

test('a language that is no code is refused', () => {
  expect(() => bleu({ ...chinese, language: 'Chinese' })).toThrow(/must be a code/);
});

test('U+FEFF at the end of a line stays, as in Python', () => {
  expect(
    bleu({ reference: 'salt & pepper on it', hypothesis: 'salt & pepper on it\ufeff' }).score,
  ).toBeCloseTo(66.87, 2);
});

test('a blank line in a further reference is no version of that line', () => {
  const hypothesis = ['', 'two cups'];
  expect(
    wer({
      reference: [
        ['a b', '2 cups'],
        [' ', 'two cups'],
      ],
      hypothesis,
    }),
  ).toMatchObject({ errors: 2, referenceWords: 4 });
  expect(cer({ reference: [['ab'], ['']], hypothesis: [''] }).errors).toBe(2);
  expect(wer({ reference: [[''], ['a b']], hypothesis: [''] }).errors).toBe(0);
});
