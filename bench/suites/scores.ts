// Scores of 50,000 sentence pairs, against jiwer and sacreBLEU.

import { bleu, chrf, ter, wer } from 'earshot';
import { loadCalls, sentencePairs } from '../data.js';
import { type Table, race, timed } from '../measure.js';
import { Python, type Reply } from '../peers/python.js';

const PAIRS = 50_000;

export async function scores(): Promise<Table[]> {
  const [reference, hypothesis]: string[][] = [[], []];
  for (const system of ['kaldi', 'espnet', 'google']) {
    const pairs = sentencePairs(loadCalls(system));
    for (let i = 0; i < PAIRS / 3 && reference.length < PAIRS; i++) {
      const [text, heard] = pairs.next().value;
      reference.push(text);
      hypothesis.push(heard);
    }
  }
  const input = { reference, hypothesis };
  const metrics = {
    wer: () => wer(input).wer,
    'wer, english': () => wer({ ...input, normalize: 'english' }).wer,
    bleu: () => bleu(input).score,
    ter: () => ter(input).score,
    chrf: () => chrf(input).score,
  };
  const python = new Python();
  const path = python.file('pairs.json', JSON.stringify([reference, hypothesis]));
  const rows: Table['rows'] = [];
  for (const [metric, score] of Object.entries(metrics)) {
    let reply: Reply | undefined;
    const peer = async (): Promise<number> =>
      (reply = await python.call('text.score', { path, metric }))?.seconds ?? NaN;
    const [ours, theirs] = await race([timed(score), peer], 3);
    rows.push({
      metric,
      score: score(),
      'earshot, s': ours.seconds,
      peer: reply?.version ?? 'not installed',
      'its score': reply?.result,
      'its time, s': theirs.seconds || undefined,
      ratio: theirs.seconds / ours.seconds || undefined,
    });
  }
  python.close();
  return [{ title: `Scores of ${PAIRS} sentence pairs`, rows }];
}
