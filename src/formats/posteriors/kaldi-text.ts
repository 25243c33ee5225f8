// One value of a text Kaldi archive, from just after its key.

import { EarshotError, quote } from '../../core/errors.js';
import type { KaldiValue, SparseRows } from './kaldi-value.js';
import { MatrixBuilder } from './matrix-builder.js';
import { scanRow } from './number-rows.js';
import { parseNumber } from '../numbers.js';

function parseNumbers(text: string): number[] {
  return (text.match(/\S+/g) ?? []).map((cell) => {
    const value = parseNumber(cell);
    if (value === undefined)
      throw new EarshotError(
        `${quote(cell)} is not a number; mend it, or add the ] that ends the matrix before`,
      );
    return value;
  });
}

/** `[ class weight class weight ] [ ... ]`, or undefined if the text is not that. */
function parsePosterior(text: string): SparseRows | undefined {
  const sparse: SparseRows = { ends: [], classes: [], weights: [] };
  for (const frame of text.split(']').slice(0, -1)) {
    const values = parseNumbers(frame.replace('[', ' '));
    for (let i = 0; i < values.length; i += 2) {
      if (i + 1 === values.length || !Number.isInteger(values[i]) || values[i] < 0) return undefined;
      sparse.classes.push(values[i]);
      sparse.weights.push(values[i + 1]);
    }
    sparse.ends.push(sparse.classes.length);
  }
  return sparse;
}

/** `first` is the rest of the key's line, and `next` gives the lines after it. */
export function readTextValue(first: string, next: () => string | undefined): KaldiValue {
  let line: string | undefined = first.trim();
  if (/^(\[\s*\])?$/.test(line)) return { ends: [], classes: [], weights: [] };
  if (line[0] !== '[')
    throw new EarshotError('no [ follows the key; give matrices or posteriors here, not labels');
  // Kaldi starts a matrix on a new line, and keeps posteriors on the key's.
  const sparse = line.endsWith(']') && parsePosterior(line);
  if (sparse) return sparse;
  if (line.includes('[', 1))
    throw new EarshotError('its posteriors are cut short or malformed; each frame is [ class weight ... ]');

  const builder = new MatrixBuilder();
  let row = new Float32Array(0);
  for (line = line.slice(1); line !== undefined; line = next()?.trimEnd()) {
    const closed = line.endsWith(']');
    const text = closed ? line.slice(0, -1) : line;
    if (text.trim()) {
      if (!scanRow(text, ' ', row)) row = Float32Array.from(parseNumbers(text));
      builder.append(1, row.length).set(row);
    }
    if (closed)
      return {
        rows: builder.rows,
        dim: builder.dim,
        fill: (data) => builder.rows && data.set(builder.finish('text').data),
      };
  }
  throw new EarshotError('the file is truncated: no ] ends the matrix; copy or write it again');
}
