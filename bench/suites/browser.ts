// The library in Chromium: against Node, against hnswlib-wasm, and whether the page stays responsive.

import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as earshot from 'earshot';
import { build } from 'esbuild';
import { findChromium, launch, openLibraryPage, sendMatrix } from '../browser.js';
import { loadCalls, loadPosteriors, sentencePairs, takeWords } from '../data.js';
import { type Table, race, timed } from '../measure.js';
import { ISOLATED } from '../serve.js';
import { everyNth } from '../synthetic.js';
import { CHURN } from './footprint.js';
import { K, recallFor } from './neighbours.js';

/** Run as they stand in both places. */
const JOBS = {
  build: 'earshot.PosteriorIndex.build(input.exemplars).free()',
  search: '(input.index ??= earshot.PosteriorIndex.build(input.exemplars)).search(input.queries)',
  'resegment 10,000 words, 50 times': 'for (let i = 0; i < 50; i++) earshot.resegment(input.short)',
  'resegment 100,000 words': 'input.cut = earshot.resegment(input.long).segments',
  'BLEU of 100,000 words': 'earshot.bleu({ reference: input.long.reference, hypothesis: input.cut })',
};

const inPage = (page, code: string) => (): Promise<number> =>
  page.evaluate(`{ const start = performance.now(); ${code}; (performance.now() - start) / 1000 }`);

async function againstNode(page, input): Promise<Table['rows']> {
  const rows: Table['rows'] = [];
  for (const [job, code] of Object.entries(JOBS)) {
    const inNode = new Function('earshot', 'input', code);
    const [node, web] = await race([timed(() => inNode(earshot, input)), inPage(page, code)]);
    rows.push({
      job,
      'Node, ms': 1000 * node.seconds,
      error: node.error,
      'Chromium, ms': 1000 * web.seconds,
      'other error': web.error,
      "Chromium's time over Node's": web.seconds / node.seconds,
    });
  }
  return rows;
}

async function againstHnswlib(page, { exemplars, queries, index }): Promise<Table['rows']> {
  const resolveDir = fileURLToPath(new URL('../peers', import.meta.url));
  const manifest = `${resolveDir}/node_modules/hnswlib-wasm/package.json`;
  if (!existsSync(manifest)) return [{ peer: 'hnswlib-wasm: not installed' }];
  const stdin = {
    contents: "import { loadHnswlib } from 'hnswlib-wasm'; window.loadHnswlib = loadHnswlib;",
    resolveDir,
  };
  await page.evaluate(
    (await build({ stdin, bundle: true, write: false, logLevel: 'error' })).outputFiles[0].text,
  );
  const asked = everyNth(queries, 5);
  await sendMatrix(page, 'asked', asked);
  await page.evaluate(`(async () => {
    const rowsOf = ({ data, dim }) => Array.from({ length: data.length / dim }, (_, row) => data.slice(row * dim, (row + 1) * dim));
    window.peer = new (await loadHnswlib()).HierarchicalNSW('cosine', exemplars.dim, '');
    peer.initIndex(exemplars.data.length / exemplars.dim, 16, 100, 100);
    rowsOf(exemplars).forEach((row, id) => peer.addPoint(row, id, false));
    window.points = rowsOf(asked);
  })()`);
  const recall = recallFor(index, exemplars);
  const rows: Table['rows'] = [];
  for (const effort of [20, 30, 50]) {
    const search = `peer.setEfSearch(${effort}); window.found = points.map((point) => peer.searchKnn(point, ${K}, undefined).neighbors)`;
    const [theirs, ours] = await race([inPage(page, search), inPage(page, JOBS.search)], 5);
    const [rate, own] = [asked.data.length / theirs.seconds, queries.data.length / ours.seconds].map(
      (values) => values / queries.dim,
    );
    rows.push({
      peer: `hnswlib-wasm ${JSON.parse(readFileSync(manifest, 'utf8')).version}, at ${effort}`,
      ...recall(JSON.parse(await page.evaluate('JSON.stringify(found.flat())')), asked),
      'queries a second': rate,
      error: theirs.error,
      "earshot's": own,
      ratio: own / rate,
    });
  }
  return rows;
}

/** A timer that is due every millisecond is late by at least the length of any task. */
function longestStalls(page): Promise<object> {
  return page.evaluate(`(async () => {
    const watched = async (call) => {
      let [last, longest] = [performance.now(), 0];
      const tick = () => { longest = Math.max(longest, performance.now() - last); last = performance.now(); };
      const timer = setInterval(tick, 1);
      const result = await call();
      tick();
      clearInterval(timer);
      return [result, longest];
    };
    const [index, building] = await watched(() => parallel.buildIndex(exemplars));
    const [, searching] = await watched(() => parallel.search(index, exemplars));
    index.free();
    await parallel.stopThreads();
    return { 'longest stall in buildIndex, ms': building, 'in search, ms': searching };
  })()`);
}

export async function browser(): Promise<Table[]> {
  if (!findChromium()) return [];
  const { exemplars, queries } = loadPosteriors();
  const [short, long] = [10_000, 100_000].map((words) => takeWords(sentencePairs(loadCalls('kaldi')), words));
  const input: any = { exemplars: exemplars.rows, queries: queries.rows, short, long };
  const chromium = await launch(['--enable-blink-features=ForceEagerMeasureMemory']);
  const [stalls, tables]: [Table['rows'], Table[]] = [[], []];
  for (const isolated of [false, true]) {
    const { page, close } = await openLibraryPage(chromium, isolated ? ISOLATED : {});
    if (isolated) {
      await page.evaluate(
        'window.megabytes = async () => (await performance.measureUserAgentSpecificMemory()).bytes / 1e6; undefined',
      );
      tables[3] = {
        title: 'Building and freeing in Chromium',
        rows: [{ memory: "The page's", ...((await page.evaluate(CHURN)) as object) }],
      };
    }
    await sendMatrix(page, 'exemplars', exemplars.rows);
    stalls.push({ page: isolated ? 'isolated' : 'not isolated', ...(await longestStalls(page)) });
    if (!isolated) {
      await sendMatrix(page, 'queries', queries.rows);
      await page.evaluate(
        `window.input = { exemplars, queries, ...${JSON.stringify({ short, long })} }; undefined`,
      );
      tables[0] = {
        title: `Chromium ${chromium.version()} against Node`,
        rows: await againstNode(page, input),
      };
      tables[1] = {
        title: 'Exact search against hnswlib-wasm, both in Chromium',
        rows: await againstHnswlib(page, input),
      };
    }
    await close();
  }
  tables[2] = {
    title: `The main thread, with ${exemplars.labels.length} rows and as many queries`,
    rows: stalls,
  };
  await chromium.close();
  return tables;
}
