import { readFileSync } from 'node:fs';
import { bleu, wer } from 'earshot';
import { readLines } from 'earshot/formats';
import { Decoder, LanguageModel, PhraseTable, alignWords, train } from 'earshot/translation';
import { expect, test } from 'vitest';
import { earningsTask, fisherTask } from '../../bench/data.js';
import { dataPath } from '../support/files.js';

const bytes = (path) => readFileSync(dataPath('translation', path));
const lines = (path) => [...readLines(bytes(path))];

test("the language model gives KenLM's probabilities and perplexity", () => {
  const recorded = lines('reference/kenlm-300.scores.txt').flatMap((line) =>
    line
      .split('\t')
      .slice(0, -1)
      .filter((cell) => cell.includes('=')),
  );
  for (const model of [
    LanguageModel.train(lines('reference/kenlm-300.train.txt')),
    LanguageModel.fromArpa(bytes('reference/kenlm-300.arpa.gz')),
  ]) {
    const scores = lines('reference/kenlm-300.query.txt').flatMap((line) => model.score(line));
    expect(scores).toEqual(recorded.map((cell) => expect.closeTo(Number(cell.split(' ').at(-1)), 4)));
  }
  const model = LanguageModel.train(lines('fisher-callhome/tokenized/train.en.gz'));
  expect(model.counts).toEqual([9311, 69_989, 167_212, 224_415]);
  expect(model.perplexity(lines('fisher-callhome/tokenized/dev.en.0.gz'))).toEqual({
    perplexity: expect.closeTo(98.338, 2),
    withoutUnknown: expect.closeTo(78.908, 2),
    tokens: 52_433,
    unknown: 1357,
  });
});

test("the decoder gives Joshua's recorded output and features", () => {
  const [table, model, input, gold] = ['rules.1.gz', 'lm.1.gz', 'input.txt', 'output.gold'].map(
    (name) => `decoder-cases/joshua-es-en/${name}`,
  );
  // Joshua's word penalty is -log10(e) a word, and its distortion is negative.
  const weights = {
    languageModel: 0.204412452,
    words: 0.201544 * Math.LOG10E,
    phrases: -0.236965,
    distortion: -0.114849,
    table: [0.0370068, 0.0495759, 0.196742, 0.0745423],
  };
  const [{ phrases, features, score }] = new Decoder(
    PhraseTable.fromMoses(bytes(table)),
    LanguageModel.fromArpa(bytes(model)),
    { weights },
  ).decode(lines(input)[0]);
  const [, wording, values, total] = lines(gold)[0].split(' ||| ');
  expect(phrases.map(({ text, start, end }) => `${text} |${start}-${end - 1}|`).join(' ')).toBe(wording);
  expect([
    ...features.table,
    features.languageModel,
    features.copies,
    -features.words * Math.LOG10E,
    features.distortion,
    features.phrases,
    score,
  ]).toEqual(
    [...values.split(' ').map((cell) => cell.split('=')[1]), total].map((value) =>
      expect.closeTo(Number(value), 2),
    ),
  );
});

test("most links are fast_align's too", () => {
  const [source, target] = ['asr.es', 'en'].map((side) =>
    lines(`fisher-callhome/tokenized/train.${side}.gz`),
  );
  const theirs = lines('reference/fast_align.grow-diag-final-and.gz').map((line) => new Set(line.split(' ')));
  const shared = alignWords({ source, target }).flatMap((links, line) =>
    links.map((link) => theirs[line].has(link.join('-'))),
  );
  expect(shared.filter(Boolean).length / shared.length).toBeGreaterThan(0.7);
  expect(shared.length).toBeGreaterThan(150_000);
});

test("translation reaches Moses' BLEU", () => {
  const task = fisherTask();
  const hypothesis = train({ ...task.train, dev: task.dev }).translator.translate(task.test.source);
  expect(bleu({ reference: task.test.target, hypothesis }).score).toBeGreaterThan(26.65);
});

test("post-processing reaches Moses' BLEU in under 10 MB, and only `rewrite` moves WER", () => {
  const task = earningsTask();
  const { translator } = train({ ...task.train, dev: task.dev });
  const input = { reference: task.test.target, hypothesis: translator.translate(task.test.source) };
  expect(bleu(input).score).toBeGreaterThan(67.22);
  const rateOf = (hypothesis) => wer({ ...input, hypothesis, normalize: 'english' }).wer;
  const before = rateOf(task.test.source);
  expect(Math.abs(rateOf(input.hypothesis) - before)).toBeLessThan(0.001);
  expect(rateOf(translator.translate(task.test.source, { rewrite: true }).output)).toBeLessThan(before);
  expect(translator.toBytes().length).toBeLessThan(10e6);
});
