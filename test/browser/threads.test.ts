import { KnnClassifier } from 'earshot';
import { afterAll, expect, test } from 'vitest';
import { launch, openLibraryPage, sendMatrix } from '../../bench/browser.js';
import { ISOLATED } from '../../bench/serve.js';
import { softmaxRows, speech } from '../../bench/synthetic.js';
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

test('a CSP that forbids workers rejects the call, and says so', async () => {
  const { page, close } = await openLibraryPage(browser, { 'Content-Security-Policy': CSP });
  expect(
    await page.evaluate(() => window.parallel.buildIndex([[1, 0]]).catch(({ message }) => message)),
  ).toMatch(/worker-src blob:/);
  await close();
});

test('a model goes to IndexedDB and comes back', async () => {
  const { page, close } = await openLibraryPage(browser, ISOLATED);
  const label = await page.evaluate(async () => {
    const { KnnClassifier: Classifier } = window.earshot;
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const opening = indexedDB.open('models');
    opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore('models'));
    const store = (await done(opening)).transaction('models', 'readwrite').objectStore('models');
    store.put(Classifier.fit([[1, 0]], ['a']).toBytes(), 'phones');
    return Classifier.fromBytes(await done(store.get('phones'))).predict([1, 0]);
  });
  await close();
  expect(label).toEqual(['a']);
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
