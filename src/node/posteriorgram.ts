// Posteriors together with the files that describe them, whole or as one shard.

import { basename } from 'node:path';
import { EarshotError, quote, within } from '../core/errors.js';
import { type OptionTypes, checkOptions } from '../core/options.js';
import type { Label, Matrix, RowRange, Shard, Utterance } from '../core/types.js';
import { readClassNames } from '../formats/posteriors/label-table.js';
import { readUtterances } from '../formats/posteriors/utterance-table.js';
import { checkColumns, checkUtterances, rowCount } from '../frames/matrix.js';
import { Posteriorgram, type PosteriorgramOptions, toPosteriorgram } from '../frames/posteriorgram.js';
import { shiftRanges } from '../frames/segments.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import { displayName, withFile } from './input.js';
import { type JobOptions, ofType, refuseUnused, stage } from './jobs/job.js';
import { loadLabels, loadMatrix } from './posteriors.js';
import { shardRange, shardUtterances } from './shards.js';

export interface PosteriorFileOptions
  extends
    Pick<JobOptions, 'onProgress'>,
    Pick<PosteriorgramOptions, 'input' | 'transpose' | 'keepUniform' | 'frameShift'> {
  /** A table of each utterance's rows and speaker. */
  utterances?: string;
  oneUtterance?: boolean;
  /** A file of the columns' names. */
  classes?: string;
  /** The number of classes, for sparse Kaldi posteriors. */
  dim?: number;
  /** A file of the frames in each item of a padded batch. */
  lengths?: string;
}

export const POSTERIOR_FILE_OPTIONS: OptionTypes<PosteriorFileOptions> = {
  ...ofType('string', 'utterances', 'classes', 'lengths', 'input'),
  ...ofType('number', 'dim', 'frameShift'),
  ...ofType('boolean', 'oneUtterance', 'transpose', 'keepUniform'),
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

/** Words above the numbers are a header. Their count is checked against the batch later. */
function loadLengths(path: string): number[] {
  const values = Array.from(loadLabels(path), String);
  const first = values.findIndex((value) => /^-?\d/.test(value));
  return values.slice(Math.max(0, first)).map((value) => {
    if (/^\d/.test(value) && Number.isInteger(Number(value))) return Number(value);
    throw new EarshotError(
      `${displayName(path)}: ${quote(value)} is no count of frames; give a whole number for each item of the batch`,
    );
  });
}

/** The rows that a shard takes, and its utterances, counted from its first row. */
function cutShard(shard: Shard, rows: number, all?: Utterance[]): RowRange & { utterances?: Utterance[] } {
  if (!all) return shardRange(shard, rows);
  const places = shardUtterances(shard, all);
  const [start, end] = [places.start, places.end].map((place) => all[place]?.start ?? rows);
  return { start, end, utterances: shiftRanges(all.slice(places.start, places.end), -start) };
}

/** With an index, the rows are read as its queries or its new rows. A shard holds only its own rows, where it can. */
export function loadRows(
  path: string,
  options: PosteriorFileOptions & { shard?: Shard },
  index?: PosteriorIndex,
): FileRows {
  if (index) refuseUnused(options, ['dim', 'frameShift'], 'on a model that is already built');
  const { shard, input, transpose, keepUniform, frameShift, dim = index?.dim } = options;
  const lengths = options.lengths === undefined ? undefined : loadLengths(options.lengths);
  // Padding is cut as the file is read, unless the array must be turned first.
  const read = (only?: RowRange): Matrix =>
    loadMatrix(path, {
      dim,
      only,
      lengths: transpose ? undefined : lengths,
      onProgress: stage(options, 'Reading'),
    });
  const check = (matrix: Matrix, more: PosteriorgramOptions): Posteriorgram =>
    within(displayName(path), () =>
      toPosteriorgram(
        matrix,
        { input, transpose, keepUniform, frameShift, ...more },
        index && { dim: index.dim, input: index.input },
      ),
    );

  // Only all of an array shows whether it is classes × frames, so one that is wider than it is long is read whole.
  const layout = shard && !transpose ? read({ start: 0, end: 0 }) : undefined;
  const inPart =
    layout &&
    (transpose === false || layout.dim === dim || layout.dim < (layout.paddedLength ?? layout.totalRows!));
  const all: Matrix = inPart ? layout : check(read(), { lengths: transpose ? lengths : undefined });
  const { totalRows = rowCount(all) } = all;
  let { utterances, columns } = all;
  if (options.utterances)
    utterances = withFile(options.utterances, (bytes) => checkUtterances(readUtterances(bytes), totalRows));
  if (options.oneUtterance) utterances ??= [wholeUtterance(path, totalRows)];
  if (options.classes)
    columns = withFile(options.classes, (bytes) => checkColumns(readClassNames(bytes), all.dim));

  const {
    start,
    end,
    utterances: own,
  } = shard ? cutShard(shard, totalRows, utterances) : { start: 0, end: totalRows, utterances };
  const checked = inPart
    ? check(read({ start, end }), { utterances: own, firstRow: start, transpose: false })
    : new Posteriorgram({ ...all, data: all.data.subarray(start * all.dim, end * all.dim) });
  const rows = within(displayName(path), () => toPosteriorgram(checked, { utterances: own, columns }, index));
  return {
    rows,
    firstRow: start,
    totalRows,
    labelsFrom: (labels) => loadLabels(labels, { ...rows, firstRow: start, totalRows }),
  };
}

/** Reads posteriors and the files that describe them, and blames each fault on its own file. */
export function loadPosteriors(path: string, options: PosteriorFileOptions = {}): Posteriorgram {
  return loadRows(path, checkOptions(options, POSTERIOR_FILE_OPTIONS)).rows;
}

/** The files that `loadRows` reads beside the posteriors, for a shard's record. */
export function filesBeside(options: PosteriorFileOptions): Record<string, string | undefined> {
  return { utterances: options.utterances, classes: options.classes, lengths: options.lengths };
}
