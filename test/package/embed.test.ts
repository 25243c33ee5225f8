// The packed tarball in each bundler and in a plain page, none of them configured.

import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import webpack from 'webpack';
import { launch } from '../../bench/browser.js';
import { serve } from '../../bench/serve.js';
import { ROOT, scratch } from '../support/files.js';
import { run } from '../support/npm.js';

const { folder, path, write } = scratch();
const browser = await launch();
afterAll(() => browser.close());

const JOB = `
  const rows = readMatrix(new TextEncoder().encode('0.9,0.1\\n0.2,0.8\\n'));
  if (tokenize('a.').length !== 2 || LanguageModel.train(['a']).counts[0] !== 4) throw new Error('no model');
  predict(KnnClassifier.fit(rows, ['a', 'b'], { k: 1 }), [0.3, 0.7]).then(([label]) =>
    console.log(label, resegment({ reference: ['x', 'y'], hypothesis: 'x y' }).segments.join('|')));`;
const importing = (entry) => `
  import { KnnClassifier, resegment } from '${entry('index')}';
  import { readMatrix } from '${entry('formats')}';
  import { LanguageModel, tokenize } from '${entry('translation')}';
  import { predict } from '${entry('parallel')}';${JOB}`;
const PLOT =
  "import { bucketPlot } from 'earshot/plots'; if (!bucketPlot([[5]]).includes('1 kept')) throw new Error('no plot');";
const BY_NAME = importing((name) => `earshot/${name}`.replace('/index', ''));
const pageOf = (script) =>
  `<!doctype html><title>test</title><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

beforeAll(() => {
  write('package.json', '{ "private": true, "type": "module" }');
  // npm would build again, under the other tests' feet, if it packed the checkout itself.
  const copy = path('copy');
  mkdirSync(copy);
  run(ROOT, 'cp', '-r', 'dist', 'docs', 'examples', 'README.md', 'LICENSE', 'package.json', copy);
  run(copy, 'npm', 'pkg', 'delete', 'scripts');
  run(folder, 'npm', 'install', join(copy, run(copy, 'npm', 'pack', '--silent').trim()));
  mkdirSync(path('src'));
  write('src/index.js', PLOT + BY_NAME);
  write('index.html', pageOf('/src/index.js'));
});

async function expectAnswer({ url, close }, name = '') {
  const page = await browser.newPage();
  const lines = [];
  page.on('console', (message) => lines.push(message.text()));
  page.on('pageerror', (error) => lines.push(String(error)));
  await page.goto(url + name);
  await expect.poll(() => lines, { timeout: 60_000 }).toContain('b x|y');
  await page.close();
  await close();
}

test('Node, by import and by require', () => {
  expect(run(folder, 'node', 'src/index.js')).toBe('b x|y\n');
  write('required.cjs', BY_NAME.replace(/import (.*) from (.*);/g, 'const $1 = require($2);'));
  expect(run(folder, 'node', 'required.cjs')).toBe('b x|y\n');
});

test('a plain page', async () => {
  write(
    'plain.js',
    importing((name) => `./node_modules/earshot/dist/${name}.js`),
  );
  write('plain.html', pageOf('plain.js'));
  await expectAnswer(await serve(folder), '/plain.html');
});

test('esbuild', async () => {
  await esbuild.build({
    entryPoints: [path('src/index.js')],
    bundle: true,
    minify: true,
    outfile: path('esbuild/main.js'),
  });
  writeFileSync(path('esbuild/index.html'), pageOf('main.js'));
  await expectAnswer(await serve(path('esbuild')));
});

test('webpack', async () => {
  const settings = { context: folder, mode: 'production', output: { path: path('webpack') } };
  const stats = await new Promise((resolve, reject) =>
    webpack(settings, (error, result) => (error ? reject(error) : resolve(result))),
  );
  expect(stats.toJson().errors).toEqual([]);
  writeFileSync(path('webpack/index.html'), pageOf('main.js'));
  await expectAnswer(await serve(path('webpack')));
});

test("Vite's build and its development server", async () => {
  const settings = { root: folder, configFile: false, logLevel: 'error' };
  await vite.build(settings);
  await expectAnswer(await serve(path('dist')));
  const server = await (await vite.createServer({ ...settings, server: { host: '127.0.0.1' } })).listen();
  await expectAnswer({ url: server.resolvedUrls.local[0], close: () => server.close() });
});

test('the index, the classifier and resegment take under 75 KB gzipped', async () => {
  const stdin = {
    contents: "export { PosteriorIndex, KnnClassifier, resegment } from 'earshot';",
    resolveDir: folder,
  };
  const { outputFiles } = await esbuild.build({
    stdin,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(75_000);
});

test('an install has at most 25 packages and 15 MB', () => {
  const packages = run(folder, 'npm', 'ls', '--all', '--parseable').trim().split('\n').slice(1);
  const bytes = readdirSync(path('node_modules'), { recursive: true })
    // Vite keeps its cache in a hidden folder there.
    .filter((name) => !name.startsWith('.'))
    .map((name) => statSync(join(path('node_modules'), name)))
    .reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0);
  expect(packages).toContain(path('node_modules/earshot'));
  expect(packages.length).toBeLessThanOrEqual(25);
  expect(bytes).toBeLessThanOrEqual(15e6);
});

test('a library is bundled, with its licence, or installed, never both', () => {
  const read = (name) => readFileSync(path(`node_modules/earshot/${name}`), 'utf8');
  const notices = read('dist/THIRD-PARTY-LICENSES.txt').split(/\n-{80}\n(?=\S+\n\n)/);
  const bundled = notices.map((notice) => notice.split('\n')[0]);
  const installed = Object.keys(JSON.parse(read('package.json')).dependencies);
  expect(bundled).toEqual(
    expect.arrayContaining(['assemblyscript', 'commander', '@observablehq/plot', 'internmap']),
  );
  expect(installed).toContain('@saehrimnir/druidjs');
  expect(installed.filter((name) => bundled.includes(name))).toEqual([]);
  expect(notices.filter((notice) => /GNU (LESSER )?GENERAL PUBLIC/.test(notice))).toEqual([]);
});

test('the installed command draws a t-SNE plot', () => {
  write('rows.csv', '0.9,0.1\n0.8,0.2\n0.3,0.7\n0.1,0.9\n');
  write('labels.txt', 'near\nnear\nfar\nfar\n');
  expect(run(folder, 'npx', 'earshot', 'plot', 'tsne', 'rows.csv', '--labels', 'labels.txt')).toContain(
    'near (2)',
  );
});
