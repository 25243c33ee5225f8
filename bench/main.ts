// Runs the named suites, or all the quick ones; prints their tables and writes them as JSON.

import { mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname } from 'node:path';
import Printed from 'cli-table3';
import { Argument, program } from 'commander';
import { DATA } from './data.js';
import type { Table } from './measure.js';
import { browser, commands } from './suites/interfaces.js';
import { kernels } from './suites/kernels.js';
import { context, tuningPeers } from './suites/context.js';
import { parsing } from './suites/parsing.js';
import { corpus, lattices } from './suites/corpus.js';
import { resegmentation, millionWords } from './suites/resegment.js';
import { scores } from './suites/scores.js';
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
  corpus,
  lattices,
  commands,
};
const LONG: Record<string, Suite> = {
  'paper-scale': paperScale,
  context,
  tuning: tuningPeers,
  'million-words': millionWords,
  browser,
};
const SUITES = { ...USUAL, ...LONG };

function format(value: string | number | undefined, column: string): string {
  if (typeof value !== 'number') return value ?? '';
  if (column === 'error') return `±${(100 * value).toFixed(0)}%`;
  return value.toLocaleString(
    'en-US',
    value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 },
  );
}

function print({ title, rows }: Table): void {
  const head = [...new Set(rows.flatMap(Object.keys))];
  const table = new Printed({
    head,
    style: { head: [], border: [], compact: true },
    colAligns: head.map((_, i) => (i ? 'right' : 'left')),
  });
  table.push(...rows.map((row) => head.map((column) => format(row[column], column))));
  console.log(`\n${title}\n${table.toString()}`);
}

program
  .addArgument(new Argument('[suites...]').choices(Object.keys(SUITES)).default(Object.keys(USUAL)))
  .option('-o, --output <json>', 'where to write the results', 'bench/results/latest.json')
  .parse();

const { output } = program.opts();
const run = {
  date: new Date().toISOString(),
  cpu: cpus()[0]?.model,
  node: process.version,
  data: DATA ? 'full' : 'example',
  suites: {} as Record<string, Table[]>,
};
console.log(`${run.cpu}, Node ${run.node}, ${run.data} data`);
mkdirSync(dirname(output), { recursive: true });
for (const name of program.processedArgs[0]) {
  run.suites[name] = await SUITES[name]();
  run.suites[name].forEach(print);
  writeFileSync(output, `${JSON.stringify(run, null, 2)}\n`);
}
console.log(`\nWrote ${output}`);
