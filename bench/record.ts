// Makes a run the published one: its suites replace those of docs/benchmarks.json, and the docs follow.

import { writeFileSync } from 'node:fs';
import { RECORDED, REPORT, pagesWith, readResults } from './report/docs.js';
import { reportPage } from './report/page.js';

const runs = process.argv.length > 2 ? process.argv.slice(2) : ['bench/results/latest.json'];
const results = Object.assign(readResults(RECORDED), ...runs.map(readResults));
const partial = Object.keys(results).find((suite) => results[suite].data !== 'full');
if (partial) throw new Error(`suite ${partial} ran on the example data; set EARSHOT_DATA, and run it again`);
const pages = await pagesWith(results);
writeFileSync(RECORDED, `${JSON.stringify(results, null, 1)}\n`);
writeFileSync(REPORT, reportPage(results));
for (const [path, text] of pages) writeFileSync(path, text);
