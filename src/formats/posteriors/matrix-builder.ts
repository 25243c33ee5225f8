// Gathers a matrix whose size is not known until its end.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { allocateArray, availableBytes } from '../../core/memory.js';
import type { Matrix, RowRange, Utterance } from '../../core/types.js';
import { concatenate } from '../../core/byte-reader.js';

const BLOCK = 2 ** 20;

export interface RowChoice {
  /** Reads only these rows. The matrix still has all the utterances, and `totalRows`. */
  only?: RowRange;
}

/** A matrix's `source`, such as "CSV, 300 × 40, header on line 1". */
export function describeSource(format: string, shape: readonly number[], ...notes: string[]): string {
  return [format, shape.map(formatCount).join(' × '), ...notes].join(', ');
}

export class MatrixBuilder {
  dim = 0;
  rows = 0;
  private readonly blocks: Float32Array[] = [];
  private used = 0;
  private readonly utterances = new Map<string, Utterance>();
  private utteranceStart = 0;

  /** The rows passed over before the first that was kept, and those kept. */
  private before = 0;
  private kept = 0;

  /** If no more than `expected` values come, they need not be copied at the end. Unused room costs nothing. */
  constructor(
    private readonly only?: RowRange,
    private readonly expected = 0,
  ) {}

  private count(rows: number, dim: number): void {
    if (this.rows > 0 && dim !== this.dim) {
      throw new EarshotError(
        `it has ${dim} columns, but the rows before have ${this.dim}; give every row the same width`,
      );
    }
    this.dim = dim;
    this.rows += rows;
  }

  /** If none of the next `rows` is wanted, counts them and returns true. */
  passes(rows: number, dim: number): boolean {
    const { only } = this;
    if (!only || rows === 0 || Math.max(only.start, this.rows) < Math.min(only.end, this.rows + rows))
      return false;
    this.count(rows, dim);
    if (this.kept === 0) this.before = this.rows;
    return true;
  }

  /** Room for `rows` more rows, zeroed, for the caller to fill. */
  append(rows: number, dim: number): Float32Array {
    if (rows === 0) return new Float32Array(0);
    this.count(rows, dim);
    const length = rows * dim;
    if (this.used + length > (this.blocks.at(-1)?.length ?? -1)) {
      this.closeBlock();
      const { only, expected } = this;
      const hoped = only ? (only.end - only.start) * dim : expected;
      const first = hoped > BLOCK && hoped < Math.min(2 ** 32, availableBytes() / 4) ? hoped : 0;
      const room = Math.max(length, this.kept > 0 ? Math.min(BLOCK, 4 * this.kept * dim) : Math.floor(first));
      this.blocks.push(allocateArray(Float32Array, room, 'the matrix'));
    }
    this.kept += rows;
    return this.blocks.at(-1)!.subarray(this.used, (this.used += length));
  }

  private closeBlock(): void {
    if (this.blocks.length > 0) this.blocks.push(this.blocks.pop()!.subarray(0, this.used));
    this.used = 0;
  }

  /** Names the rows appended since the last call. */
  endUtterance(id: string): void {
    if (this.utterances.has(id))
      throw new EarshotError(`the key ${quote(id)} is used twice; give each utterance its own`);
    this.utterances.set(id, { id, start: this.utteranceStart, end: this.rows });
    this.utteranceStart = this.rows;
  }

  /** `format` and `notes` go into the matrix's `source`. */
  finish(format: string, ...notes: string[]): Matrix {
    if (this.rows === 0)
      throw new EarshotError('it holds no rows of numbers; check that the step that wrote it succeeded');
    this.closeBlock();
    const { blocks, dim, only, before } = this;
    const data =
      blocks.length === 1
        ? blocks[0]
        : concatenate(blocks, allocateArray(Float32Array, this.kept * dim, 'the matrix'));
    return {
      data,
      dim,
      source: describeSource(format, [this.rows, dim], ...notes),
      ...(only && {
        data: data.subarray((only.start - before) * dim, (only.end - before) * dim),
        totalRows: this.rows,
      }),
      ...(this.utterances.size > 0 && { utterances: [...this.utterances.values()] }),
    };
  }
}
