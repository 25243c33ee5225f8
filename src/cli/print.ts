// Where a command's results go.

import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import stringWidth from 'string-width';
import { EarshotError, within } from '../core/errors.js';
import { system } from '../node/input.js';
import { type Pieces, writeFilesAtomic } from '../node/output.js';
import { parseSpecifier } from '../node/posteriors.js';
import { endProgress } from './progress.js';

export function isStandardOutput(path?: string): path is undefined | '-' {
  return path === undefined || path === '-';
}

export function extensionOf(path = ''): string {
  return extname(path).toLowerCase();
}

/** The ending that sets a result's format. Any other name gets TSV. */
export function formatOf(path?: string): string {
  return /^\.(npy|npz|csv|ctm|textgrid)$/.test(extensionOf(path)) ? extensionOf(path) : '.tsv';
}

export function neighbourFormat(path?: string): string {
  if (formatOf(path) !== '.npy') return formatOf(path);
  throw new EarshotError(`${path}: ids and distances are two arrays; write .npz or .tsv`);
}

export function checkModelPath(path?: string): asserts path is string {
  if (isStandardOutput(path)) throw new EarshotError('a model goes to a file; name one after -o');
}

export function separatorFor(path?: string): string {
  return extensionOf(path) === '.csv' ? ',' : '\t';
}

function identity(path: string): string {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : '';
  } catch {
    return resolve(path);
  }
}

type Paths = (string | undefined)[];

/** Refuses an output that would replace an input, or another output. */
export function checkOverwrites(inputs: Paths, outputs: Paths): void {
  const read = inputs.flatMap((input) => (input === undefined ? [] : parseSpecifier(input).path));
  if (read.filter((path) => path === '-').length > 1)
    throw new EarshotError('only one file can be standard input; name the others');
  const taken = new Set(read.map(identity));
  for (const output of outputs) {
    if (isStandardOutput(output) || !identity(output)) continue;
    if (taken.has(identity(output)))
      throw new EarshotError(`${output}: this command already uses that file; write to another`);
    taken.add(identity(output));
  }
}

/** Also refuses, before any long work, an output whose folder cannot be written to. */
export function checkPaths(inputs: Paths, outputs: Paths): void {
  checkOverwrites(inputs, outputs);
  for (const output of outputs) {
    if (!isStandardOutput(output) && identity(output))
      within(output, () => system(() => accessSync(dirname(output), constants.W_OK)));
  }
}

export type Result = [path: string | undefined, pieces: Pieces];

/** Writes each result to its file, all or none, or to standard output. */
export async function deliver(...results: Result[]): Promise<void> {
  endProgress();
  const toFiles = results.filter(([path]) => !isStandardOutput(path));
  await writeFilesAtomic(toFiles as [string, Pieces][]);
  for (const [path, pieces] of results) {
    if (!isStandardOutput(path)) continue;
    for (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

export function print(text: string): void {
  endProgress();
  process.stdout.write(`${text}\n`);
}

export function printJson(value: object): void {
  print(JSON.stringify(value));
}

/** Text from a file must not steer the terminal. */
export function printable(value: unknown): string {
  return String(value).replace(/\p{Cc}/gu, '\ufffd');
}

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
