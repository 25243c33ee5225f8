import { execFileSync } from 'node:child_process';
import { CorpusBuilder, EarshotError, KnnClassifier, PosteriorIndex, tune } from 'earshot';
import * as parallel from 'earshot/parallel';
import { afterAll, expect, test } from 'vitest';
import { misheard, seeded, sentences, softmaxRows, speech } from '../../bench/synthetic.js';
import { ROOT } from '../support/files.js';
import { expectSameNeighbours } from '../support/neighbours.js';

afterAll(parallel.stopThreads);

const exemplars = speech(Array(12).fill(250), 8, 1);
const queries = speech([5000, 0, 3, 2100, 900, 4300], 8, 2);
const context = [-7, -2, 3];
const [flat, flatQueries] = [softmaxRows(60_000, 40, 0.1, 1), softmaxRows(60_000, 40, 0.1, 2)];

test.each([{}, { context, metric: 'hellinger' }, { partRows: 1000 }, { context, partRows: 1000 }])(
  'a model built in a worker with %j is the same to the byte',
  async (options) => {
    const built = await parallel.fitClassifier(exemplars, exemplars.labels, options);
    const own = KnnClassifier.fit(exemplars, exemplars.labels, options);
    expect(Buffer.compare(built.toBytes(), own.toBytes())).toBe(0);
    expectSameNeighbours(built.index.search(exemplars), own.index.search(exemplars));
  },
);

test.each([
  [{ minBucketSize: 20, partRows: 2000 }, ['exact', 'single-level', 'multi-level']],
  [{ context, k: 5, partRows: 2000 }, ['exact', 'tracking']],
])('results with %j do not depend on the number of threads', async (options, modes) => {
  const classifier = KnnClassifier.fit(exemplars, exemplars.labels, { ...options, spread: 4, mix: 0.2 });
  for (const mode of modes) {
    const [neighbours, shares] = [
      classifier.index.search(queries, { mode }),
      classifier.predictProba(queries, { mode }),
    ];
    for (const threads of [1, 3]) {
      expectSameNeighbours(await parallel.search(classifier.index, queries, { mode, threads }), neighbours);
      const { data } = await parallel.predictProba(classifier, queries, { mode, threads });
      expect(data.findIndex((share, i) => share !== shares.data[i])).toBe(-1);
    }
  }
  const { accuracy, predictions } = await parallel.evaluate(classifier, queries, queries.labels);
  expect({ accuracy, predictions }).toEqual({
    ...classifier.evaluate(queries, queries.labels),
    confusion: undefined,
    argmaxAccuracy: undefined,
  });
  expect(await parallel.predict(classifier, [])).toEqual([]);
});

test('tuning on threads gives the same table and model', async () => {
  const options = { contexts: [0, 2, context], ks: [3, 10] };
  const [{ classifier, ...report }, { classifier: own, ...expected }] = [
    await parallel.tune(exemplars, exemplars.labels, { ...options, threads: 3 }),
    tune(exemplars, exemplars.labels, options),
  ];
  expect(report).toEqual(expected);
  expect(Buffer.compare(classifier.toBytes(), own.toBytes())).toBe(0);
});

test('corpora on threads have the same pairs and report', async () => {
  const random = seeded(1);
  const talks = Array.from({ length: 40 }, (_, i) => {
    const lines = sentences(random, 150, 30, 3000);
    return {
      id: `t${i}`,
      transcript: lines.map((words) => words.join(' ')),
      recognition: i % 9 ? misheard(random, lines.flat(), 0.2).join(' ') : '',
    };
  });
  const options = { corpora: ['asr-transcript+pseudo-transcript'], maxWer: 0.4 };
  const builder = new CorpusBuilder(options);
  const expected = talks.flatMap((talk) => builder.add(talk)[options.corpora[0]]);
  const { pairs, report } = await parallel.buildCorpus(talks.values(), { ...options, threads: 3 });
  expect(JSON.stringify(pairs[options.corpora[0]]) === JSON.stringify(expected)).toBe(true);
  expect(report).toEqual(builder.report());
  await expect(parallel.buildCorpus(talks, { corpora: ['asr-translation'], threads: 3 })).rejects.toThrow(
    /talk "t0": .*no translation/,
  );
});

test('the first bad row is named as on one thread', async () => {
  const data = queries.data.slice();
  data[8 * 9000] = data[8 * 12_000] = NaN;
  const failure = parallel.search(PosteriorIndex.build(exemplars), { ...queries, data }, { threads: 3 });
  await expect(failure).rejects.toThrow(/^row 9000 \(utterance "u5", frame 997\) holds NaN/);
  await expect(failure).rejects.toBeInstanceOf(EarshotError);
  await expect(parallel.buildIndex([[1, 0]], { threads: 0 })).rejects.toThrow(/threads must be/);
});

test('progress rises to the total', async () => {
  const seen = [];
  await parallel.search(PosteriorIndex.build(exemplars), queries, {
    onProgress: (done, total) => seen.push(done / total),
  });
  expect(seen.length).toBeGreaterThan(1);
  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect(seen.at(-1)).toBe(1);
});

test('an aborted call rejects, running or waiting, and the next one is right', async () => {
  const index = PosteriorIndex.build(flat);
  const controller = new AbortController();
  const { signal } = controller;
  const calls = [
    parallel.search(index, flatQueries, { signal, onProgress: () => controller.abort() }),
    parallel.tune(exemplars, exemplars.labels, { signal }),
  ];
  expect((await Promise.allSettled(calls)).map(({ reason }) => reason.name)).toEqual([
    'AbortError',
    'AbortError',
  ]);
  const few = softmaxRows(20, 40, 1, 3);
  expectSameNeighbours(await parallel.search(index, few), index.search(few));
});

test('memory that workers still search is not given to a new index', async () => {
  const index = PosteriorIndex.build(flat);
  let successor;
  const onProgress = () => {
    index.free();
    successor ??= PosteriorIndex.build(flat);
  };
  await expect(parallel.search(index, softmaxRows(3000, 40, 0.1, 4), { onProgress })).rejects.toThrow(
    /has been freed/,
  );
  await parallel.stopThreads();
  const few = softmaxRows(20, 40, 1, 3);
  expectSameNeighbours(successor.search(few), PosteriorIndex.build(flat).search(few));
});

test('a worker that dies rejects the call, and is replaced', async () => {
  await parallel.stopThreads();
  const index = PosteriorIndex.build(flat);
  let worker;
  process.once('worker', (started) => (worker = started));
  await expect(
    parallel.search(index, flatQueries, { threads: 1, onProgress: () => worker.terminate() }),
  ).rejects.toMatchObject({ code: 'WORKER_DIED' });
  expect((await parallel.search(index, softmaxRows(1, 40, 1, 3))).counts[0]).toBe(20);
});

const runModule = (code) =>
  execFileSync(process.execPath, ['--input-type=module', '-e', code], { cwd: ROOT, encoding: 'utf8' });

test('idle workers do not keep Node alive, and busy ones do', () => {
  const printed = runModule(`import { buildIndex } from 'earshot/parallel';
    let done;
    buildIndex([[1, 0]]).then(() => (done = performance.now()));
    process.on('exit', () => console.log(performance.now() - done < 10_000));`);
  expect(printed).toBe('true\n');
});

test.each([
  'earshot.PosteriorIndex.build(rows)',
  'await parallel.buildIndex(rows); await parallel.search(index, [1, 2, 3, 4])',
])('a thousand indexes made by %s and freed hold no memory', (make) => {
  const printed = runModule(`import * as earshot from 'earshot'; import * as parallel from 'earshot/parallel';
      const rows = { data: Float32Array.from({ length: 4000 }, (_, i) => 1 + Math.sin(i)), dim: 4 };
      const memories = new Set();
      for (let i = 0; i < 1000; i++) { const index = ${make}; memories.add(index.store.parts[0].workspace.memory); index.free(); }
      console.log([...memories].reduce((sum, { buffer }) => sum + buffer.byteLength, 0));`);
  expect(Number(printed)).toBeLessThan(40e6);
});
