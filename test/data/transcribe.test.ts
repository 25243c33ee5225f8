import { readFileSync } from 'node:fs';
import { wer } from 'earshot';
import { expect, test } from 'vitest';
import { dataPath, scratch } from '../support/files.js';

const { earshot, read } = scratch();

test('from audio to punctuated subtitles, and back to the times of its words', () => {
  const [audio, text] = [dataPath('speech/formats/44k.mp3'), dataPath('speech/librispeech')];
  const said = ['dev-clean', 'test-clean']
    .map((set) => /^4446-2273-0001 (.*)/m.exec(readFileSync(`${text}/${set}/text`, 'utf8'))?.[1])
    .find(Boolean);
  earshot(['transcribe', audio, '-o', 'talk.srt']);
  const cues = read('talk.srt').replace(/^\d+\n.*-->.*\n/gm, '');
  expect(cues).toMatch(/^[A-Z][a-z]*\b[^]*\.\s*$/);
  // The model misspells the two names.
  expect(wer({ reference: said, hypothesis: cues, normalize: true }).errors).toBeLessThanOrEqual(2);

  const starts = (ctm) =>
    ctm
      .trim()
      .split('\n')
      .map((line) => Number(line.split(' ')[2]));
  const [heard, aligned] = [
    earshot(['transcribe', audio, '--to', 'ctm']),
    earshot(['align', audio, 'talk.srt']),
  ].map(starts);
  expect(aligned).toHaveLength(heard.length);
  aligned.forEach((start, i) => expect(Math.abs(start - heard[i])).toBeLessThan(0.05));
});
