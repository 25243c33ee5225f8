import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch } from '../../bench/browser.js';
import { serve } from '../../bench/serve.js';
import { buildPlayground } from '../../examples/playground/build.js';
import { scratch } from '../support/files.js';

const { path } = scratch();
const browser = await launch();
let site;
beforeAll(async () => {
  await buildPlayground(path('site'));
  site = await serve(path('site'));
});
afterAll(() => browser.close().then(site.close));

async function open(viewport?) {
  const page = await browser.newPage({ viewport });
  const [requests, faults] = [[], []];
  page.on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
  page.on('pageerror', (error) => faults.push(error));
  await page.goto(site.url);
  await page.waitForSelector('#neighbours tr');
  return { page, requests, faults };
}

async function drop(page, selector, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([file, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], file));
      return transfer;
    },
    [name, content],
  );
  await page.dispatchEvent(selector, 'drop', { dataTransfer });
}

const expectText = (page, selector) => expect.poll(() => page.textContent(selector), { timeout: 30_000 });

test('it opens with the example running, fits a phone, and asks only its own site for files', async () => {
  const { page, requests, faults } = await open({ width: 360, height: 700 });
  await expectText(page, '#posterior-figures').toMatch(/Frames right[67]\d\.\d%/);
  await expectText(page, '#transcript-figures').toMatch(/Word error rate\d+\.\d%BLEU/);
  await expect
    .poll(() => page.inputValue('#restored'))
    .toContain('Revenue grew 12% over last year. We opened four stores in Canada.');
  await page.click('#run');
  await expectText(page, '#timings').toMatch(/exact[\d,]+\d+×100.0%.*plain JavaScript/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(requests.filter((line) => !line.replace('blob:', '').startsWith(`GET ${site.url}`))).toEqual([]);
  expect(faults).toEqual([]);
});

test('a frame is chosen by keyboard or by click', async () => {
  const { page } = await open();
  for (let i = 0; i < 30 && (await page.evaluate(() => document.activeElement.id)) !== 'gram'; i++)
    await page.keyboard.press('Tab');
  const before = await page.textContent('#neighbours');
  for (const key of ['Home', 'ArrowRight', 'PageUp']) await page.keyboard.press(key);
  await expectText(page, '#frame-title').toMatch(/^Frame 51: predicted \w+, truly \w+$/);
  expect(await page.textContent('#neighbours')).not.toBe(before);
  await page.click('#gram', { position: { x: 152, y: 60 } });
  await expectText(page, '#frame-title').toMatch(/^Frame 30:/);
});

test("dropped files are used, their markup stays text, and a damaged one gets the library's message", async () => {
  const { page, faults } = await open();
  await drop(page, '#model', 'notes.txt', 'not a model');
  await expectText(page, '#post-error').toMatch(/^notes.txt: this is not an earshot model/);
  await drop(page, '#queries', 'bad.csv', '0.1,0.9\n0.2,oops\n0.3,0.7\n');
  await expectText(page, '#posterior-error').toMatch(/^bad.csv: line 2 /);
  await drop(page, '#exemplars', 'rows.csv', '0.9,0.1\n0.2,0.8\n');
  await expectText(page, '#posterior-figures').toContain('Add labels');
  await drop(page, '#labels', 'labels.txt', '<img/src=x>\nb\nc\n');
  await expectText(page, '#posterior-error').toMatch(/3 labels for 2 rows/);
  await drop(page, '#labels', 'labels.txt', '<img/src=x>\nb\n');
  await expectText(page, '#neighbours').toContain('<img/src=x>');

  await page.fill('#reference', 'One <img/src=x> two.\nThree four.');
  await drop(
    page,
    '#hypothesis',
    'heard.ctm',
    ['one', 'two', 'three', '<b>'].map((word, i) => `r 1 ${i}.0 0.5 ${word}\n`).join(''),
  );
  await expect
    .poll(() => page.locator('#diff :is(del, ins)').allTextContents())
    .toEqual(['<imgsrc=x>', 'four', '<b>']);
  expect(await page.locator('img, #diff b').count()).toBe(0);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  expect(readFileSync(await download.path(), 'utf8')).toBe('one two\nthree <b>\n');
  expect(faults).toEqual([]);
});
