// Posteriors and their keys as plain matrices, to look at.

import { checkChoice, checkInteger } from '../core/options.js';
import { allocateArray } from '../core/memory.js';
import type { Matrix, Quantized } from '../core/types.js';
import { posteriorModule } from '../wasm/search.js';
import { type Rows, rowCount, toMatrix } from '../frames/matrix.js';
import type { BuildOptions } from './posterior-index.js';
import { INPUTS, type Input, RowBuffer, checkRows } from '../frames/row-buffer.js';

/** Checks every row, and gives a copy that holds probabilities. */
export function toProbabilities(rows: Rows, input: Input = 'probabilities'): Matrix {
  const posteriors = { ...toMatrix(rows), input: checkChoice('input', input, INPUTS) };
  const { dim, columns, utterances } = posteriors;
  const data = allocateArray(Float32Array, posteriors.data.length, 'the probabilities');
  checkRows(posteriors, (chunk, start) => data.set(chunk, start * dim));
  return { data, dim, columns, utterances };
}

/** The paper's equation 1. `bits` is 1 by default. */
export function quantize(rows: Rows, options: Pick<BuildOptions, 'bits' | 'input'> = {}): Quantized {
  const bits = checkInteger('bits', options.bits ?? 1, 1, 4);
  const posteriors = toProbabilities(rows, options.input);
  const { dim } = posteriors;
  const levels = new Uint8Array(posteriors.data.length);
  posteriorModule().borrow((workspace) => {
    const buffer = new RowBuffer(workspace, dim);
    const bytes = workspace.kernels.keyBytes(dim, bits);
    const keys = workspace.allocate(buffer.capacity * bytes);
    const plane = 2 * Math.ceil(dim / 16);
    buffer.each({ ...posteriors, input: 'probabilities' }, 0, rowCount(posteriors), (start, count) => {
      workspace.kernels.packKeys(buffer.pointer, count, dim, bits, keys);
      // A class's level is the number of planes that have its bit.
      for (let at = 0; at < count * dim; at++) {
        const [key, c] = [keys + Math.floor(at / dim) * bytes, at % dim];
        for (let i = 0; i < 2 ** bits - 1; i++)
          levels[start * dim + at] += (workspace.u8[key + i * plane + (c >> 3)] >> (c & 7)) & 1;
      }
    });
  });
  return { posteriors, levels, bits };
}
