// The table at the start of a safetensors file: its length in eight bytes, and then JSON. The values follow it.

import { ByteReader, type Bytes, viewOf } from '../core/byte-reader.js';
import { EarshotError } from '../core/errors.js';

const LONGEST_TABLE = 2 ** 26;

export interface StoredTensor {
  dtype: string;
  shape: number[];
  /** In bytes, from the start of the file. */
  offset: number;
  length: number;
}

export function damagedWeights(): EarshotError {
  return new EarshotError('its weights are damaged or cut short; delete them, and fetch them again', {
    code: 'DAMAGED_MODEL',
  });
}

/** Reads the table alone, and checks that the file is as long as the table says. */
export function readTensorTable(bytes: Bytes): Map<string, StoredTensor> {
  const reader = new ByteReader(bytes);
  const size = reader.remaining;
  const tensors = new Map<string, StoredTensor>();
  try {
    const length = Number(viewOf(reader.take(8)).getBigUint64(0, true));
    if (length > Math.min(LONGEST_TABLE, size)) throw damagedWeights();
    const text = new Uint8Array(length);
    reader.fill(text);
    const { __metadata__: _, ...table } = JSON.parse(new TextDecoder().decode(text));
    for (const name in table) {
      const { dtype, shape, data_offsets: ends } = table[name];
      if (!(8 + length + ends[1] <= size) || !shape.every(Number.isInteger)) throw damagedWeights();
      tensors.set(name, { dtype, shape, offset: 8 + length + ends[0], length: ends[1] - ends[0] });
    }
  } catch {
    throw damagedWeights();
  }
  return tensors;
}
