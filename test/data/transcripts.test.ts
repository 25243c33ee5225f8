import { readFileSync, readdirSync } from 'node:fs';
import { bleu, chrf, nBest, punctuation, resegment, ter, wer } from 'earshot';
import { readTranscript } from 'earshot/formats';
import { loadTranscript } from 'earshot/node';
import { expect, test } from 'vitest';
import { editDistance, foldedWords } from '../../bench/baseline/text.js';
import { dataPath } from '../support/files.js';

const lines = (...parts) => loadTranscript(dataPath(...parts)).map(({ text }) => text);
const table = (...parts) =>
  String(readFileSync(dataPath(...parts)))
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'));
const call = (split, id, system) => lines('transcripts/earnings21', split, `${id}.${system}.txt`);

/** The rule that jiwer's figures were made with. */
const stripMarks = (line) => line.toLowerCase().replace(/(?<!\S)[.,?!;:…]+|[.,?!;:…]+(?!\S)/g, '');

test.each([
  ['google', [23.1, 56.3, 56.3, 38.7, 63.5]],
  ['amazon', [56.6, 66.0, 48.2, 59.8, 74.6]],
  ['speechmatics', [54.7, 73.7, 68.7, 62.3, 78.5]],
])("%s's punctuation and case have the recorded F1", (system, recorded) => {
  const ids = readdirSync(dataPath('transcripts/earnings21/test')).flatMap(
    (name) => /^(\d+)\.ref/.exec(name)?.[1] ?? [],
  );
  const [reference, hypothesis] = ['ref', system].map((side) =>
    ids.map((id) => call('test', id, side).join(' ')),
  );
  const score = punctuation({ reference, hypothesis });
  // The figures are rounded, and were made with another tool's choice among equal alignments.
  ['comma', 'fullStop', 'question', 'marks', 'case'].forEach((kind, i) =>
    expect(Math.abs(100 * score[kind].f1 - recorded[i])).toBeLessThan(0.12),
  );
});

test("every call's errors are jiwer's, raw and normalised", () => {
  const rows = table('transcripts/reference/wer.tsv').filter(([, id]) => /^\d+$/.test(id));
  expect(rows.length).toBeGreaterThanOrEqual(39 * 4 * 2);
  for (const [split, id, system, text, words, , , , , errors] of rows) {
    const result = wer({
      reference: call(split, id, 'ref').join(' '),
      hypothesis: call(split, id, system),
      normalize: text === 'normalized' && stripMarks,
    });
    expect([id, system, result.errors, result.referenceWords]).toEqual([
      id,
      system,
      Number(errors),
      Number(words),
    ]);
  }
});

test.each([
  ['train', 4346923, 'kaldi'],
  ['test', 4387332, 'google'],
  ['test', 4387332, 'librispeech'],
])('%s %i %s is cut with the errors of a plain DP', (split, id, system) => {
  const [reference, [hypothesis]] = [call(split, id, 'ref'), call(split, id, system)];
  const { errors, segments } = resegment({ reference, hypothesis });
  expect(errors).toBe(editDistance(foldedWords(reference.join(' ')), foldedWords(hypothesis)));
  expect(
    segments.reduce(
      (sum, segment, i) => sum + editDistance(foldedWords(reference[i]), foldedWords(segment)),
      0,
    ),
  ).toBe(errors);
  expect(segments.filter(Boolean).join(' ')).toBe(hypothesis.trim());
});

test('300,000 hard words, too many to save every row of, are cut with the errors claimed', () => {
  const ids = readdirSync(dataPath('transcripts/earnings21/train')).flatMap(
    (name) => /^(\d+)\.ref/.exec(name)?.[1] ?? [],
  );
  const calls = [...ids, ...ids.slice(0, 6)].map((id) => ({
    reference: call('train', id, 'ref'),
    hypothesis: call('train', id, 'librispeech')[0],
  }));
  const reference = calls.flatMap((one) => one.reference);
  const { errors, segments } = resegment({ reference, hypothesis: calls.map((one) => one.hypothesis) });
  expect(
    segments.reduce(
      (sum, segment, i) => sum + editDistance(foldedWords(reference[i]), foldedWords(segment)),
      0,
    ),
  ).toBe(errors);
  expect(errors).toBeLessThanOrEqual(calls.reduce((sum, one) => sum + resegment(one).errors, 0));
});

const SETS = {
  transcripts: (name) => lines('transcripts/reference', name),
  translation: (name) => lines('translation/fisher-callhome', `${name}.gz`),
};
const recorded = Object.keys(SETS).flatMap((set) =>
  JSON.parse(readFileSync(dataPath(set, 'reference/sacrebleu.json'))).map((entry) => ({ set, ...entry })),
);

test.each(recorded)(
  "sacreBLEU's scores of $hypothesis against $references",
  ({ set, hypothesis, references, scores }) => {
    const input = { hypothesis: SETS[set](hypothesis), reference: references.map(SETS[set]) };
    for (const { metric, score, signature } of scores) {
      const fields = Object.fromEntries(signature.split('|').map((field) => field.split(':')));
      const own = {
        BLEU: { tokenize: fields.tok },
        TER: { normalized: fields.norm === 'yes', noPunct: fields.punct === 'no' },
      };
      const options = { lowercase: fields.case === 'lc', ...own[metric] };
      expect({ BLEU: bleu, TER: ter, chrF2: chrf }[metric]({ ...input, ...options })).toMatchObject({
        score: expect.closeTo(score, 5),
        signature,
      });
    }
  },
);

test("each sentence's TER edits and BLEU are sacreBLEU's", () => {
  const [hypotheses, references] = [0, 1].map((r) => SETS.translation(`fisher_dev2.en.${r}`));
  const wrong = table('translation/reference/sacrebleu-sentences.tsv').filter(([line, edits, , score]) => {
    const pair = { hypothesis: hypotheses[line - 1], reference: references[line - 1] };
    return (
      ter(pair).edits !== Number(edits) ||
      !(Math.abs(bleu({ ...pair, effectiveOrder: true }).score - score) < 1e-4)
    );
  });
  expect(wrong).toEqual([]);
});

test("the 20 best paths of 300 lattices are OpenFst's", () => {
  const lattices = [
    ...readTranscript(readFileSync(dataPath('translation/fisher-callhome/fisher_dev.plf.gz'))),
  ].slice(0, 300);
  const entries = String(readFileSync(dataPath('translation/reference/fisher_dev.first300.20best.txt')))
    .trim()
    .split('\n')
    .map((line) => line.split('|||').map((field) => field.trim()));
  for (const [i, { lattice }] of lattices.entries()) {
    const theirs = entries.filter(([id]) => Number(id) === i);
    const ours = lattice.arcs.length > 0 ? nBest(lattice, 20) : [];
    expect(ours.map(({ score }) => score)).toEqual(
      theirs.map(([, , score]) => expect.closeTo(Number(score), 2.5)),
    );
    // Paths that tie for the last place may differ.
    expect(
      ours.filter(
        ({ text, score }) => !theirs.some(([, words]) => words === text) && score - ours.at(-1).score > 1e-3,
      ),
    ).toEqual([]);
  }
  expect(entries).toHaveLength(1579);
});

test("PocketSphinx's 1-best has jiwer's errors, and its lattices hold that path's words", () => {
  const [reference, hypothesis] = ['reference.txt', '1best.txt'].map((name) =>
    lines('transcripts/pocketsphinx', name),
  );
  expect(wer({ reference, hypothesis })).toMatchObject({ errors: 20, referenceWords: 71 });
  const decoded = readdirSync(dataPath('transcripts/pocketsphinx'))
    .filter((name) => name.endsWith('.slf'))
    .flatMap((name) => lines('transcripts/pocketsphinx', name));
  expect(wer({ reference: hypothesis, hypothesis: decoded }).wer).toBeLessThan(0.3);
});

test('a CTM is cut as its text is, with times in order', () => {
  const reference = call('test', 4387332, 'ref');
  const { segments, times } = resegment({
    reference,
    hypothesis: loadTranscript(dataPath('transcripts/formats/ctm/4387332.kaldi.ctm')),
  });
  expect(segments).toEqual(resegment({ reference, hypothesis: call('test', 4387332, 'kaldi') }).segments);
  const starts = times.filter(Boolean).map(({ start }) => start);
  expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  expect(starts[0]).toBe(2.22);
});

test.each([
  'gossos.json',
  'gossos.srt',
  'gossos.vtt',
  'gossos.tsv',
  'dosparlants.srt',
  'dosparlants.vtt',
  'gossos.words.json',
])("Whisper's %s holds its JSON's words", (name) => {
  const pieces = loadTranscript(dataPath('transcripts/formats/whisper', name), { byWord: true });
  const { text } = JSON.parse(
    readFileSync(dataPath('transcripts/formats/whisper', name.replace(/\w+$/, 'json'))),
  );
  expect(wer({ reference: text, hypothesis: pieces.map((piece) => piece.text).join(' ') }).errors).toBe(0);
  expect(pieces.every(({ start, end }) => end >= start)).toBe(true);
});
