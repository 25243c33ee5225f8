// The forms in which callers may pass rows.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { checkInteger } from '../core/options.js';
import { allocateArray } from '../core/memory.js';
import type { Matrix, Utterance } from '../core/types.js';

export const MAX_DIM = 65536;

/** A matrix, an array of rows, or one row. */
export type Rows =
  | (Omit<Matrix, 'data'> & { data: Float32Array | Float64Array | readonly number[] })
  | readonly ArrayLike<number>[]
  | Float32Array
  | Float64Array
  | readonly number[];

export function rowCount(matrix: Matrix): number {
  return matrix.data.length / matrix.dim;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Copies values to `data` at `offset`. A typed array would read null as 0 and "1" as 1. */
function copyNumbers(
  values: ArrayLike<unknown>,
  data: Float32Array,
  offset: number,
  dim: number,
): Float32Array {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value !== 'number') {
      const place = `row ${Math.floor((offset + i) / dim)}, column ${i % dim}`;
      throw new EarshotError(`${place} is ${quote(value)}, which is not a number; pass numbers only`);
    }
    data[offset + i] = value;
  }
  return data;
}

function toFloats(values: ArrayLike<unknown>, dim: number): Float32Array {
  if (values instanceof Float32Array) return values;
  return copyNumbers(values, allocateArray(Float32Array, values.length, 'the rows'), 0, dim);
}

function stack(rows: ArrayLike<ArrayLike<unknown>>): Matrix {
  const dim = rows[0].length;
  const data = allocateArray(Float32Array, rows.length * dim, 'the rows');
  for (let i = 0; i < rows.length; i++) {
    if (rows[i]?.length !== dim) {
      throw new EarshotError(
        `row ${i} has ${rows[i]?.length ?? 'no'} values, but row 0 has ${dim}; give every row the same width`,
      );
    }
    copyNumbers(rows[i], data, i * dim, dim);
  }
  return { data, dim };
}

/** A Float32Array is used as it is, never copied or changed. With `dim`, the width must match. */
export function toMatrix(rows: Rows, dim?: number): Matrix {
  let matrix: Matrix;
  if (isList(rows)) {
    if (rows.length === 0) return { data: new Float32Array(0), dim: dim ?? 1 };
    matrix = isList(rows[0])
      ? stack(rows as ArrayLike<number>[])
      : { data: toFloats(rows, rows.length), dim: rows.length };
  } else if (isList(rows?.data)) {
    checkInteger('dim', rows.dim, 1, 2 ** 31);
    if (rows.data.length % rows.dim !== 0) {
      throw new EarshotError(
        `${formatCount(rows.data.length)} values do not make whole rows of ${rows.dim}; check dim`,
      );
    }
    matrix = { ...rows, data: toFloats(rows.data, rows.dim) };
  } else throw new EarshotError('expected { data: Float32Array, dim }, an array of rows, or one row');

  if (dim !== undefined && matrix.dim !== dim) {
    throw new EarshotError(
      `the rows have ${matrix.dim} classes, but the index has ${dim}; use posteriors from the same network`,
    );
  }
  if (matrix.dim < 2 || matrix.dim > MAX_DIM) {
    throw new EarshotError(
      `the rows have width ${matrix.dim}; give one column for each of 2 to ${formatCount(MAX_DIM)} classes`,
    );
  }
  return matrix;
}

/** Utterances must cover the rows, in order. */
export function checkUtterances(utterances: Utterance[], rows: number): Utterance[] {
  let next = 0;
  for (const { id, start, end } of utterances) {
    if (start !== next || !Number.isInteger(end) || end < start) {
      throw new EarshotError(
        `utterance ${quote(id)} has rows ${start} to ${end}, but should start at row ${next}; list every utterance in order, with end excluded`,
      );
    }
    next = end;
  }
  if (next !== rows) {
    throw new EarshotError(
      `the utterances cover ${formatCount(next)} rows, but the matrix has ${formatCount(rows)}; use the table made for this matrix`,
    );
  }
  return utterances;
}

export function checkColumns(columns: string[], dim: number): string[] {
  if (columns.length === dim) return columns;
  throw new EarshotError(
    `there are ${columns.length} class names for ${dim} columns; give one name for each`,
  );
}

/** The matrix with its columns in the order of `names`, where both are named. */
export function orderColumns(matrix: Matrix, names?: readonly string[]): Matrix {
  const { data, dim, columns } = matrix;
  if (!columns || !names || columns.every((name, c) => name === names[c])) return matrix;
  const places = new Map(columns.map((name, c) => [name, c]));
  const sources = names.map((name) => places.get(name) ?? -1);
  // Names that are only spelled another way say nothing against the order.
  if (sources.every((source, c) => source < 0 || source === c)) return matrix;
  if (sources.includes(-1) || new Set(sources).size < dim) {
    throw new EarshotError(
      "the columns' names differ from the index's in order and in spelling; use the exemplars' names",
    );
  }
  return {
    ...matrix,
    data: data.map((_, at) => data[at - (at % dim) + sources[at % dim]]),
    columns: [...names],
  };
}

/** A matrix of the rows listed, each `stacked` of them side by side. */
export function takeRows({ data, dim }: Matrix, rows: Int32Array, stacked = 1): Matrix {
  const taken = allocateArray(Float32Array, rows.length * dim, 'a copy of the rows');
  for (let i = 0, end; i < rows.length; i = end) {
    for (end = i + 1; end < rows.length && rows[end] === rows[end - 1] + 1;) end++;
    taken.set(data.subarray(rows[i] * dim, (rows[end - 1] + 1) * dim), i * dim);
  }
  return { data: taken, dim: dim * stacked };
}
