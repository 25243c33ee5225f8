import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { serve } from './serve.js';

/** CHROMIUM names the browser, if it is not `chromium` on the PATH. */
export function findChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  return process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
}

export function launch(args = []) {
  return chromium.launch({ executablePath: findChromium(), args });
}

/** A plain page that has imported the built library as `window.earshot` and `window.parallel`. */
export async function openLibraryPage(browser, headers = {}) {
  const site = await serve(fileURLToPath(new URL('../dist', import.meta.url)), headers);
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.evaluate(
    "(async () => { window.earshot = await import('/index.js'); window.parallel = await import('/parallel.js'); })()",
  );
  return { page, close: () => page.close().then(site.close) };
}

/** Sets `window[name]` to a matrix, in pieces that a message can hold. */
export async function sendMatrix(page, name, { data, dim }) {
  await page.evaluate(`window.${name} = { data: new Float32Array(${data.length}), dim: ${dim} }; undefined`);
  for (let at = 0; at < data.length; at += 2 ** 21) {
    const piece = Buffer.from(data.slice(at, at + 2 ** 21).buffer).toString('base64');
    await page.evaluate(
      `${name}.data.set(new Float32Array(Uint8Array.fromBase64('${piece}').buffer), ${at})`,
    );
  }
}
