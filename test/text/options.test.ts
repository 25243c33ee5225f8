// The habits that every call on text shares: checked options, error codes, and memory that can be given back.

import { expect, test } from 'vitest';
import { madeUpCalls } from '../../examples/made-up-calls.js';
import * as earshot from '../../src/index.js';
import {
  Decoder,
  LanguageModel,
  PhraseTable,
  Translator,
  alignWords,
  mert,
  train,
} from '../../src/translation/index.js';

const lines = { reference: ['a B c'], hypothesis: ['a b c'] };
const corpus = { source: ['la casa', 'la mesa'], target: ['the house', 'the table'] };
const lattice = { nodes: 2, start: 0, end: 1, arcs: [{ from: 0, to: 1, word: 'a', score: 0 }] };
const table = PhraseTable.extract(corpus);
const languageModel = LanguageModel.train(corpus.target);
const failure = (code, text = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

const calls = { ...earshot };
const onLines = (name) => (options) => calls[name]({ ...lines, ...options });

/** Each call, and an option of it that is not a function. */
test.each([
  ['wer', onLines('wer'), 'alignments'],
  ['cer', onLines('cer'), 'alignments'],
  ['bleu', onLines('bleu'), 'lowercase'],
  ['ter', onLines('ter'), 'noPunct'],
  ['chrf', onLines('chrf'), 'lowercase'],
  ['resegment', onLines('resegment'), 'documents'],
  ['bootstrap', (options) => earshot.bootstrap({ ...lines, metric: 'bleu', ...options }), 'effectiveOrder'],
  ['confusionNetwork', (options) => earshot.confusionNetwork(lattice, options), 'scale'],
  ['CorpusBuilder', (options) => new earshot.CorpusBuilder(options), 'corpora'],
  ['alignWords', (options) => alignWords({ ...corpus, ...options }), 'oneLanguage'],
  ['extract', (options) => PhraseTable.extract({ ...corpus, ...options }), 'deletions'],
  ['LanguageModel', (options) => LanguageModel.train(corpus.target, options), 'order'],
  ['Decoder', (options) => new Decoder(table, languageModel, options), 'copyAny'],
  ['weights', (weights) => new Decoder(table, languageModel, { weights }), 'words'],
  ['decode', (options) => new Decoder(table, languageModel).decode('la', options), 'nbest'],
  ['train', (options) => train({ ...corpus, ...options }), 'implicit'],
  ['translate', (options) => train(corpus).translator.translate('la', options), 'running'],
  [
    'mert',
    (options) =>
      mert({ reference: ['a'], weights: [1], decode: () => [{ text: 'a', features: [0] }], ...options }),
    'seed',
  ],
])('%s refuses an unknown option and a mistyped one', (_, call, name) => {
  call({ [name]: undefined });
  expect(() => call({ colour: true })).toThrow(failure('INVALID_OPTION', 'no option "colour"'));
  expect(() => call({ [name]: 'false' })).toThrow(failure('INVALID_OPTION', `\`${name}\` must be of type`));
});

test('an option that would have no effect is refused', () => {
  for (const [name, options] of [
    ['align', { normalize: true }],
    ['editDistance', { normalize: true }],
    ['cer', { unit: 'word' }],
    ['chrf', { language: 'zh' }],
    ['punctuation', { normalize: true }],
    ['bootstrap', { metric: 'bleu', normalize: true }],
    ['bootstrap', { metric: 'wer', confusions: 3 }],
  ])
    expect(() => onLines(name)(options)).toThrow(failure('INVALID_OPTION', 'no option'));
});

test('null stands for the default', () => {
  const short = { reference: 'a b c d', hypothesis: 'a b d c' };
  expect(earshot.bleu({ ...short, smooth: null })).toEqual(earshot.bleu(short));
  const builder = new earshot.CorpusBuilder({ corpora: null, maxWer: null });
  expect(builder.add({ id: 'a', transcript: ['A b.'], recognition: 'a c' })['asr-transcript']).toHaveLength(
    1,
  );
});

test('TER takes `lowercase` as the other scores do', () => {
  const ter = onLines('ter');
  expect([{}, { lowercase: true }, { lowercase: false }].map((options) => ter(options).edits)).toEqual([
    0, 0, 1,
  ]);
  expect(ter({ lowercase: false })).toEqual(ter({ caseSensitive: true }));
  expect(() => ter({ lowercase: true, caseSensitive: true })).toThrow(
    failure('INVALID_OPTION', 'contradicts'),
  );
});

test('a limit and an unclear unit have codes of their own', () => {
  expect(() => new Decoder(table, languageModel).decode('la '.repeat(1001))).toThrow(
    failure('LIMIT_EXCEEDED'),
  );
  const text = '今天天气很好我们一起去公园散步吧';
  expect(() => earshot.wer({ reference: text, hypothesis: text })).toThrow(
    failure('AMBIGUOUS_INPUT', "`unit: 'word'`"),
  );
});

test.each([
  ['LanguageModel', () => LanguageModel.train(corpus.target), (own) => own.score('the house')],
  ['Decoder', () => new Decoder(table, languageModel), (own) => own.decode('la casa')],
  [
    'Translator',
    () => Translator.fromBytes(train(madeUpCalls(50)).translator.toBytes()),
    (own) => own.translate('in japan'),
  ],
  [
    'CorpusBuilder',
    () => new earshot.CorpusBuilder(),
    (own) => (own.add({ id: 'a', transcript: ['A b.'], recognition: 'a b' }), own.report()),
  ],
])('a disposed %s refuses work, and those that reuse its memory give the same answer', (_, create, use) => {
  const first = create();
  const answer = use(first);
  first[Symbol.dispose]();
  first.free();
  expect(() => use(first)).toThrow(failure('FREED'));
  expect([create(), create()].map(use)).toEqual([answer, answer]);
});
