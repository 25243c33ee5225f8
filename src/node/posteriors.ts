// Posteriors and labels by path.

import { existsSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { EarshotError, within } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Bytes } from '../core/byte-reader.js';
import type { RowChoice } from '../formats/posteriors/matrix-builder.js';
import {
  type ReadOptions,
  alignLabels,
  readIds,
  readLabels,
  readMatrix,
} from '../formats/posteriors/read.js';
import { checkLabelCount } from '../classify/labels.js';
import { rowCount } from '../frames/matrix.js';
import type { Label, Matrix, Progress } from '../core/types.js';
import { type PosteriorIndex, storeOf } from '../search/posterior-index.js';
import { InputFile, displayName, withFile } from './input.js';

export interface LoadOptions extends Pick<ReadOptions, 'dim' | 'lengths'>, RowChoice {
  /** In bytes. */
  onProgress?: Progress;
}

/** Splits Kaldi's `ark:FILE` and `scp:FILE`, and `FILE.npz:ARRAY`, unless a file has that very name. */
export function parseSpecifier(specifier: string): { path: string; entry?: string; scp: boolean } {
  const plain = existsSync(specifier) ? '' : specifier;
  const [, kinds = '', rest = specifier] = /^((?:\w+,)*(?:ark|scp)(?:,\w+)*):(.+)$/.exec(plain) ?? [];
  const [, path = rest, entry] = /^(.*\.npz):(.+)$/i.exec(plain && rest) ?? [];
  return { path, entry, scp: kinds.includes('scp') || /\.scp(\.gz)?$/i.test(path) };
}

/** Kaldi reads an scp's paths from the working folder. A copied scp more often has its archives beside it. */
function findArchive(path: string, scp: string): string {
  const found = [resolve(path), resolve(dirname(scp), path)].find((candidate) => existsSync(candidate));
  if (!found)
    throw new EarshotError(`no such file in the working folder, or beside ${basename(scp)}; mend the path`, {
      code: 'FILE_ERROR',
    });
  if (!statSync(found).isFile())
    throw new EarshotError('it is not a plain file; name an archive', { code: 'FILE_ERROR' });
  return found;
}

function load<T>(
  specifier: string,
  read: (bytes: Bytes, options: ReadOptions) => T,
  { dim, only, lengths, onProgress }: LoadOptions,
): T {
  const { path, entry, scp } = parseSpecifier(specifier);
  if (/\|\s*$/.test(path))
    throw new EarshotError(`${path}: earshot runs no commands; pipe the output to it, and name the file -`);
  let archive: { name: string; file: InputFile } | undefined;
  const open = (name: string, offset: number): Bytes => {
    if (archive?.name !== name) {
      const file = new InputFile(findArchive(name, path));
      archive?.file.close();
      archive = { name, file };
    }
    return archive.file.source(offset);
  };
  try {
    return withFile(
      path,
      (source) => read(source, { dim, only, lengths, entry, scp, open, checksum: crc32 }),
      onProgress,
    );
  } finally {
    archive?.file.close();
  }
}

/** Reads posteriors from a file of any supported format and size. '-' is standard input. */
export function loadMatrix(path: string, options: LoadOptions = {}): Matrix {
  return load(
    path,
    readMatrix,
    checkOptions(options, { dim: 'number', only: 'object', lengths: 'object', onProgress: 'function' }),
  );
}

/** Reads labels. With `matrix`, checks that each row has one, and matches utterances by name. */
export function loadLabels(path: string, matrix?: Matrix): ArrayLike<Label> {
  const rows = matrix && (matrix.totalRows ?? rowCount(matrix));
  const labels = load(path, (bytes, options) => readLabels(bytes, { ...options, rows }), {});
  if (!matrix) return labels.values;
  return within(displayName(path), () => {
    const values = alignLabels(labels, matrix);
    if (values !== labels.values) return values;
    const { firstRow = 0, totalRows = rowCount(matrix) } = matrix;
    checkLabelCount(values, totalRows);
    return totalRows === rowCount(matrix)
      ? values
      : (values as Label[]).slice(firstRow, firstRow + rowCount(matrix));
  });
}

/** Reads ids of an index's rows. */
export function loadIds(path: string, index: PosteriorIndex): number[] {
  const ids = load(path, readIds, {}) as number[];
  within(displayName(path), () => storeOf(index).toRows(ids));
  return ids;
}
