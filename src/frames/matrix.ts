// The forms in which callers may pass rows, and how each becomes a matrix. Nothing here looks at the values.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { allocateArray } from '../core/memory.js';
import { checkInteger, option } from '../core/options.js';
import type { Matrix, Utterance } from '../core/types.js';

type Values = Float32Array | Float64Array | readonly number[];

/** The number of frames in each item of a padded batch. */
export type Lengths = ArrayLike<number | bigint>;

/** As onnxruntime and transformers.js give one: frames × classes, or batch × frames × classes. */
export interface Tensor extends Omit<Matrix, 'data' | 'dim' | 'dims'> {
  data: ArrayLike<number>;
  dims: readonly number[];
  lengths?: Lengths;
}

/** A matrix, a tensor, an array of rows, or one row. */
export type Rows = (Omit<Matrix, 'data'> & { data: Values }) | Tensor | readonly ArrayLike<number>[] | Values;

export function rowCount(matrix: Pick<Matrix, 'data' | 'dim'>): number {
  return matrix.data.length / matrix.dim;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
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

function checkDims({ data, dims, type }: Tensor & { type?: string }): void {
  if (type === 'float16' && data instanceof Uint16Array)
    throw new EarshotError('the tensor holds float16 values as raw bits; convert it to float32');
  const whole = Array.isArray(dims) && dims.every((size) => Number.isInteger(size) && size >= 0);
  if (!whole || dims.length < 1 || dims.length > 3 || dims.reduce((a, b) => a * b) !== data.length) {
    throw new EarshotError(
      `dims is ${quote(dims)} for ${formatCount(data.length)} values; give frames × classes, or batch × frames × classes`,
    );
  }
}

/** A Float32Array is used as it is, never copied or changed. An empty list has the width `emptyDim`. */
export function toMatrix(rows: Rows, emptyDim = 2): Matrix {
  if (isList(rows)) {
    if (rows.length === 0) return { data: new Float32Array(0), dim: emptyDim };
    return isList(rows[0])
      ? stack(rows as ArrayLike<number>[])
      : { data: toFloats(rows, rows.length), dim: rows.length };
  }
  if (!isList(rows?.data))
    throw new EarshotError(
      'expected { data, dim }, a tensor with { data, dims }, an array of rows, or one row',
    );
  // A tensor's fields may be getters, which spreading it would miss.
  const { data, dims, utterances, columns, input, frameShift, blank, source } = rows;
  if (dims) checkDims(rows as Tensor);
  const dim = checkInteger('dim', dims?.at(-1) ?? (rows as Matrix).dim, 1, 2 ** 31);
  if (data.length % dim !== 0)
    throw new EarshotError(`${formatCount(data.length)} values do not make whole rows of ${dim}; check dim`);
  return { data: toFloats(data, dim), dim, dims, utterances, columns, input, frameShift, blank, source };
}

/** Swaps the last two axes. */
export function transpose(matrix: Matrix): Matrix {
  const { data, dim, dims = [] } = matrix;
  const height = dims.at(-2) ?? rowCount(matrix);
  const swapped = allocateArray(Float32Array, data.length, 'the transposed rows');
  for (let first = 0; first < data.length; first += height * dim) {
    for (let column = 0, to = first; column < dim; column++)
      for (let row = 0; row < height; row++) swapped[to++] = data[first + row * dim + column];
  }
  return { ...matrix, data: swapped, dim: height, dims: [...dims.slice(0, -2), dim, height] };
}

/** The utterances of a batch of `items` × `frames` rows once its padding is cut off, named by their number. */
export function batchUtterances(items: number, frames: number, lengths?: Lengths): Utterance[] {
  if (lengths && lengths.length !== items) {
    throw new EarshotError(
      `${option('lengths')} has ${lengths.length ?? 'no'} values, but the batch has ${formatCount(items)} items; give one for each, with the batch as the first axis`,
    );
  }
  let end = 0;
  return Array.from({ length: items }, (_, item) => {
    const length = checkInteger(`the length of item ${item}`, Number(lengths?.[item] ?? frames), 0, frames);
    return { id: String(item), start: end, end: (end += length) };
  });
}

/** A batch as utterances, without its padding. With `lengths`, any other matrix is a batch of equal items. */
export function unbatch(matrix: Matrix, lengths?: Lengths): Matrix {
  const { dims } = matrix;
  if (dims?.length !== 3 && !lengths) return matrix;
  const plain = { ...matrix, dims: undefined };
  const items = dims?.length === 3 ? dims[0] : lengths!.length;
  const frames = rowCount(matrix) / items || 0;
  if (!Number.isInteger(frames)) {
    throw new EarshotError(
      `${formatCount(rowCount(matrix))} rows are not a batch of ${items} equal items; check ${option('lengths')}`,
    );
  }
  const utterances = batchUtterances(items, frames, lengths);
  const [{ dim }, rows] = [matrix, utterances.at(-1)?.end ?? 0];
  if (rows < items * frames) {
    plain.data = allocateArray(Float32Array, rows * dim, 'the rows');
    for (const [item, { start, end }] of utterances.entries())
      plain.data.set(
        matrix.data.subarray(item * frames * dim, (item * frames + end - start) * dim),
        start * dim,
      );
  }
  return { ...plain, utterances: matrix.utterances ?? utterances, paddedLength: frames };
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
  const { data, dim, columns, blank } = matrix;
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
    blank: blank === undefined ? blank : sources.indexOf(blank),
  };
}

/** A matrix of the rows listed, each `stacked` of them side by side. */
export function takeRows({ data, dim, input }: Matrix, rows: Int32Array, stacked = 1): Matrix {
  const taken = allocateArray(Float32Array, rows.length * dim, 'a copy of the rows');
  for (let i = 0, end; i < rows.length; i = end) {
    for (end = i + 1; end < rows.length && rows[end] === rows[end - 1] + 1;) end++;
    taken.set(data.subarray(rows[i] * dim, (rows[end - 1] + 1) * dim), i * dim);
  }
  return { data: taken, dim: dim * stacked, input };
}

/** The column of a row's greatest value. */
export function argmax({ data, dim }: Matrix, row: number): number {
  const first = row * dim;
  let best = first;
  for (let at = first + 1; at < first + dim; at++) if (data[at] > data[best]) best = at;
  return best - first;
}
