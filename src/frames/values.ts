// What the values say about a matrix: whether its rows are frames of posteriors at all.

import { EarshotError, quote } from '../core/errors.js';
import { option } from '../core/options.js';
import type { Input, Matrix } from '../core/types.js';
import { posteriorModule } from '../wasm/search.js';
import { rowCount } from './matrix.js';
import { INPUT_CODES, RowBuffer } from './row-buffer.js';

/** No network gives this many equal values in whole rows by chance. */
const PADDING_VALUES = 8;
/** Hugging Face pads logits and labels with this. */
export const PADDING = -100;
/** Values checked between two chances for other work to run: about a millisecond. */
const STEP_VALUES = 2 ** 21;

/** Whether `count` values, `step` apart from `first` on, are a probability distribution. */
function sumsToOne(data: Float32Array, first: number, count: number, step: number, input: Input): boolean {
  let sum = 0;
  for (let i = 0; i < count && sum >= 0 && sum < 1.02; i++)
    sum += input === 'probabilities' ? data[first + i * step] : Math.exp(data[first + i * step]);
  return Math.abs(sum - 1) < 0.02;
}

/** Whether the columns are distributions and the rows are not. Logits have no sum to tell by. */
export function isClassesByFrames(matrix: Matrix, input: Input): boolean {
  const { data, dim, dims } = matrix;
  const height = dims?.at(-2) ?? rowCount(matrix);
  if (height < 2 || dim < 4 || data.length === 0) return false;
  for (let column = 0; column < Math.min(dim, 16); column++)
    if (!sumsToOne(data, column, height, dim, input)) return false;
  for (let row = 0; row < Math.min(height, 16); row++)
    if (!sumsToOne(data, row * dim, dim, 1, input)) return true;
  return false;
}

/** Any values are valid logits, so probabilities handed to a model built from logits would pass unseen. */
export function refuseProbabilitiesAsLogits(rows: Matrix): void {
  const { data, dim } = rows;
  const start = data.subarray(0, 64 * dim);
  if (start.length === 0 || start.some((value) => value < 0)) return;
  for (let at = 0; at < start.length; at += dim) if (!sumsToOne(start, at, dim, 1, 'probabilities')) return;
  throw new EarshotError(
    `the index was built from logits, but these rows look like probabilities; set ${option('input', 'probabilities')} or ${option('input', 'logits')}`,
    { code: 'AMBIGUOUS_INPUT' },
  );
}

const CUT_PADDING = `cut padding off, or give the frames in each item of the batch with ${option('lengths')}`;

/** Why a row is no posterior, and the mend. */
function faultIn(row: Float32Array, input: Input): string {
  const at = (wrong: (value: number) => boolean): string | undefined => {
    const column = row.findIndex(wrong);
    return column < 0 ? undefined : `holds ${Number(row[column].toPrecision(6))} in column ${column}`;
  };
  if (row.every((value) => Object.is(value, row[0]))) {
    const cause =
      input === 'probabilities' || !(row[0] < 0) ? 'no posterior' : 'probability zero for every class';
    return `is all ${row[0] === 0 ? 'zeros' : row[0]}, which is ${cause}; remove that row or, if it is padding, ${CUT_PADDING}`;
  }
  let fault = at((value) => Number.isNaN(value) || value === Infinity);
  if (fault) return `${fault}; mend or remove that row`;
  if (input === 'probabilities' && (fault = at((value) => value < 0)))
    return `${fault}, but probabilities cannot be negative; for logarithms set ${option('input', 'log-probabilities')}, for raw scores ${option('input', 'logits')}`;
  if (input === 'log-probabilities' && (fault = at((value) => value > 0)))
    return `${fault}, but log-probabilities cannot be positive; set ${option('input', 'probabilities')} or ${option('input', 'logits')}`;
  return 'has probability zero for every class; remove that row';
}

/** Whether a row of equal values is padding, which is so if it starts a long enough run of them among other rows. */
function isPadding({ data, dim }: Matrix, row: number, input: Input): boolean {
  const [first, value] = [row * dim, data[row * dim]];
  if (value <= PADDING || (value === 0 && input === 'log-probabilities')) return true;
  const length = Math.ceil(PADDING_VALUES / dim) * dim;
  return (
    first + length <= data.length && data.subarray(first, first + length).every((other) => other === value)
  );
}

export interface ValueChecks {
  /** Whether rows of equal values are to be taken as frames. */
  keepUniform?: boolean;
  /** What messages call the first row. */
  firstRow?: number;
}

/** Refuses the first row that is invalid or is padding. It yields now and then, so that a caller can let other work run. */
export function* checkValues(matrix: Matrix, input: Input, checks: ValueChecks): Generator<void, void> {
  const { data, dim, utterances } = matrix;
  const nameOf = (row: number): string => {
    const own = utterances?.find(({ end }) => row < end);
    const place = own ? `utterance ${quote(own.id)}, frame ${row - own.start}` : 'counting from 0';
    return `row ${(checks.firstRow ?? 0) + row} (${place})`;
  };
  // Where all values are one ordinary number, there is nothing that they could be padding.
  const keepUniform =
    checks.keepUniform || (data[0] > PADDING && data[0] !== 0 && data.every((value) => value === data[0]));
  const rows = rowCount(matrix);
  const workspace = posteriorModule().acquire();
  try {
    const buffer = new RowBuffer(workspace, dim);
    const { firstInvalidRow, firstUniformRow } = workspace.kernels;
    for (let start = 0, due = STEP_VALUES; start < rows; start += buffer.capacity) {
      const count = Math.min(buffer.capacity, rows - start);
      buffer.copy(data, start, count);
      const valid = firstInvalidRow(buffer.pointer, count, dim, INPUT_CODES[input]);
      for (
        let row = 0;
        !keepUniform && (row = firstUniformRow(buffer.pointer, row, valid, dim)) < valid;
        row++
      ) {
        if (!isPadding(matrix, start + row, input)) continue;
        throw new EarshotError(
          `${nameOf(start + row)} is all ${Number(data[(start + row) * dim].toPrecision(6))}, as padding is; ${CUT_PADDING}; if such rows are real frames, set ${option('keepUniform', true)}`,
          { code: 'AMBIGUOUS_INPUT' },
        );
      }
      const row = start + valid;
      if (valid < count)
        throw new EarshotError(`${nameOf(row)} ${faultIn(data.subarray(row * dim, (row + 1) * dim), input)}`);
      if (start * dim < due) continue;
      due += STEP_VALUES;
      yield;
    }
  } finally {
    workspace.release();
  }
}
