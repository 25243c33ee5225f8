import { punctuate } from 'earshot/punctuation';
import { afterAll, expect, test } from 'vitest';
import { launch, openLibraryPage } from '../../bench/browser.js';

const browser = await launch();
afterAll(() => browser.close());

test('a page punctuates as Node does', async () => {
  const { page, close } = await openLibraryPage(browser);
  const speech = 'good morning everyone revenue was sixty five million dollars are there any questions';
  const text = await page.evaluate(
    `import('/punctuation.js').then(({ punctuate }) => punctuate('${speech}'))`,
  );
  await close();
  expect(text).toContain('$65 million');
  expect(text).toBe(punctuate(speech));
});
