// Two threads against one.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CorpusBuilder, KnnClassifier } from 'earshot';
import { writeNpy } from 'earshot/formats';
import { saveModel } from 'earshot/node';
import * as parallel from 'earshot/parallel';
import { runCommand } from '../command.js';
import { loadCalls, loadPosteriors, sentencePairs, takeWords } from '../data.js';
import { type Table, race, timed } from '../measure.js';
import { jittered } from '../synthetic.js';

type Row = Table['rows'][number];

async function compareCalls(job: string, alone: () => unknown, onTwo: () => Promise<unknown>): Promise<Row> {
  await onTwo();
  const awaited = async (): Promise<number> => {
    const start = performance.now();
    await onTwo();
    return (performance.now() - start) / 1000;
  };
  const [one, two] = await race([timed(alone), awaited], 5);
  return {
    job,
    'one thread, s': one.seconds,
    'two, s': two.seconds,
    ratio: one.seconds / two.seconds,
    error: two.error,
  };
}

async function compareCommands(job: string, args: string[]): Promise<Row> {
  const peaks = [0, 0];
  const contenders = [1, 2].map((count, i) => () => {
    const { seconds, megabytes } = runCommand(...args, '--threads', String(count));
    peaks[i] = Math.max(peaks[i], megabytes);
    return seconds;
  });
  const [one, two] = await race(contenders, 3);
  return {
    job,
    'one thread, s': one.seconds,
    'two, s': two.seconds,
    ratio: one.seconds / two.seconds,
    error: two.error,
    'peak on one, MB': peaks[0],
    'on two, MB': peaks[1],
  };
}

export async function threads(): Promise<Table[]> {
  const { exemplars, queries } = loadPosteriors();
  const classifier = KnnClassifier.fit(exemplars.rows, exemplars.labels);
  const count = 6 * queries.labels.length;
  const many = jittered(queries.rows, count, 1);
  const pairs = sentencePairs(loadCalls('kaldi'));
  const talks = Array.from({ length: 4000 }, (_, i) => {
    const { reference, hypothesis } = takeWords(pairs, 2400);
    return { id: String(i), transcript: reference, recognition: hypothesis };
  });
  const two = { threads: 2 };
  const rows: Row[] = [];
  for (const asked of [queries.rows, many]) {
    const job = `search, ${asked.data.length / asked.dim} queries`;
    rows.push(
      await compareCalls(
        job,
        () => classifier.index.search(asked),
        () => parallel.search(classifier.index, asked, two),
      ),
    );
  }
  const alone = (): void => {
    const builder = new CorpusBuilder();
    for (const talk of talks) builder.add(talk);
  };
  rows.push(
    await compareCalls(`buildCorpus, ${talks.length} talks`, alone, () =>
      parallel.buildCorpus(talks, { ...two, onPairs() {} }),
    ),
  );
  await parallel.stopThreads();

  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  const [model, asked, out] = ['model', 'queries.npy', 'out'].map((name) => join(folder, name));
  await saveModel(model, classifier);
  writeFileSync(asked, Buffer.concat([...writeNpy(many.data, [count, many.dim])]));
  rows.push(
    await compareCommands(`earshot classify, ${count} queries`, [
      'classify',
      model,
      asked,
      '-o',
      `${out}.npy`,
    ]),
  );
  for (const [first, last] of [
    [0, 1028],
    [1028, talks.length],
  ]) {
    for (const { id, transcript, recognition } of talks.slice(first, last)) {
      writeFileSync(join(folder, `${id}.ref`), `${transcript.join('\n')}\n`);
      writeFileSync(join(folder, `${id}.asr`), `${recognition}\n`);
    }
    const sources = ['--asr', join(folder, '{talk}.asr'), '--transcript', join(folder, '{talk}.ref')];
    rows.push(await compareCommands(`earshot corpus, ${last} talks`, ['corpus', ...sources, '-o', out]));
  }
  rmSync(folder, { recursive: true });
  return [{ title: 'Two threads against one', rows }];
}
