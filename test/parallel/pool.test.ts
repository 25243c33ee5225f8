// How calls share the pool. The tests look at the order in which things happen, never at the clock.

import { EarshotError, PosteriorIndex, tune } from 'earshot';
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
  const onProgress = () => {
    batches++;
    short ??= parallel.search(index, few, { threads: 1 }).then((found) => ({ found, after: batches }));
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
