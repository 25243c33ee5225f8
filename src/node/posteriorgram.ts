// Posteriors together with the files that describe them, whole or as one shard.

import { basename } from 'node:path';
import { within } from '../core/errors.js';
import { type OptionTypes, checkOptions, pickOptions } from '../core/options.js';
import type { Input, Label, Matrix, RowRange, Shard, Utterance } from '../core/types.js';
import { readClassNames } from '../formats/posteriors/label-table.js';
import { readUtterances } from '../formats/posteriors/utterance-table.js';
import { checkColumns, checkUtterances, rowCount } from '../frames/matrix.js';
import { type Posteriorgram, toPosteriorgram } from '../frames/posteriorgram.js';
import { shiftRanges } from '../frames/segments.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import { displayName, withFile } from './input.js';
import { type JobOptions, ofType, stage } from './jobs/job.js';
import { loadLabels, loadMatrix } from './posteriors.js';
import { shardRange, shardUtterances } from './shards.js';

export interface PosteriorFileOptions extends Pick<JobOptions, 'onProgress'> {
  /** A table of each utterance's rows and speaker. */
  utterances?: string;
  oneUtterance?: boolean;
  /** A file of the columns' names. */
  classes?: string;
  /** The number of classes, for sparse Kaldi posteriors. */
  dim?: number;
  input?: Input;
  frameShift?: number;
}

export const POSTERIOR_FILE_OPTIONS: OptionTypes<PosteriorFileOptions> = {
  ...ofType('string', 'utterances', 'classes', 'input'),
  ...ofType('number', 'dim', 'frameShift'),
  oneUtterance: 'boolean',
  onProgress: 'function',
};

/** The rows of a file, or of one shard of it. */
export interface FileRows {
  rows: Posteriorgram;
  firstRow: number;
  totalRows: number;
  /** Reads a file of labels for all rows, and gives those of these rows. */
  labelsFrom(path: string): ArrayLike<Label>;
}

/** All the rows as one utterance, named after their file. */
export function wholeUtterance(path: string, rows: number): Utterance {
  return {
    id: basename(path)
      .replace(/\.\w+(\.gz)?$/, '')
      .replace(/\s+/g, '_'),
    start: 0,
    end: rows,
  };
}

function load(path: string, options: PosteriorFileOptions, only?: RowRange): Matrix {
  const { utterances, classes, dim } = options;
  const matrix = loadMatrix(path, { dim, only, onProgress: stage(options, 'Reading') });
  const rows = matrix.totalRows ?? rowCount(matrix);
  if (utterances)
    matrix.utterances = withFile(utterances, (bytes) => checkUtterances(readUtterances(bytes), rows));
  if (options.oneUtterance) matrix.utterances ??= [wholeUtterance(path, rows)];
  if (classes)
    matrix.columns = withFile(classes, (bytes) =>
      checkColumns(readClassNames(bytes, { dim: matrix.dim }), matrix.dim),
    );
  return {
    ...matrix,
    input: options.input ?? matrix.input,
    frameShift: options.frameShift ?? matrix.frameShift,
  };
}

/** A shard first learns how the file is laid out, and then holds only its own rows. */
function loadShard(path: string, options: PosteriorFileOptions, shard: Shard): Matrix {
  const { utterances: all, totalRows = 0, columns } = load(path, options, { start: 0, end: 0 });
  const places = all && shardUtterances(shard, all);
  const rowAt = (place: number): number => all![place]?.start ?? totalRows;
  const only = places ? { start: rowAt(places.start), end: rowAt(places.end) } : shardRange(shard, totalRows);
  const utterances = all && shiftRanges(all.slice(places!.start, places!.end), -only.start);
  const own = load(path, { ...options, utterances: undefined, classes: undefined }, only);
  return { ...own, utterances, columns, firstRow: only.start };
}

/** With an index, the rows are read as its queries or its new rows. */
export function loadRows(
  path: string,
  options: PosteriorFileOptions & { shard?: Shard },
  index?: PosteriorIndex,
): FileRows {
  const settings = { ...pickOptions(options, POSTERIOR_FILE_OPTIONS), dim: index?.dim ?? options.dim };
  const matrix = options.shard ? loadShard(path, settings, options.shard) : load(path, settings);
  const { firstRow = 0 } = matrix;
  const rows = within(displayName(path), () => toPosteriorgram(matrix, { firstRow }, index));
  const { totalRows = rows.frames } = matrix;
  return {
    rows,
    firstRow,
    totalRows,
    labelsFrom: (labels) => loadLabels(labels, { ...rows, firstRow, totalRows }),
  };
}

/** Reads posteriors and the files that describe them, and blames each fault on its own file. */
export function loadPosteriors(path: string, options: PosteriorFileOptions = {}): Posteriorgram {
  return loadRows(path, checkOptions(options, POSTERIOR_FILE_OPTIONS)).rows;
}

/** The files that `loadRows` reads beside the posteriors, for a shard's record. */
export function filesBeside({
  utterances,
  classes,
}: PosteriorFileOptions): Record<string, string | undefined> {
  return { utterances, classes };
}
