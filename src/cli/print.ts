// Reports, as text and as JSON.

import stringWidth from 'string-width';
import type { FoldUnit } from '../classify/folds.js';
import { formatCount, printable } from '../core/errors.js';
import type { Read } from '../node/jobs/job.js';
import type { Accuracy } from '../node/jobs/merge.js';
import { endProgress } from './progress.js';

/** A report goes `aside`, to standard error, where standard output holds data. */
export function print(text: string, aside = false): void {
  endProgress();
  (aside ? process.stderr : process.stdout).write(`${text}\n`);
}

export function printJson(value: object): void {
  print(JSON.stringify(value));
}

export { printable };

/** Columns without rules: the first `textColumns` flush left, the others flush right. */
export function formatTable(rows: (string | number)[][], textColumns = 1): string {
  const cells = rows.map((row) => row.map(printable));
  const widthOf = (text: string): number => (/^[ -~±×]*$/.test(text) ? text.length : stringWidth(text));
  const widths = cells[0].map((_, column) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  const pad = (text: string, column: number): string => {
    const gap = ' '.repeat(widths[column] - widthOf(text));
    return column < textColumns ? text + gap : gap + text;
  };
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function percent(fraction: number): string {
  return `${(100 * fraction).toFixed(2)}%`;
}

export function accuracyRows({ queries, accuracy, argmaxAccuracy }: Accuracy): string[][] {
  return [
    ['Queries', formatCount(queries)],
    ['Accuracy', percent(accuracy)],
    ...(argmaxAccuracy === null ? [] : [['Argmax accuracy', percent(argmaxAccuracy)]]),
  ];
}

/** Says what a job found in its files of posteriors. */
export function printRead({ read = {} }: Partial<Read>, aside = false): void {
  const found = Object.entries(read).flatMap(([role, source]) => (source ? `the ${role} as ${source}` : []));
  if (found.length > 0) print(printable(`Read ${found.join('; ')}`), aside);
}

export function formatContext(context: readonly number[]): string {
  if (context.length === 1) return 'none';
  const symmetric = context.every((offset, i) => offset === -context.at(-1 - i)!);
  return symmetric ? `±${context.filter((offset) => offset > 0).join(',')}` : context.join(',');
}

export function describeFolds(
  { folds, foldBy }: { folds: number; foldBy: FoldUnit },
  asked?: number,
): string {
  const reason =
    folds < 10 && asked === undefined && foldBy !== 'block' ? ` (there are only ${folds} ${foldBy}s)` : '';
  return `${folds} folds by ${foldBy}${reason}`;
}
