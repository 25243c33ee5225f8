// Integers in few bytes: zigzag, then seven bits a byte, lowest first, with the top bit set while more follow.

import { allocateArray } from './memory.js';
import { type ModelReader, damagedModel } from './model-file.js';

/** With `deltas`, each is stored less the one before. */
export function packIntegers(values: ArrayLike<number>, deltas = false): Uint8Array {
  const bytes = new Uint8Array(5 * values.length);
  let at = 0;
  for (let i = 0; i < values.length; i++) {
    const value = deltas && i > 0 ? values[i] - values[i - 1] : values[i];
    let rest = ((value << 1) ^ (value >> 31)) >>> 0;
    for (; rest > 127; rest >>>= 7) bytes[at++] = rest | 128;
    bytes[at++] = rest;
  }
  return bytes.slice(0, at);
}

/** Fills `values`. Each is multiplied by `unit`. */
function unpackIntegers<T extends Int32Array | Float32Array>(
  bytes: Uint8Array,
  values: T,
  { deltas = false, unit = 1 } = {},
): T {
  let at = 0;
  for (let i = 0, last = 0; i < values.length; i++) {
    let byte = bytes[at++];
    let zigzag = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) zigzag |= ((byte = bytes[at++]) & 127) << shift;
    last = ((deltas ? last : 0) + ((zigzag >>> 1) ^ -(zigzag & 1))) | 0;
    values[i] = last * unit;
  }
  if (at !== bytes.length) throw damagedModel('a list has the wrong length');
  return values;
}

/** Logarithms as the whole numbers of `unit` that a file keeps. */
export function inUnits(values: Float32Array, unit: number): Float32Array {
  const units = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) units[i] = Math.round(values[i] / unit);
  return units;
}

/** Reads the next sections of a model as packed lists, into arrays that `room` makes. */
export class PackedLists {
  constructor(
    private readonly reader: ModelReader,
    private readonly room = (count: number): Int32Array => allocateArray(Int32Array, count, 'the model'),
  ) {}

  integers(name: string, count: number, deltas = false): Int32Array {
    return unpackIntegers(this.reader.bytes(name), this.room(count), { deltas });
  }

  logarithms(name: string, count: number, unit: number): Float32Array {
    const { buffer, byteOffset } = this.room(count);
    return unpackIntegers(this.reader.bytes(name), new Float32Array(buffer, byteOffset, count), { unit });
  }
}
