// What it costs to have earshot at all: bytes, start-up and memory.

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { type Table, race, timed } from '../measure.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const node = (...args: string[]): string =>
  execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8', stdio: 'pipe' });
const evaluate = (code: string): string => node('--expose-gc', '--input-type=module', '-e', code);

async function bundles(): Promise<Table> {
  const entries = {
    'PosteriorIndex, KnnClassifier and resegment':
      "{ PosteriorIndex, KnnClassifier, resegment } from 'earshot'",
    'All of earshot': "* from 'earshot'",
    'earshot/formats': "* from 'earshot/formats'",
    'earshot/translation': "* from 'earshot/translation'",
    'earshot/parallel': "* from 'earshot/parallel'",
  };
  const rows: Table['rows'] = [];
  for (const [bundle, what] of Object.entries(entries)) {
    const stdin = { contents: `export ${what};`, resolveDir: ROOT };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
      logLevel: 'error',
    });
    rows.push({ bundle, 'gzipped, kB': gzipSync(outputFiles[0].contents).length / 1000 });
  }
  return { title: 'Bundles, with their WebAssembly', rows };
}

async function startUp(): Promise<Table> {
  const calls = {
    search: 'PosteriorIndex.build([[0.9, 0.1], [0.2, 0.8]]).search([0.5, 0.5])',
    resegment: "resegment({ reference: ['Good morning.', 'Sit down.'], hypothesis: 'good morning sit' })",
  };
  const folder = mkdtempSync(join(tmpdir(), 'earshot-bench-'));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/earshot'));
  const imports = Object.entries(calls).map(([name, call]) => {
    const script = join(folder, `${name}.mjs`);
    writeFileSync(
      script,
      `const start = performance.now(); (await import('earshot')).${call}; const ms = performance.now() - start; console.log(String(ms / 1000));`,
    );
    return () => Number(node(script));
  });
  const [rows, text, model] = ['rows.csv', 'text.txt', 'model'].map((name) => join(folder, name));
  writeFileSync(rows, '0.9,0.1\n0.2,0.8\n');
  writeFileSync(text, 'Good morning.\nSit down.\n');
  const lines = [
    ['index', rows, '-o', model],
    ['search', model, rows],
    ['resegment', '-r', text, '-t', text],
    ['score', '-r', text, '-t', text],
  ];
  const [bare, ...others] = await race(
    [
      timed(() => node('-e', '')),
      ...imports,
      ...lines.map((args) => timed(() => node('dist/cli.js', ...args))),
    ],
    21,
  );
  rmSync(folder, { recursive: true });
  const jobs = [
    ...Object.keys(calls).map((name) => `Import, then a first ${name}`),
    ...lines.map(([name]) => `earshot ${name}, less bare node`),
  ];
  return {
    title: 'Small jobs',
    rows: jobs.map((job, i) => ({
      job,
      ms: 1000 * (others[i].seconds - (i < imports.length ? 0 : bare.seconds)),
      error: others[i].error,
    })),
  };
}

/** Source text for Node and a page, given `earshot` and `megabytes`. V8 first takes a while to size its young generation. */
export const CHURN = `(async () => {
  const rows = { data: Float32Array.from({ length: 80000 }, (_, i) => Math.sin(i) ** 20 + 1e-3), dim: 40 };
  const held = [];
  for (const count of [5000, 1000]) {
    for (let i = 0; i < count; i++) earshot.PosteriorIndex.build(rows).free();
    held.push(await megabytes());
  }
  return { 'after 5,000 indexes, MB': held[0], 'after 1,000 more, MB': held[1] };
})()`;

export async function footprint(): Promise<Table[]> {
  const churn = evaluate(
    `import * as earshot from 'earshot'; const megabytes = async () => { for (let i = 0; i < 3; i++) await new Promise((resolve) => setTimeout(resolve, 100)).then(() => gc()); return process.memoryUsage().rss / 1e6; }; console.log(JSON.stringify(await ${CHURN}))`,
  );
  return [
    await bundles(),
    await startUp(),
    {
      title: 'Building and freeing in Node',
      rows: [{ memory: "Node's resident set", ...JSON.parse(churn) }],
    },
  ];
}
