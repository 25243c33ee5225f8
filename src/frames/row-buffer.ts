// Carries rows into a workspace, a chunk at a time, as probabilities.

import type { Input, Matrix } from '../core/types.js';
import { LOGITS, LOG_PROBABILITIES, PROBABILITIES, type PosteriorWorkspace } from '../wasm/search.js';
import type { Pointer } from '../wasm/workspace.js';

/** The kernels' code for each kind of values. */
export const INPUT_CODES: Record<Input, number> = {
  probabilities: PROBABILITIES,
  'log-probabilities': LOG_PROBABILITIES,
  logits: LOGITS,
};
export const INPUTS = Object.keys(INPUT_CODES) as readonly Input[];

export const METRICS = ['cosine', 'hellinger'] as const;
export type SearchMetric = (typeof METRICS)[number];

/** Rows that have been checked: a Posteriorgram, or a worker's copy of one. */
export type CheckedRows = Matrix & { input: Input };

export class RowBuffer {
  /** Rows in a chunk: enough to share each leaf among many queries, few enough to stay in the cache. */
  readonly capacity: number;
  readonly pointer: Pointer;

  /** For the Hellinger metric, rows arrive as the square roots of their probabilities. */
  constructor(
    private readonly workspace: PosteriorWorkspace,
    private readonly dim: number,
    private readonly metric?: SearchMetric,
  ) {
    this.capacity = Math.max(16, Math.min(256, Math.floor(2 ** 17 / dim)));
    this.pointer = workspace.allocate(this.capacity * dim * 4);
  }

  /** Copies rows `start` to `start + count` as they are, or the rows that `order` lists at those places. */
  copy(data: Float32Array, start: number, count: number, order?: Int32Array): void {
    const { dim } = this;
    const { f32 } = this.workspace;
    let to = this.pointer / 4;
    if (!order)
      return f32.set(
        count * dim === data.length ? data : data.subarray(start * dim, (start + count) * dim),
        to,
      );
    for (let i = start; i < start + count; i++)
      for (let from = order[i] * dim, end = from + dim; from < end; from++) f32[to++] = data[from];
  }

  /** Copies those rows, and converts them. */
  load({ data, dim, input }: CheckedRows, start: number, count: number, order?: Int32Array): void {
    const { kernels } = this.workspace;
    this.copy(data, start, count, order);
    if (input !== 'probabilities') kernels.toProbabilities(this.pointer, count, dim, INPUT_CODES[input]);
    if (this.metric === 'hellinger') kernels.takeRoots(this.pointer, count * dim);
  }

  /** Loads rows `first` to `end` in order, and calls `use` on each chunk. */
  each(rows: CheckedRows, first: number, end: number, use: (start: number, count: number) => void): void {
    for (let start = first; start < end; start += this.capacity) {
      const count = Math.min(this.capacity, end - start);
      this.load(rows, start, count);
      use(start, count);
    }
  }
}
