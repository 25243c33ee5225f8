import { KnnClassifier } from 'earshot';
import { afterAll, expect, test } from 'vitest';
import { softmaxRows } from '../../bench/synthetic.js';
import { ISOLATED, launch, serve } from '../support/browser.js';
import { ROOT } from '../support/files.js';

const browser = await launch();
afterAll(() => browser.close());

test.each([false, true])(
  'a plain page gives the answers of Node (cross-origin isolated: %s)',
  async (isolated) => {
    const site = await serve(ROOT, isolated ? ISOLATED : {});
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.addScriptTag({
      type: 'module',
      content: "import * as earshot from '/dist/index.js'; window.earshot = earshot;",
    });
    await page.waitForFunction('window.earshot');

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
    site.close();
    const predictions = classifier.predict(rows);
    expect(answers).toEqual({
      isolated,
      built: predictions,
      loaded: predictions,
      bytes: [...classifier.toBytes()],
    });
  },
);
