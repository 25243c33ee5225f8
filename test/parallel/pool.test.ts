// How calls share the pool. The tests look at the order in which things happen, never at the clock.

import { EarshotError, KnnClassifier, PosteriorIndex, Posteriorgram, tune } from 'earshot';
import * as parallel from 'earshot/parallel';
import { afterAll, expect, test, vi } from 'vitest';
import { softmaxRows, speech } from '../../bench/synthetic.js';
import { serve } from '../../src/parallel/serve.js';
import { expectSameNeighbours } from '../support/neighbours.js';

afterAll(parallel.stopThreads);

const exemplars = speech(Array(12).fill(250), 8, 1);
const few = softmaxRows(20, 8, 1, 3);
const index = PosteriorIndex.build(exemplars);
const tuning = { contexts: [0, 1, 2, 3], ks: [3], threads: 1 };

test('a short call waits for one batch of a tune on the same worker, not for all', async () => {
  await parallel.stopThreads();
  let batches = 0;
  let short;
  const checked = Posteriorgram.from(few);
  const onProgress = () => {
    batches++;
    short ??= parallel.search(index, checked, { threads: 1 }).then((found) => ({ found, after: batches }));
  };
  await parallel.tune(exemplars, exemplars.labels, { ...tuning, onProgress });
  const { found, after } = await short;
  expect(batches).toBeGreaterThan(8);
  expect(after).toBeLessThanOrEqual(2);
  expectSameNeighbours(found, index.search(few));
});

test('two long calls on one worker alternate', async () => {
  await parallel.stopThreads();
  let order = '';
  const start = (name) =>
    parallel.tune(exemplars, exemplars.labels, { ...tuning, onProgress: () => (order += name) });
  await Promise.all([start('a'), start('b')]);
  expect(order).toMatch(/^(ab){8,}$|^(ba){8,}$/);
});

test('aborting a call leaves another on the same workers as it was', async () => {
  const controller = new AbortController();
  const [aborted, other] = await Promise.allSettled(
    [{ signal: controller.signal, onProgress: () => controller.abort() }, {}].map((own) =>
      parallel.tune(exemplars, exemplars.labels, { ...tuning, ...own, threads: 2 }),
    ),
  );
  expect(aborted.reason.name).toBe('AbortError');
  expect(other.value.candidates).toEqual(
    tune(exemplars, exemplars.labels, { ...tuning, threads: undefined }).candidates,
  );
});

test('stopThreads lets a running call finish, and spares the workers of a later one', async () => {
  const first = parallel.search(index, few);
  const stopped = parallel.stopThreads();
  const later = parallel.tune(exemplars, exemplars.labels, tuning);
  expect(await Promise.race([first.then(() => 'call'), stopped])).toBe('call');
  await stopped;
  expectSameNeighbours(await first, index.search(few));
  expect((await later).chosen.k).toBe(3);
});

test("an error from a worker has the plain call's class, code and message", async () => {
  const talks = [{ id: 't', transcript: ['a'], recognition: 'a' }];
  const error = await parallel.buildCorpus(talks, { unit: 'syllable' }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(EarshotError);
  expect(error).toMatchObject({ code: 'INVALID_OPTION', message: expect.stringContaining('syllable') });
});

test('a worker awaits a task before it starts the next, and frees what a job leaves', async () => {
  const events = [];
  let request;
  vi.stubGlobal('addEventListener', (_, listener) => (request = (data) => listener({ data })));
  vi.stubGlobal('postMessage', ({ value, code }) => events.push(value ?? code));
  const tasks = {
    feature: 'test',
    async slow({ state }) {
      await new Promise((resolve) => setTimeout(resolve));
      state.session = { free: () => events.push('freed') };
      return 'slow';
    },
    quick: ({ state }) => Object.keys(state),
    failing: () => Promise.reject(new EarshotError('no', { code: 'UNSUPPORTED' })),
  };
  serve({ test: async () => tasks });
  for (const [job, task] of [
    [1, 'slow'],
    [1, 'quick'],
    [2, 'quick'],
    [2, 'failing'],
  ])
    request({ job, call: { feature: 'test', task, args: [] } });
  await request({ job: 1 });
  vi.unstubAllGlobals();
  expect(events).toEqual(['slow', ['session'], [], 'UNSUPPORTED', 'freed']);
});

const batch = { data: exemplars.data, dims: [12, 250, 8] };
const lengths = Array(12).fill(200);
const labels = exemplars.labels.filter((_, row) => row % 250 < 200);

test('each call takes the rows that its plain form takes, and gives the same', async () => {
  const own = KnnClassifier.fit(batch, labels, { lengths });
  const fitted = await parallel.fitClassifier(batch, labels, { lengths });
  expect(Buffer.compare(fitted.toBytes(), own.toBytes())).toBe(0);
  const row = few.data.subarray(0, 8);
  for (const rows of [row, [...row], [row, row], few, Posteriorgram.from(few), { ...batch, lengths }, []]) {
    expectSameNeighbours(await parallel.search(own.index, rows), own.index.search(rows));
    expect(await parallel.predictProba(own, rows)).toEqual(own.predictProba(rows));
  }
  const options = { lengths, labels, shares: true, among: new Set([1, 300, 900]), spread: 2 };
  expect(await parallel.classify(own, batch, options)).toEqual(own.classify(batch, options));
});

const classifier = KnnClassifier.fit(exemplars, exemplars.labels, { k: 3 });

test.each([
  ['buildIndex', [few], 'k'],
  ['fitClassifier', [exemplars, exemplars.labels], 'among'],
  ['search', [index, few], 'spread'],
  ['classify', [classifier, few], 'thread'],
  ['predict', [classifier, few], 'shares'],
  ['predictProba', [classifier, few], 'labels'],
  ['evaluate', [classifier, exemplars, exemplars.labels], 'shares'],
  ['tune', [exemplars, exemplars.labels], 'k'],
  ['buildCorpus', [[]], 'jsonl'],
])('%s rejects an option that is not its own', (name, args, option) =>
  expect({ ...parallel }[name](...args, { [option]: 1 })).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining(`no option "${option}"`),
  }),
);

test('a call that is aborted while its rows are checked starts no worker', async () => {
  await parallel.stopThreads();
  let workers = 0;
  const started = () => workers++;
  process.on('worker', started);
  const controller = new AbortController();
  const call = parallel.search(index, exemplars, { signal: controller.signal });
  controller.abort();
  await expect(call).rejects.toMatchObject({ name: 'AbortError' });
  await parallel.stopThreads();
  await new Promise(setImmediate);
  process.off('worker', started);
  expect(workers).toBe(0);
});
