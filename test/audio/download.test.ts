// Downloads from a stand-in for the hub on the loopback address.

import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { loadAcousticModel } from 'earshot/node';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { LABELS, tinyModel } from '../support/audio.js';
import { scratch } from '../support/files.js';

const { path } = scratch();
const COMMIT = 'c0ffee';
const FILES = tinyModel();
/** Long enough for its progress to be shown. */
const WEIGHTS = Buffer.concat([FILES['model.safetensors'], Buffer.alloc(2 ** 18)]);
let [requests, fault, home, homes] = [[], '', '', 0];

async function listen(answer) {
  const server = createServer((request, response) => {
    requests.push(`${request.url} ${request.headers.authorization ?? ''}`.trim());
    answer(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  afterAll(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const storage = await listen((_, response) => {
  response.writeHead(200, { 'content-length': WEIGHTS.length });
  if (fault === 'cut') response.write(WEIGHTS.subarray(0, 9999), () => response.destroy());
  else response.end(fault === 'changed' ? WEIGHTS.toReversed() : WEIGHTS);
});

const hub = await listen(({ url }, response) => {
  const [, name] = new RegExp(`^/owner/tiny/resolve/(?:main|${COMMIT})/(.*)`).exec(url) ?? [];
  if (fault === 'busy' || !name) return response.writeHead(name ? 503 : 401).end();
  if (fault === 'login') return response.writeHead(200, { 'content-type': 'text/html' }).end('<html>');
  response.setHeader('x-repo-commit', COMMIT);
  if (fault === 'whisper') return response.end('{"architectures":["WhisperModel"]}');
  if (name !== 'model.safetensors') return response.writeHead(FILES[name] ? 200 : 404).end(FILES[name]);
  const etag = `"${createHash('sha256').update(WEIGHTS).digest('hex')}"`;
  response.writeHead(302, { location: `${storage}/blob`, 'x-linked-etag': etag }).end();
});

beforeEach(() => {
  [requests, fault, home] = [[], '', path(`home${homes++}`)];
  const env = { HF_ENDPOINT: `${hub}/`, HF_HOME: home, HF_HUB_CACHE: '', HF_HUB_OFFLINE: '', HF_TOKEN: '' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
});
afterAll(() => vi.unstubAllEnvs());

const load = (options?) => loadAcousticModel('owner/tiny', { threads: 1, ...options });
const cached = (part) => `${home}/hub/models--owner--tiny/${part}`;

test("a model is fetched once, with progress, into Python's layout", async () => {
  const onProgress = vi.fn<() => void>();
  expect((await load({ onProgress })).columns).toEqual(LABELS);
  expect(onProgress).toHaveBeenLastCalledWith(WEIGHTS.length, WEIGHTS.length);
  expect(readFileSync(cached('refs/main'), 'utf8')).toBe(COMMIT);
  expect(readdirSync(cached(`snapshots/${COMMIT}`))).toEqual(Object.keys(FILES).toSorted());
  requests = [];
  await load();
  expect(requests).toEqual([]);
});

test('HF_HUB_OFFLINE allows the cache alone', async () => {
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(load()).rejects.toThrow(/not in the cache, and HF_HUB_OFFLINE is set/);
  expect(requests).toEqual([]);
  vi.stubEnv('HF_HUB_OFFLINE', '0');
  await load();
  vi.stubEnv('HF_HUB_OFFLINE', 'TRUE');
  expect((await load()).columns).toEqual(LABELS);
});

test.each(['cut', 'changed', 'busy', 'login'])(
  'a download that is %s leaves nothing, and can be repeated',
  async (kind) => {
    fault = kind;
    await expect(load()).rejects.toThrow(/^owner\/tiny: the download of .* failed .*try again/);
    const left = readdirSync(path('.'), { recursive: true }).filter((name) =>
      path(name).startsWith(`${home}/`),
    );
    expect(left.filter((name) => /safetensors|tmp$/.test(name))).toEqual([]);
    fault = '';
    expect((await load()).columns).toEqual(LABELS);
  },
);

test('two loads at once both succeed', async () => {
  for (const model of await Promise.all([load(), load()])) expect(model.columns).toEqual(LABELS);
});

test('a token goes to the hub, and not to its storage', async () => {
  vi.stubEnv('HF_TOKEN', 'made-up');
  await load();
  expect(requests.filter((line) => !line.endsWith(' Bearer made-up'))).toEqual(['/blob']);
});

test('a wrong name, or a model that is not CTC, costs one request at most', async () => {
  await expect(loadAcousticModel('owner/other')).rejects.toThrow(/no folder, and .* answers 401/);
  await expect(loadAcousticModel('./owner/tiny')).rejects.toThrow(/no such folder/);
  fault = 'whisper';
  await expect(load()).rejects.toThrow(/not a CTC model/);
  expect(requests.length).toBe(2);
});
