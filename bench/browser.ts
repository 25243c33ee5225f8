import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const TYPES = { '.js': 'text/javascript', '.html': 'text/html', '.css': 'text/css' };
export const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** CHROMIUM names the browser, if it is not `chromium` on the PATH. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((file) => existsSync(file));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
}

/** Serves a folder on the loopback address. A path that names no file gets an empty page. */
async function serve(folder, headers = {}) {
  const server = createServer((request, response) => {
    const file = join(folder, new URL(request.url, 'http://localhost').pathname);
    const found = extname(file) && existsSync(file);
    response.writeHead(200, {
      ...headers,
      'Content-Type': found ? (TYPES[extname(file)] ?? 'application/octet-stream') : 'text/html',
    });
    response.end(found ? readFileSync(file) : '<!doctype html><title>test</title>');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

/** A plain page that has imported the built library as `window.earshot`. */
export async function openLibraryPage(browser, headers = {}) {
  const site = await serve(fileURLToPath(new URL('../dist', import.meta.url)), headers);
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.addScriptTag({
    type: 'module',
    content: "import * as earshot from '/index.js'; window.earshot = earshot;",
  });
  await page.waitForFunction('window.earshot');
  return { page, close: site.close };
}
