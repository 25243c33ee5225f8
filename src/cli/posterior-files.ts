import { within } from '../errors.js';
import { readClassNames } from '../formats/label-table.js';
import { readUtterances } from '../formats/utterance-table.js';
import { displayName, withFile } from '../node/input.js';
import { loadMatrix } from '../node/posteriors.js';
import { checkColumns, checkUtterances, rowCount, toMatrix } from '../posteriors/matrix.js';
import type { Matrix } from '../types.js';
import { showProgress } from './progress.js';

export interface PosteriorFileOptions {
  utterances?: string;
  classes?: string;
  dim?: number;
}

/** Reads posteriors and the tables that describe them, blaming each fault on its own file. */
export function loadPosteriors(path: string, { utterances, classes, dim }: PosteriorFileOptions): Matrix {
  const loaded = loadMatrix(path, { dim, onProgress: showProgress('Reading') });
  const matrix = within(displayName(path), () => toMatrix(loaded, dim));
  if (utterances)
    matrix.utterances = withFile(utterances, (bytes) =>
      checkUtterances(readUtterances(bytes), rowCount(matrix)),
    );
  if (classes) matrix.columns = withFile(classes, (bytes) => checkColumns(readClassNames(bytes), matrix.dim));
  return matrix;
}
