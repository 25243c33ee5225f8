import { KnnClassifier, bleu, resegment } from 'earshot';
import { afterAll, expect, test } from 'vitest';
import { softmaxRows } from '../../bench/synthetic.js';
import { launch, openLibraryPage } from '../../bench/browser.js';
import { ISOLATED } from '../../bench/serve.js';

const browser = await launch();
afterAll(() => browser.close());

test.each([false, true])(
  'a plain page gives the answers of Node (cross-origin isolated: %s)',
  async (isolated) => {
    const { page, close } = await openLibraryPage(browser, isolated ? ISOLATED : {});

    const rows = { data: [...softmaxRows(2000, 10, 3, 1).data], dim: 10 };
    const labels = Array.from({ length: 2000 }, (_, i) => i % 7);
    const classifier = KnnClassifier.fit(rows, labels, { k: 5 });
    const answers = await page.evaluate(
      ([given, names, model]) => {
        const built = window.earshot.KnnClassifier.fit(given, names, { k: 5 });
        const loaded = window.earshot.KnnClassifier.fromBytes(Uint8Array.from(model));
        // More indexes than Chromium allows live memories.
        for (let i = 0; i < 300; i++) window.earshot.PosteriorIndex.build([[1, 0]]).free();
        return {
          isolated: crossOriginIsolated,
          built: built.predict(given),
          loaded: loaded.predict(given),
          bytes: [...built.toBytes()],
        };
      },
      [rows, labels, [...classifier.toBytes()]],
    );
    close();
    const predictions = classifier.predict(rows);
    expect(answers).toEqual({
      isolated,
      built: predictions,
      loaded: predictions,
      bytes: [...classifier.toBytes()],
    });
  },
);

test('a page cuts and scores text as Node does', async () => {
  const { page, close } = await openLibraryPage(browser);
  const input = {
    reference: ['Вот дом.', '今天下雨了我们在家喝茶。', 'Café 😀!'],
    hypothesis: 'вот дом 今天下雪了我们在家喝茶 cafe\u0301 😀',
  };
  const answers = await page.evaluate((given) => {
    const cut = window.earshot.resegment(given);
    return [
      cut,
      window.earshot.bleu({ reference: given.reference, hypothesis: cut.segments, tokenize: 'zh' }).matches,
    ];
  }, input);
  close();
  const cut = resegment(input);
  expect(answers).toEqual([
    cut,
    bleu({ reference: input.reference, hypothesis: cut.segments, tokenize: 'zh' }).matches,
  ]);
  expect(cut.errors).toBe(1);
});

test('a policy that forbids compiling gives one clear error', async () => {
  const { page, close } = await openLibraryPage(browser, { 'Content-Security-Policy': "script-src 'self'" });
  // Code that the test driver evaluates is exempt from the policy until it returns.
  const error = await page.evaluate(`new Promise((resolve) => setTimeout(() => {
    try { resolve(earshot.PosteriorIndex.build([[1, 0]]).size); }
    catch ({ code, message }) { resolve({ code, message }); }
  }))`);
  close();
  expect(error).toEqual({ code: 'UNSUPPORTED', message: expect.stringContaining("'wasm-unsafe-eval'") });
});
