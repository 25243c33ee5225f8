// The default model on real speech. It is fetched by name on the first run. PyTorch's figures are from Transformers 5.27.

import { readFileSync, readdirSync } from 'node:fs';
import { wer } from 'earshot';
import { loadAcousticModel, loadPosteriors, posteriors, streamAudio } from 'earshot/node';
import { expect, test } from 'vitest';
import { collect, greedyText, largestDifference } from '../support/audio.js';
import { dataPath, scratch } from '../support/files.js';

const { path } = scratch();
const model = await loadAcousticModel();
const CLIP = dataPath('speech/librispeech/dev-clean/4446-2273-0001.flac');
const hear = (file) => model.posteriors(streamAudio(file, model.sampleRate));

function utterancesOf(set, prefix = '') {
  const lines = readFileSync(dataPath('speech/librispeech', set, 'text'), 'utf8').match(/.+/g);
  return lines
    .filter((line) => line.startsWith(prefix))
    .map((line) => /^(\S+) (.*)/.exec(line))
    .map(([, id, text]) => ({ file: dataPath('speech/librispeech', set, `${id}.flac`), text }));
}

test("a short file has PyTorch's posteriors", async () => {
  const { data, dim, frames } = await hear(CLIP);
  const meanOf = (column) =>
    data.reduce((sum, value, at) => sum + (at % dim === column ? value : 0), 0) / frames;
  expect(frames).toBe(232);
  const expected = [-4.801, -12.691, -14.581, -17.799, -21.112];
  expect(largestDifference([0, 4, 5, 18, 31].map(meanOf), expected)).toBeLessThan(0.001);
});

test.each(readdirSync(dataPath('speech/formats')))(
  '%s has the length and the words of its source',
  async (name) => {
    const rows = await hear(dataPath('speech/formats', name));
    // AAC ends on a whole block.
    expect(rows.frames).toBe(name.endsWith('m4a') ? 233 : 232);
    const [{ text }] = utterancesOf('dev-clean', '4446-2273-0001');
    // The model spells its two names in more than one way.
    expect(wer({ reference: text, hypothesis: greedyText(rows) }).wer).toBeLessThanOrEqual(2 / 17);
  },
);

test('silence has no words', async () => {
  expect(greedyText(await model.posteriors(new Float32Array(32000)))).toBe('');
});

test("the greedy WER on test-other is within 0.1 of PyTorch's", async () => {
  const utterances = utterancesOf('test-other');
  await posteriors(
    utterances.map(({ file }) => file),
    { output: path('other.npz') },
  );
  const rows = loadPosteriors(path('other.npz'));
  const hypothesis = rows.utterances.map(({ start, end }) =>
    greedyText({ ...rows, data: rows.data.subarray(start * rows.dim, end * rows.dim) }),
  );
  const score = wer({ reference: utterances.map(({ text }) => text), hypothesis });
  expect(Math.abs(score.wer - 124 / 746)).toBeLessThan(0.001);
});

test('a whole chapter does not drift, and its WER is at most 0.3 above that of its utterances one by one', async () => {
  const utterances = utterancesOf('test-clean', '237-134493');
  async function* joined() {
    for (const { file } of utterances) yield* streamAudio(file, model.sampleRate);
  }
  const samples = await collect(joined());
  const rows = await model.posteriors(samples);
  expect(rows.frames).toBe(Math.floor((samples.length - 400) / 320) + 1);
  const score = wer({
    reference: utterances.map(({ text }) => text).join(' '),
    hypothesis: greedyText(rows),
  });
  // One by one, PyTorch makes 16 errors.
  expect(score.wer).toBeLessThan(16 / 319 + 0.003);
});
