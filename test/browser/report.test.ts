import { compare } from 'earshot';
import { comparisonReport } from 'earshot/plots';
import { afterAll, expect, test } from 'vitest';
import { launch } from '../../bench/browser.js';

const browser = await launch();
afterAll(() => browser.close());

async function open(html, width) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  await page.setContent(html);
  return page;
}

const HOSTILE = `</title></style><script>document.title='x'</script><img/src=x>"'&amp;`;

test.each([1280, 390])('hostile and long text stays text, within a page %i px wide', async (width) => {
  const recordings = (text) => ({
    recordings: [HOSTILE, 'y'.repeat(300)].map((id) => ({ id, segments: [{ text }] })),
  });
  const comparison = compare({
    reference: recordings(`<img/src=x> <!-- ${'z'.repeat(500)} Acme.`),
    systems: { [HOSTILE]: recordings('<script> b\u202e c'), ['w'.repeat(200)]: recordings('<iframe> <!--') },
    keywords: ['<img/src=x>'],
    normalize: false,
  });
  const page = await open(comparisonReport(comparison, { title: HOSTILE }), width);
  expect(await page.locator('script, img, iframe, [src], [href]').count()).toBe(0);
  expect(await page.title()).toBe(HOSTILE);
  expect(await page.locator('h2').count()).toBe(7);
  const shown = await page.locator('body').innerText();
  for (const text of [HOSTILE, '<img/src=x> <!--', '<iframe>']) expect(shown).toContain(text);
  expect(shown).not.toContain('\u202e');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test('right-to-left passages run from the right, even if they start with a Latin name', async () => {
  const comparison = compare({
    reference: 'Acme מכרה את החנות אתמול',
    systems: { מערכת: 'Acme קנתה את החנות' },
  });
  const page = await open(comparisonReport(comparison), 1280);
  const left = async (selector) => (await page.locator(selector).first().boundingBox()).x;
  expect(await left('.passage mark')).toBeGreaterThan(await left('.passage del'));
  expect(await page.locator('.passage p:not([dir=rtl])').count()).toBe(0);
  // The arrow of a confusion still leads from what was said to what was written.
  expect(await left('.cards th bdi:text("מכרה")')).toBeLessThan(await left('.cards mark'));
});
