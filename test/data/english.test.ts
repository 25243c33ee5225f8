import { readFileSync } from 'node:fs';
import { wer } from 'earshot';
import { expect, test } from 'vitest';
import { dataPath } from '../support/files.js';

const text = (path) => readFileSync(dataPath('transcripts', path), 'utf8').trim();

// Whisper's normaliser counts stray full stops and possessives as words, so its rates are a little higher.
test("each system's rate is at most 0.55 points below that under Whisper's normaliser", () => {
  const sums = {};
  for (const row of text('reference/wer-english.tsv').split('\n')) {
    const [split, id, system, errors, words] = row.split('\t');
    if (split === 'train' || !/^\d+$/.test(id)) continue;
    const call = (name) => [text(`earnings21/${split}/${id}.${name}.txt`).replaceAll('\n', ' ')];
    const ours = wer({ reference: call('ref'), hypothesis: call(system), normalize: 'english' });
    const sum = (sums[`${split} ${system}`] ??= [0, 0, 0, 0]);
    [ours.errors, ours.referenceWords, +errors, +words].forEach((count, i) => (sum[i] += count));
  }
  expect(Object.keys(sums)).toHaveLength(12);
  const gaps = Object.entries(sums).map(([name, [a, b, c, d]]) => ({ name, gap: 100 * (c / d - a / b) }));
  expect(gaps.filter(({ gap }) => !(gap > 0 && gap < 0.55))).toEqual([]);
});
