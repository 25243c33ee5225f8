// Posteriors and their keys as plain matrices, to look at.

import { checkInteger, checkOptions } from '../core/options.js';
import type { Quantized } from '../core/types.js';
import type { Rows } from '../frames/matrix.js';
import { ROW_OPTIONS, type RowOptions, toPosteriorgram } from '../frames/posteriorgram.js';
import { RowBuffer } from '../frames/row-buffer.js';
import { posteriorModule } from '../wasm/search.js';

/** The hashing paper's equation 1. `bits` is 1 by default. */
export function quantize(rows: Rows, options: RowOptions & { bits?: number } = {}): Quantized {
  checkOptions(options, { ...ROW_OPTIONS, bits: 'number' });
  const bits = checkInteger('bits', options.bits ?? 1, 1, 4);
  const posteriors = toPosteriorgram(rows, options).toProbabilities();
  const { dim } = posteriors;
  const levels = new Uint8Array(posteriors.data.length);
  posteriorModule().borrow((workspace) => {
    const buffer = new RowBuffer(workspace, dim);
    const bytes = workspace.kernels.keyBytes(dim, bits);
    const keys = workspace.allocate(buffer.capacity * bytes);
    const plane = 2 * Math.ceil(dim / 16);
    buffer.each(posteriors, 0, posteriors.frames, (start, count) => {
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
