// The results as one HTML page that needs no other file.

import { escapeUTF8 as escape } from 'entities';
import type { Table } from '../measure.js';
import { chartsOf } from './charts.js';
import { type Results, type SuiteResult, columnsOf, formatValue, heading } from './results.js';

const STYLE = `
body { max-width: 980px; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; color: #1b1e23; }
h1 { margin-bottom: 0; color: #08306b; } h2 { margin: 2.5rem 0 0; } h3 { margin: 1.2rem 0 0.2rem; font-size: 1rem; }
p { margin: 0.3rem 0; color: #59616d; } figure { margin: 2rem 0; } figure > svg { max-width: 100%; height: auto; }
div { overflow-x: auto; } table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 10px; border-bottom: 1px solid #d9dde3; text-align: right; } th { vertical-align: bottom; }
th:first-child, td:first-child { padding-left: 0; text-align: left; }`;

function tableOf(table: Table): string {
  const columns = columnsOf(table);
  const line = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escape(cell)}</${tag}>`).join('')}</tr>`;
  const rows = table.rows.map((row) =>
    line(
      'td',
      columns.map((column) => formatValue(row[column], column)),
    ),
  );
  return `<h3>${escape(table.title)}</h3><div><table>${line('th', columns.map(heading))}\n${rows.join('\n')}</table></div>`;
}

function setting({ earshot, node, machine, data }: SuiteResult): string {
  return escape(`earshot ${earshot}, Node ${node}; ${machine}; ${data} data`);
}

export function reportPage(results: Results): string {
  const settings = new Set(Object.values(results).map(setting));
  const suites = Object.entries(results).map(
    ([name, result]) =>
      `<h2>Suite ${name}</h2><p>${result.date}${settings.size > 1 ? `; ${setting(result)}` : ''}</p>\n${result.tables.map(tableOf).join('\n')}`,
  );
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>earshot benchmarks</title><link rel="icon" href="data:,"><style>${STYLE}</style>
<h1>earshot benchmarks</h1>
${[...settings].map((text) => `<p>${text}</p>`).join('\n')}
<p>One thread unless a table says otherwise. earshot and each peer take turns in one run. Whiskers, and the error columns, show 95% confidence intervals.</p>
${chartsOf(results)
  .map((svg) => `<figure>${svg}</figure>`)
  .join('\n')}
${suites.join('\n')}
</html>
`;
}
