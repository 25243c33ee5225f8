// Carries rows into a workspace, a chunk at a time, as checked probabilities.

import { EarshotError, quote } from '../core/errors.js';
import type { Matrix } from '../core/types.js';
import { type PosteriorWorkspace, posteriorModule } from '../wasm/search.js';
import type { Pointer } from '../wasm/workspace.js';
import { rowCount } from './matrix.js';

/** In the order of the kernel's codes. */
export const INPUTS = ['probabilities', 'log-probabilities', 'logits'] as const;
export type Input = (typeof INPUTS)[number];

export const METRICS = ['cosine', 'hellinger'] as const;
export type SearchMetric = (typeof METRICS)[number];

/** Rows and how to read their values. */
export interface Posteriors extends Matrix {
  input: Input;
}

function setInput(input: Input): string {
  return `set input: '${input}' (--input ${input})`;
}

function faultIn(row: Float32Array, input: Input): string {
  const at = (wrong: (value: number) => boolean): string | undefined => {
    const column = row.findIndex(wrong);
    return column < 0 ? undefined : `holds ${Number(row[column].toPrecision(6))} in column ${column}`;
  };
  let fault = at((value) => Number.isNaN(value) || value === Infinity);
  if (fault) return `${fault}; mend or remove that row`;
  if (input === 'probabilities' && (fault = at((value) => value < 0))) {
    return `${fault}, but probabilities cannot be negative; for logarithms ${setInput('log-probabilities')}, for raw scores ${setInput('logits')}`;
  }
  if (input === 'log-probabilities' && (fault = at((value) => value > 0))) {
    return `${fault}, but log-probabilities cannot be positive; ${setInput('probabilities')} or ${setInput('logits')}`;
  }
  return `${input === 'probabilities' ? 'is all zeros' : 'has probability zero for every class'}, so it has no direction; remove that row`;
}

function invalidRow({ data, dim, input, utterances, firstRow = 0 }: Posteriors, row: number): EarshotError {
  const utterance = utterances?.find(({ end }) => row < end);
  const place = utterance
    ? `utterance ${quote(utterance.id)}, frame ${row - utterance.start}`
    : 'counting from 0';
  return new EarshotError(
    `row ${firstRow + row} (${place}) ${faultIn(data.subarray(row * dim, (row + 1) * dim), input)}`,
  );
}

/** Any values are valid logits, so probabilities handed to a model built from logits would pass unseen. */
export function refuseProbabilitiesAsLogits(rows: Matrix): void {
  const checked = Math.min(rowCount(rows), 64);
  for (let i = 0; i < checked; i++) {
    const row = rows.data.subarray(i * rows.dim, (i + 1) * rows.dim);
    if (row.some((value) => value < 0) || !(Math.abs(row.reduce((sum, value) => sum + value) - 1) < 0.05))
      return;
  }
  if (checked > 0) {
    throw new EarshotError(
      `the index was built from logits, but these rows look like probabilities; ${setInput('probabilities')} or ${setInput('logits')}`,
    );
  }
}

export class RowBuffer {
  /** Rows in a chunk: enough to share each leaf among many queries, few enough to stay in the cache. */
  readonly capacity: number;
  readonly pointer: Pointer;

  /** For the Hellinger metric, rows arrive as the square roots of their probabilities. */
  constructor(
    private readonly workspace: PosteriorWorkspace,
    dim: number,
    private readonly metric?: SearchMetric,
  ) {
    this.capacity = Math.max(16, Math.min(256, Math.floor(2 ** 17 / dim)));
    this.pointer = workspace.allocate(this.capacity * dim * 4);
  }

  /** Loads rows `start` to `start + count`, or the rows that `order` lists at those places. */
  load(rows: Posteriors, start: number, count: number, order?: Int32Array): void {
    const { data, dim } = rows;
    const { f32, kernels } = this.workspace;
    let to = this.pointer / 4;
    if (order) {
      for (let i = start; i < start + count; i++) {
        for (let from = order[i] * dim, end = from + dim; from < end; from++) f32[to++] = data[from];
      }
    } else
      f32.set(count * dim === data.length ? data : data.subarray(start * dim, (start + count) * dim), to);
    const invalid = kernels.toProbabilities(this.pointer, count, dim, INPUTS.indexOf(rows.input));
    if (invalid >= 0) throw invalidRow(rows, order ? order[start + invalid] : start + invalid);
    if (this.metric === 'hellinger') kernels.takeRoots(this.pointer, count * dim);
  }

  /** Loads rows `first` to `end` in order, and calls `use` on each chunk. */
  each(rows: Posteriors, first: number, end: number, use: (start: number, count: number) => void): void {
    for (let start = first; start < end; start += this.capacity) {
      const count = Math.min(this.capacity, end - start);
      this.load(rows, start, count);
      use(start, count);
    }
  }
}

/** Checks every row, and lets `use` see each chunk as probabilities. */
export function checkRows(rows: Posteriors, use?: (chunk: Float32Array, start: number) => void): void {
  posteriorModule().borrow((workspace) => {
    const buffer = new RowBuffer(workspace, rows.dim);
    buffer.each(rows, 0, rowCount(rows), (start, count) =>
      use?.(workspace.floats(buffer.pointer, count * rows.dim), start),
    );
  });
}
