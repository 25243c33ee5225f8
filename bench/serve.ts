import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = { '.js': 'text/javascript', '.html': 'text/html', '.css': 'text/css' };
export const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Serves a folder on the loopback address. Without an index.html, its front page is an empty one. */
export async function serve(folder, headers = {}, port = 0) {
  const server = createServer((request, response) => {
    const path = new URL(`http://localhost${request.url}`).pathname;
    const file = join(folder, path === '/' ? 'index.html' : path);
    const found = statSync(file, { throwIfNoEntry: false })?.isFile();
    response.writeHead(found || path === '/' ? 200 : 404, {
      ...headers,
      'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream',
    });
    response.end(found ? readFileSync(file) : '<!doctype html><title>earshot</title>');
  });
  await new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
