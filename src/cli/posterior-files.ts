import { basename } from 'node:path';
import { within } from '../core/errors.js';
import { readClassNames } from '../formats/posteriors/label-table.js';
import { readUtterances } from '../formats/posteriors/utterance-table.js';
import { displayName, withFile } from '../node/input.js';
import { loadIdList, loadMatrix } from '../node/posteriors.js';
import { checkColumns, checkUtterances, rowCount, toMatrix } from '../frames/matrix.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import { shiftRanges } from '../frames/segments.js';
import { shardRange, shardUtterances } from '../node/shards.js';
import type { Matrix, RowRange, Shard, Utterance } from '../core/types.js';
import { showProgress } from './progress.js';

export interface PosteriorFileOptions {
  shard?: Shard;
  utterances?: string;
  oneUtterance?: boolean;
  classes?: string;
  dim?: number;
}

/** All the rows as one utterance, named after their file. */
export function wholeUtterance(path: string, matrix: Matrix): Utterance {
  return {
    id: basename(path)
      .replace(/\.\w+(\.gz)?$/, '')
      .replace(/\s+/g, '_'),
    start: 0,
    end: matrix.totalRows ?? rowCount(matrix),
  };
}

function load(path: string, options: PosteriorFileOptions, only?: RowRange): Matrix {
  const { utterances, classes, dim } = options;
  const loaded = loadMatrix(path, { dim, only, onProgress: showProgress('Reading') });
  const matrix = within(displayName(path), () => toMatrix(loaded, dim));
  if (utterances)
    matrix.utterances = withFile(utterances, (bytes) =>
      checkUtterances(readUtterances(bytes), matrix.totalRows ?? rowCount(matrix)),
    );
  if (options.oneUtterance) matrix.utterances ??= [wholeUtterance(path, matrix)];
  if (classes) matrix.columns = withFile(classes, (bytes) => checkColumns(readClassNames(bytes), matrix.dim));
  return matrix;
}

/**
 * Reads posteriors and the tables that describe them, blaming each fault on its own file. A shard first learns
 * how the file is laid out, and then holds only its own rows.
 */
export function loadPosteriors(path: string, options: PosteriorFileOptions): Matrix {
  const { shard } = options;
  if (!shard) return load(path, options);
  const { utterances: all, totalRows = 0, columns } = load(path, options, { start: 0, end: 0 });
  const places = all && shardUtterances(shard, all);
  const rowAt = (place: number): number => all![place]?.start ?? totalRows;
  const only = places ? { start: rowAt(places.start), end: rowAt(places.end) } : shardRange(shard, totalRows);
  const utterances = all && shiftRanges(all.slice(places!.start, places!.end), -only.start);
  return { ...load(path, { dim: options.dim }, only), utterances, columns, firstRow: only.start };
}

/** Ids of an index's rows. */
export function loadIds(path: string, index: PosteriorIndex): number[] {
  const ids = loadIdList(path);
  within(displayName(path), () => index.toRows(ids));
  return ids;
}
