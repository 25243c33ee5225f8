import { KnnClassifier } from 'earshot';
import { afterAll, expect, test } from 'vitest';
import { launch, openLibraryPage, sendMatrix } from '../../bench/browser.js';
import { ISOLATED } from '../../bench/serve.js';
import { softmaxRows, speech } from '../../bench/synthetic.js';
import { blocksOf } from '../support/files.js';
import { hostilePlots } from '../support/plots.js';

const browser = await launch();
afterAll(() => browser.close());

const CSP = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";

test.each([false, true])(
  'Web Workers give the answers of Node under the documented CSP (isolated: %s)',
  async (isolated) => {
    const headers = { ...(isolated && ISOLATED), 'Content-Security-Policy': `${CSP}; worker-src blob:` };
    const { page, close } = await openLibraryPage(browser, headers);
    const { labels, ...rows } = speech([3000, 3000], 6, 1);
    const options = { context: 2, k: 5, mode: 'tracking', spread: 2 };
    await sendMatrix(page, 'flat', softmaxRows(40_000, 40, 0.1, 1));
    const answers = await page.evaluate(
      async ([given, names, settings]) => {
        const { parallel, flat } = window;
        const slow = await parallel.buildIndex(flat);
        const controller = new AbortController();
        const { signal } = controller;
        const aborted = await parallel
          .search(slow, flat, { signal, onProgress: () => controller.abort() })
          .catch(({ name }) => name);
        const classifier = await parallel.fitClassifier(given, names, settings);
        const predictions = await parallel.predict(classifier, given, { threads: 2 });
        // More indexes than Chromium allows live memories.
        for (let i = 0; i < 400; i++) {
          const index = await parallel.buildIndex([[1, 0]]);
          await parallel.search(index, [1, 0]);
          index.free();
        }
        return { isolated: crossOriginIsolated, aborted, predictions };
      },
      [{ ...rows, data: [...rows.data] }, labels, options],
    );
    await close();
    expect(answers).toEqual({
      isolated,
      aborted: 'AbortError',
      predictions: KnnClassifier.fit(rows, labels, options).predict(rows),
    });
  },
);

test('without shared memory, an abort spares a worker that another call needs', async () => {
  const { page, close } = await openLibraryPage(browser, {});
  await sendMatrix(page, 'flat', softmaxRows(10_000, 40, 0.1, 1));
  const outcomes = await page.evaluate(async () => {
    const { parallel, flat } = window;
    const index = await parallel.buildIndex(flat);
    const controller = new AbortController();
    const calls = [
      parallel.search(index, flat, { signal: controller.signal, onProgress: () => controller.abort() }),
      parallel.search(index, flat.data.subarray(40, 80), { k: 1 }),
    ];
    return (await Promise.allSettled(calls)).map(({ value, reason }) => reason?.name ?? value.ids[0]);
  });
  await close();
  expect(outcomes).toEqual(['AbortError', 1]);
});

test('a CSP that forbids workers rejects the call, and says so', async () => {
  const { page, close } = await openLibraryPage(browser, { 'Content-Security-Policy': CSP });
  expect(
    await page.evaluate(() => window.parallel.buildIndex([[1, 0]]).catch(({ message }) => message)),
  ).toMatch(/worker-src blob:/);
  await close();
});

test("the docs' example fetches a model once, and keeps it in IndexedDB", async () => {
  const { page, close } = await openLibraryPage(browser, ISOLATED);
  let fetches = 0;
  const body = Buffer.from(KnnClassifier.fit([[1, 0]], ['a']).toBytes());
  await page.route('**/phones.earshot', (route) => route.fulfill({ body }).then(() => fetches++));
  const [code] = blocksOf('docs/browsers.md', 'ts');
  const run = () =>
    page.evaluate(`(async ({ KnnClassifier }) => { ${code}; return classifier.predict([1, 0]); })(earshot)`);
  expect([await run(), await run(), fetches]).toEqual([['a'], ['a'], 1]);
  await close();
});

test('a page that adds and removes rows for long does not run out of memories, and its workers keep up', async () => {
  const { page, close } = await openLibraryPage(browser, {});
  const found = await page.evaluate(async () => {
    const index = window.earshot.PosteriorIndex.build([[1, 0]]);
    const ids = [];
    for (let id = 1; id <= 3000; id++) {
      index.add([id, 100]);
      if (id % 3 === 0) index.remove([id - 2]);
      if (id % 1000 === 0)
        ids.push(...(await window.parallel.search(index, [1, 100], { k: 1, among: [1, id] })).ids);
    }
    return ids;
  });
  await close();
  expect(found).toEqual([1000, 2000, 3000]);
});

test('plots with markup in their labels are well-formed XML', async () => {
  const page = await browser.newPage();
  const faults = (svgs) =>
    svgs.map(
      (svg) =>
        new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror, script')
          ?.textContent ?? '',
    );
  expect(await page.evaluate(faults, hostilePlots())).toEqual(['', '', '', '']);
});
