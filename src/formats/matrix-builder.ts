// Gathers a matrix whose size is not known until its end.

import { EarshotError, quote } from '../errors.js';
import { allocateArray } from '../memory.js';
import type { Matrix, Utterance } from '../types.js';
import { concatenate } from './byte-reader.js';

const BLOCK = 2 ** 20;

export class MatrixBuilder {
  dim = 0;
  rows = 0;
  private readonly blocks: Float32Array[] = [];
  private used = 0;
  private readonly utterances = new Map<string, Utterance>();
  private utteranceStart = 0;

  /** Room for `rows` more rows, zeroed, for the caller to fill. */
  append(rows: number, dim: number): Float32Array {
    if (rows === 0) return new Float32Array(0);
    if (this.rows > 0 && dim !== this.dim) {
      throw new EarshotError(
        `it has ${dim} columns, but the rows before have ${this.dim}; give every row the same width`,
      );
    }
    const length = rows * dim;
    if (this.used + length > (this.blocks.at(-1)?.length ?? -1)) {
      this.closeBlock();
      this.blocks.push(
        allocateArray(Float32Array, Math.max(length, Math.min(BLOCK, 4 * this.rows * dim)), 'the matrix'),
      );
    }
    this.dim = dim;
    this.rows += rows;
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

  finish(): Matrix {
    if (this.rows === 0)
      throw new EarshotError('it holds no rows of numbers; check that the step that wrote it succeeded');
    this.closeBlock();
    const data =
      this.blocks.length > 1
        ? concatenate(this.blocks, allocateArray(Float32Array, this.rows * this.dim, 'the matrix'))
        : this.blocks[0];
    return {
      data,
      dim: this.dim,
      ...(this.utterances.size > 0 && { utterances: [...this.utterances.values()] }),
    };
  }
}
