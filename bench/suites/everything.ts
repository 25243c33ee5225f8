// Every library entry and command at three sizes. EARSHOT_JOBS may hold a pattern for the ones to time.

import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { findChromium, launch, openLibraryPage, sendMatrix } from '../browser.js';
import { loadCalls, loadPosteriors, sentencePairs } from '../data.js';
import { timeCommands } from '../everything/commands.js';
import { type Base, SIZES, makeInputs } from '../everything/inputs.js';
import { timeLibrary } from '../everything/library.js';
import type { Table } from '../measure.js';

type Times = Record<string, number>;

const PATTERN = process.env.EARSHOT_JOBS ?? '';

export function loadBase(): Base {
  const { exemplars, queries } = loadPosteriors();
  const pairs = sentencePairs(loadCalls('kaldi'));
  return {
    exemplars: exemplars.rows,
    queries: queries.rows,
    pairs: Array.from({ length: 10_000 }, () => pairs.next().value),
  };
}

function tableOf(title: string, times: Times[]): Table {
  const [, usual, large] = times;
  const rows = Object.keys(large).map((job) => ({
    job,
    ...Object.fromEntries(Object.keys(SIZES).map((size, i) => [`${size}, ms`, times[i][job]])),
    'growth ratio': large[job] / usual[job],
  }));
  return { title, rows };
}

export function library(): Table[] {
  const base = loadBase();
  return [
    tableOf(
      'The library in Node',
      Object.values(SIZES).map((size) => timeLibrary(base, size, PATTERN)),
    ),
  ];
}

export function commands(): Table[] {
  const base = loadBase();
  return [
    tableOf(
      'Whole commands',
      Object.values(SIZES).map((size) => timeCommands(makeInputs(base, size), PATTERN)),
    ),
  ];
}

export async function libraryInChromium(): Promise<Table[]> {
  if (!findChromium()) return [];
  const entryPoints = [fileURLToPath(new URL('../everything/library.ts', import.meta.url))];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    write: false,
    globalName: 'jobs',
    logLevel: 'error',
  });
  const { exemplars, queries, pairs } = loadBase();
  const chromium = await launch();
  const times: Times[] = [];
  const { page, close } = await openLibraryPage(chromium);
  await page.addScriptTag({ content: outputFiles[0].text });
  await sendMatrix(page, 'exemplars', exemplars);
  await sendMatrix(page, 'queries', queries);
  for (const size of Object.values(SIZES)) {
    const args = JSON.stringify([size, PATTERN]);
    times.push(
      await page.evaluate(
        `jobs.timeLibrary({ exemplars, queries, pairs: ${JSON.stringify(pairs)} }, ...${args})`,
      ),
    );
  }
  await close();
  const title = `The library in Chromium ${chromium.version()}`;
  await chromium.close();
  return [tableOf(title, times)];
}
