// Time against the size of the input.

import { PosteriorIndex, resegment, wer } from 'earshot';
import { loadCalls, loadPosteriors, sentencePairs, takeWords } from '../data.js';
import { type Table, race, timed } from '../measure.js';
import { everyNth, head, jittered } from '../synthetic.js';

async function rowsFor(size: object, jobs: Record<string, () => unknown>): Promise<Table['rows']> {
  for (const job of Object.values(jobs)) job();
  const timings = await race(Object.values(jobs).map(timed), 5);
  return Object.keys(jobs).map((job, i) => ({
    job,
    ...size,
    ms: 1000 * timings[i].seconds,
    error: timings[i].error,
  }));
}

export async function scaling(): Promise<Table[]> {
  const { exemplars, queries } = loadPosteriors();
  const asked = everyNth(queries.rows, Math.ceil(queries.labels.length / 5000));
  const all = jittered(exemplars.rows, 1e6, 1);
  const [posteriors, texts]: Table['rows'][] = [[], []];
  for (const rows of [1e3, 1e4, 1e5, 1e6]) {
    const index = PosteriorIndex.build(head(all, rows));
    const jobs = {
      build: () => PosteriorIndex.build(head(all, rows)).free(),
      [`exact search, ${asked.data.length / asked.dim} queries`]: () => index.search(asked),
      'exhaustive search, 100 queries': () => index.search(head(asked, 100), { mode: 'exhaustive' }),
    };
    posteriors.push(...(await rowsFor({ rows }, jobs)));
    index.free();
  }
  const calls = loadCalls('kaldi');
  for (const words of [1e3, 1e4, 1e5, 3e5]) {
    const call = takeWords(sentencePairs(calls), words);
    const pairs = { reference: call.reference, hypothesis: resegment(call).segments };
    texts.push(
      ...(await rowsFor(
        { words },
        { resegment: () => resegment(call), 'WER of sentence pairs': () => wer(pairs) },
      )),
    );
  }
  return [
    { title: 'Posteriors: time against size', rows: posteriors },
    { title: 'Transcripts: time against size', rows: texts },
  ];
}
