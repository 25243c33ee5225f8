// The array by which an .npz says what its posteriors are: one string of JSON. Every other array is then an utterance.

import type { ByteReader } from '../../core/byte-reader.js';
import { EarshotError } from '../../core/errors.js';
import type { Matrix } from '../../core/types.js';
import { type NpyHeader, type NpyValues, readNpyLabels } from './npy.js';

export const DESCRIPTION = '__earshot__';
const VERSION = 1;

export type Description = Pick<Matrix, 'input' | 'frameShift' | 'blank' | 'columns'>;
export type NamedArray = [name: string, [values: NpyValues, shape: number[]]];

/** The values are checked later, with the posteriors that they describe. */
export function readDescription(reader: ByteReader, header: NpyHeader): Description {
  let stored;
  try {
    stored = JSON.parse(String(readNpyLabels(reader, { ...header, shape: [1] })[0]));
  } catch {
    // It is refused below.
  }
  if (stored?.version > VERSION)
    throw new EarshotError('it is from a newer earshot; upgrade', { code: 'UNSUPPORTED' });
  const { version, input, frameShift, blank, columns } = stored ?? {};
  const named =
    columns === undefined || (Array.isArray(columns) && columns.every((name) => typeof name === 'string'));
  if (version === VERSION && named) return { input, frameShift, blank, columns };
  throw new EarshotError(`its array ${DESCRIPTION} is damaged; write the posteriors again`);
}

/** The arrays of an .npz that describes itself. Each utterance is taken from `utterances` only as it is written. */
export function* describedArrays(
  { input, frameShift, blank, columns }: Description,
  utterances: Iterable<[id: string, rows: Matrix]>,
): Generator<NamedArray> {
  yield [DESCRIPTION, [[JSON.stringify({ version: VERSION, input, frameShift, blank, columns })], []]];
  for (const [id, { data, dim }] of utterances) yield [id, [data, [data.length / dim, dim]]];
}
