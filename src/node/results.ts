// Where a job's results go, and the formats that their names ask for.

import { once } from 'node:events';
import { extname } from 'node:path';
import { invalidOption } from '../core/options.js';
import { type Pieces, writeFilesAtomic } from './output.js';

export function isFile(path?: string): path is string {
  return path !== undefined && path !== '-';
}

export function extensionOf(path = ''): string {
  return extname(path).toLowerCase();
}

export function isArpaName(path: string): boolean {
  return /\.arpa(\.gz)?$/i.test(path);
}

/** The ending that sets a result's format. Any other name gets TSV. */
export function formatOf(path?: string): string {
  return /^\.(npy|npz|csv|ctm|textgrid)$/.test(extensionOf(path)) ? extensionOf(path) : '.tsv';
}

export function neighbourFormat(path?: string): string {
  if (formatOf(path) !== '.npy') return formatOf(path);
  throw invalidOption(`${path}: ids and distances are two arrays; write .npz or .tsv`);
}

export function separatorFor(path?: string): string {
  return extensionOf(path) === '.csv' ? ',' : '\t';
}

/** '-' is standard output. A result without a path is not written. */
export type Result = [path: string | undefined, pieces: Pieces];

/** Writes all of the files or none, and then standard output. */
export async function deliver(results: readonly Result[]): Promise<void> {
  await writeFilesAtomic(results.filter(([path]) => isFile(path)) as [string, Pieces][]);
  for (const [, pieces] of results.filter(([path]) => path === '-'))
    for (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
}
