// Runs the named suites, or all the quick ones; prints their tables, and writes them as JSON and as a page.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Printed from 'cli-table3';
import { Argument, program } from 'commander';
import type { Table } from './measure.js';
import { reportPage } from './report/page.js';
import { type Results, columnsOf, formatValue, resultOf } from './report/results.js';
import { alignment } from './suites/align.js';
import { audio } from './suites/audio.js';
import { browser } from './suites/browser.js';
import { commands, library, libraryInChromium } from './suites/everything.js';
import { large } from './suites/large.js';
import { footprint } from './suites/footprint.js';
import { scaling } from './suites/scaling.js';
import { table10, table9 } from './suites/paper-tables.js';
import { translation, translationScale } from './suites/translation.js';
import { untuned } from './suites/untuned.js';
import { threads } from './suites/threads.js';
import { kernels } from './suites/kernels.js';
import { context, tuningPeers } from './suites/context.js';
import { parsing } from './suites/parsing.js';
import { corpus, lattices } from './suites/corpus.js';
import { resegmentation, millionWords } from './suites/resegment.js';
import { scores } from './suites/scores.js';
import { punctuation } from './suites/punctuation.js';
import { comparing } from './suites/compare.js';
import { ctc } from './suites/ctc.js';
import { textKernels } from './suites/text-kernels.js';
import { accuracy, hardRows, modes } from './suites/modes.js';
import { neighbourPeers, paperScale } from './suites/neighbours.js';

type Suite = () => Table[] | Promise<Table[]>;

const USUAL: Record<string, Suite> = {
  kernels,
  modes,
  accuracy,
  'hard-rows': hardRows,
  neighbours: neighbourPeers,
  parsing,
  'text-kernels': textKernels,
  resegment: resegmentation,
  scores,
  compare: comparing,
  corpus,
  lattices,
  punctuation,
  translation,
  scaling,
  threads,
  footprint,
  browser,
};
const LONG: Record<string, Suite> = {
  audio,
  'paper-scale': paperScale,
  context,
  tuning: tuningPeers,
  ctc,
  'translation-scale': translationScale,
  table9,
  table10,
  'million-words': millionWords,
  align: alignment,
  large,
  untuned,
  library,
  'library-chromium': libraryInChromium,
  commands,
};
const SUITES = { ...USUAL, ...LONG };

function print({ title, rows }: Table): void {
  const head = columnsOf({ title, rows });
  const table = new Printed({
    head,
    style: { head: [], border: [], compact: true },
    colAligns: head.map((_, i) => (i ? 'right' : 'left')),
  });
  table.push(...rows.map((row) => head.map((column) => formatValue(row[column], column))));
  console.log(`\n${title}\n${table.toString()}`);
}

program
  .addArgument(
    new Argument(
      '[suites...]',
      `the long ones, which run only when named, are ${Object.keys(LONG).join(', ')}`,
    )
      .choices(Object.keys(SUITES))
      .default(Object.keys(USUAL)),
  )
  .option('-o, --output <json>', 'where to write the results', 'bench/results/latest.json')
  .parse();

const { output } = program.opts();
const page = `${output.replace(/\.json$/, '')}.html`;
const results: Results = {};
const { machine, node, data } = resultOf([]);
console.log(`${machine}, Node ${node}, ${data} data`);
mkdirSync(dirname(output), { recursive: true });
for (const name of program.processedArgs[0]) {
  results[name] = resultOf(await SUITES[name]());
  results[name].tables.forEach(print);
  writeFileSync(output, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(page, reportPage(results));
}
console.log(`\nWrote ${output} and ${page}`);
