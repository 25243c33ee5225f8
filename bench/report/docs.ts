// The docs' figures. Each table stands between `<!-- figures: SUITE NUMBER -->` and `<!-- end -->`.

import { readFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { type Results, columnsOf, formatValue, heading } from './results.js';

const docsPath = (name: string): string => fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));

export const [RECORDED, REPORT] = ['benchmarks.json', 'benchmarks.html'].map(docsPath);

export function readResults(path: string): Results {
  return JSON.parse(readFileSync(path, 'utf8'));
}

function markdown(results: Results, suite: string, number: number): string {
  const table = results[suite]?.tables[number];
  if (!table) throw new Error(`the docs show table ${number} of suite ${suite}, which is not recorded`);
  const columns = columnsOf(table).filter((column) => !column.endsWith('error'));
  const aligns = columns.map((column) =>
    table.rows.some((row) => typeof row[column] === 'number') ? '--:' : '---',
  );
  const rows = table.rows.map((row) => columns.map((column) => formatValue(row[column], column)));
  return [columns.map(heading), aligns, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Each page's path, and its text with these results. */
export async function pagesWith(results: Results): Promise<[path: string, text: string][]> {
  const paths = readdirSync(docsPath('')).flatMap((name) => (name.endsWith('.md') ? docsPath(name) : []));
  const filled = paths.map(async (filepath): Promise<[string, string]> => {
    const text = readFileSync(filepath, 'utf8').replace(
      /(<!-- figures: (\S+) (\d+) -->)[^]*?(<!-- end -->)/g,
      (_, start, suite, number, end) => `${start}\n\n${markdown(results, suite, Number(number))}\n\n${end}`,
    );
    return [filepath, await format(text, { ...(await resolveConfig(filepath)), filepath })];
  });
  return Promise.all(filled);
}
