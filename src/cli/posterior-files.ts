import { basename } from 'node:path';
import { within } from '../errors.js';
import { readClassNames } from '../formats/label-table.js';
import { readUtterances } from '../formats/utterance-table.js';
import { displayName, withFile } from '../node/input.js';
import { loadMatrix } from '../node/posteriors.js';
import { checkColumns, checkUtterances, rowCount, toMatrix } from '../posteriors/matrix.js';
import type { Matrix, Utterance } from '../types.js';
import { showProgress } from './progress.js';

export interface PosteriorFileOptions {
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
    end: rowCount(matrix),
  };
}

/** Reads posteriors and the tables that describe them, blaming each fault on its own file. */
export function loadPosteriors(path: string, options: PosteriorFileOptions): Matrix {
  const { utterances, classes, dim } = options;
  const loaded = loadMatrix(path, { dim, onProgress: showProgress('Reading') });
  const matrix = within(displayName(path), () => toMatrix(loaded, dim));
  if (utterances)
    matrix.utterances = withFile(utterances, (bytes) =>
      checkUtterances(readUtterances(bytes), rowCount(matrix)),
    );
  if (options.oneUtterance) matrix.utterances ??= [wholeUtterance(path, matrix)];
  if (classes) matrix.columns = withFile(classes, (bytes) => checkColumns(readClassNames(bytes), matrix.dim));
  return matrix;
}
