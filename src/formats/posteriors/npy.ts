// NumPy's .npy. npyjs accepts truncated files and cannot stream, so the format is read here.

import { EarshotError, quote } from '../../core/errors.js';
import { allocateArray } from '../../core/memory.js';
import type { Label, Labels, Matrix, RowRange } from '../../core/types.js';
import { type ByteReader, CHUNK, latin1, slabsOf, viewOf } from '../../core/byte-reader.js';
import { takeRows } from '../../frames/matrix.js';
import { type BatchOptions, ONE_LABEL_A_ROW, chooseRows } from './batch.js';
import { describeSource } from './matrix-builder.js';

export const NPY_MAGIC = '\x93NUMPY';

export interface NpyHeader {
  /** Such as f4 or U3. */
  type: string;
  bigEndian: boolean;
  fortran: boolean;
  shape: number[];
}

type Numbers = ArrayLike<number>;

let halves: Float32Array | undefined;

/** Node 20 has no Float16Array. */
function decodeHalves(buffer: ArrayBuffer): Float32Array {
  if (!halves) {
    halves = new Float32Array(65536);
    for (let exponent = 0; exponent < 32; exponent++) {
      const unit = 2 ** (Math.max(exponent, 1) - 25);
      for (let fraction = 0; fraction < 1024; fraction++) {
        const value =
          exponent === 31 ? (fraction ? NaN : Infinity) : (exponent ? fraction + 1024 : fraction) * unit;
        halves[exponent * 1024 + fraction] = value;
        halves[32768 + exponent * 1024 + fraction] = -value;
      }
    }
  }
  const table = halves;
  const bits = new Uint16Array(buffer);
  const values = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) values[i] = table[bits[i]];
  return values;
}

function decodeLongs(buffer: ArrayBuffer, words: Int32Array | Uint32Array): Float64Array {
  const lows = new Uint32Array(buffer);
  return new Float64Array(words.length / 2).map((_, i) => words[2 * i + 1] * 2 ** 32 + lows[2 * i]);
}

const DECODERS: Record<string, (buffer: ArrayBuffer) => Numbers> = {
  f2: decodeHalves,
  f4: (buffer) => new Float32Array(buffer),
  f8: (buffer) => new Float64Array(buffer),
  b1: (buffer) => new Uint8Array(buffer),
  u1: (buffer) => new Uint8Array(buffer),
  i1: (buffer) => new Int8Array(buffer),
  u2: (buffer) => new Uint16Array(buffer),
  i2: (buffer) => new Int16Array(buffer),
  u4: (buffer) => new Uint32Array(buffer),
  i4: (buffer) => new Int32Array(buffer),
  u8: (buffer) => decodeLongs(buffer, new Uint32Array(buffer)),
  i8: (buffer) => decodeLongs(buffer, new Int32Array(buffer)),
};

export function readNpyHeader(reader: ByteReader): NpyHeader {
  const start = latin1(reader.take(8));
  const length =
    start[6] === '\x01'
      ? viewOf(reader.take(2)).getUint16(0, true)
      : viewOf(reader.take(4)).getUint32(0, true);
  const text = start.startsWith(NPY_MAGIC) && length <= 65536 ? latin1(reader.take(length)) : '';
  const type = /'descr':\s*(?:'([<>|=]?)(\w+)|\[)/.exec(text);
  const fortran = /'fortran_order':\s*(True|False)/.exec(text);
  const shape = /'shape':\s*\(([\d,\sL]*)\)/.exec(text);
  if (!type || !fortran || !shape)
    throw new EarshotError('its .npy header is damaged; save the array again with numpy.save');
  return {
    type: type[2] ?? 'record',
    bigEndian: type[1] === '>',
    fortran: fortran[1] === 'True',
    shape: (shape[1].match(/\d+/g) ?? []).map(Number),
  };
}

function elementCount({ shape }: NpyHeader): number {
  return shape.reduce((product, size) => product * size, 1);
}

function unsupported({ type }: NpyHeader): EarshotError {
  const kind =
    type === 'O' ? 'pickled Python objects, which are never loaded' : `values of type ${quote(type)}`;
  return new EarshotError(`it holds ${kind}; save a plain array, as with .astype('float32') or .astype(str)`);
}

function describeShape({ shape }: NpyHeader): string {
  return `its shape is (${shape.join(', ')})`;
}

/** Calls `use` on each chunk of the values, in file order, with the number of values before it. */
function readChunks(
  reader: ByteReader,
  header: NpyHeader,
  use: (values: Numbers, before: number) => void,
): void {
  const size = Number(header.type.slice(1));
  const total = elementCount(header) * size;
  let bytes = new Uint8Array(Math.min(CHUNK, total));
  for (let at = 0; at < total; at += CHUNK) {
    if (total - at < bytes.length) bytes = new Uint8Array(total - at);
    reader.fill(bytes);
    // Reversing all bytes turns each value round, and also their order, which is then turned back.
    const values = DECODERS[header.type](
      (header.bigEndian ? bytes.toReversed() : bytes).buffer,
    ) as Float64Array;
    use(header.bigEndian ? values.toReversed() : values, at / size);
  }
}

function expectNumbers(reader: ByteReader, header: NpyHeader): void {
  if (!Object.hasOwn(DECODERS, header.type)) throw unsupported(header);
  reader.expect(elementCount(header) * Number(header.type.slice(1)));
}

function expectEnd(reader: ByteReader): void {
  if (!reader.atEnd)
    throw new EarshotError(
      'more bytes follow the array; save one array to a .npy file, or several with numpy.savez',
    );
}

/** The shape as frames × classes or batch × frames × classes. Spare axes of length 1 go, and a vector is one row. */
export function matrixShape(header: NpyHeader): number[] {
  const axes = [...header.shape];
  while (axes.length > 2 && axes.includes(1)) axes.splice(axes.indexOf(1), 1);
  if (axes.length > 0 && axes.length <= 3) return axes.length === 1 ? [1, axes[0]] : axes;
  throw new EarshotError(`${describeShape(header)}; give frames × classes, or batch × frames × classes`);
}

/** Reads the rows in `ranges`, which are in order, from an array taken as `rows` × `dim`. */
function readRows(
  reader: ByteReader,
  header: NpyHeader,
  [rows, dim]: number[],
  ranges: RowRange[],
): Float32Array {
  const size = Number(header.type.slice(1));
  const count = ranges.reduce((sum, { start, end }) => sum + end - start, 0);
  const data = allocateArray(Float32Array, count * dim, 'the matrix');
  // The file is one run of rows or, in Fortran order, a run for each column.
  const [runs, width] = header.fortran ? [rows && dim, 1] : [1, dim];
  for (let run = 0; run < runs; run++) {
    let [passed, kept] = [0, 0];
    for (const { start, end } of ranges) {
      reader.skip((start - passed) * width * size);
      const target = data.subarray(kept * dim, (kept += end - start) * dim);
      const own = { ...header, shape: [end - start, width] };
      if (header.fortran) {
        readChunks(reader, own, (values, before) => {
          for (let i = 0; i < values.length; i++) target[(before + i) * dim + run] = values[i];
        });
      } else if (header.type === 'f4' && !header.bigEndian)
        for (const slab of slabsOf(target)) reader.fill(slab);
      else readChunks(reader, own, (values, before) => target.set(values, before));
      passed = end;
    }
    reader.skip((rows - passed) * width * size);
  }
  return data;
}

/** In Fortran order the items of a batch are interleaved: frame `t` of item `b` is at `t * items + b`. */
function fortranPlaces(ranges: RowRange[], items: number, frames: number): Int32Array {
  const places: number[] = [];
  for (const { start, end } of ranges)
    for (let row = start; row < end; row++) places.push((row % frames) * items + Math.floor(row / frames));
  return Int32Array.from(places);
}

/** Padding and other shards' rows are passed over, and never held. */
export function readNpyMatrix(
  reader: ByteReader,
  options: BatchOptions = {},
  header = readNpyHeader(reader),
): Matrix {
  expectNumbers(reader, header);
  const shape = matrixShape(header);
  const dim = shape.at(-1)!;
  const rows = shape.length === 3 ? shape[0] * shape[1] : shape[0];
  const { ranges, notes, ...described } = chooseRows(shape, options);
  let data: Float32Array;
  if (header.fortran && shape.length === 3) {
    const interleaved = readRows(reader, header, [rows, dim], [{ start: 0, end: rows }]);
    ({ data } = takeRows({ data: interleaved, dim }, fortranPlaces(ranges, shape[0], shape[1])));
  } else data = readRows(reader, header, [rows, dim], ranges);
  expectEnd(reader);
  return { data, dim, source: describeSource('.npy', header.shape, ...notes), ...described };
}

function readStrings(reader: ByteReader, header: NpyHeader): string[] {
  const wide = header.type[0] === 'U';
  const length = Number(header.type.slice(1));
  if (!(length > 0 && (length <= 4096 || elementCount(header) === 1))) throw unsupported(header);
  const size = length * (wide ? 4 : 1);
  reader.expect(elementCount(header) * size);
  const decoder = new TextDecoder();
  const values: string[] = [];
  for (let i = elementCount(header); i > 0; i--) {
    const bytes = reader.take(size);
    let text = wide ? '' : decoder.decode(bytes);
    for (let at = 0, view = viewOf(bytes); wide && at < size; at += 4) {
      text += String.fromCodePoint(Math.min(view.getUint32(at, !header.bigEndian), 0x10ffff));
    }
    values.push(text.split('\0', 1)[0]);
  }
  return values;
}

export function isVector({ shape }: NpyHeader): boolean {
  return shape.length > 0 && shape.filter((size) => size !== 1).length <= 1;
}

export function readNpyLabels(reader: ByteReader, header = readNpyHeader(reader)): ArrayLike<Label> {
  if (isVector(header)) return readValues(reader, header);
  throw new EarshotError(`${describeShape(header)}; ${ONE_LABEL_A_ROW}`);
}

/** A vector of labels, or batch × frames of them. */
export function readNpyLabelBatch(reader: ByteReader, header = readNpyHeader(reader)): Labels {
  const dims = header.shape.filter((size) => size !== 1);
  if (dims.length !== 2) return { values: readNpyLabels(reader, header) };
  const stored = readValues(reader, header);
  if (header.type[0] === 'f' && Array.prototype.some.call(stored, (value) => value % 1))
    throw new EarshotError(`${describeShape(header)}; ${ONE_LABEL_A_ROW}`);
  if (!header.fortran) return { values: stored, dims };
  const places = fortranPlaces([{ start: 0, end: stored.length }], dims[0], dims[1]);
  return { values: Array.from(places, (place) => stored[place]), dims };
}

/** All the numbers or strings of an array, in the file's order. */
function readValues(reader: ByteReader, header: NpyHeader): ArrayLike<Label> {
  let labels: ArrayLike<Label>;
  if (/^[US]/.test(header.type)) labels = readStrings(reader, header);
  else {
    expectNumbers(reader, header);
    const numbers = allocateArray(Float64Array, elementCount(header), 'the labels');
    readChunks(reader, header, (values, before) => numbers.set(values, before));
    labels = numbers;
  }
  expectEnd(reader);
  return labels;
}

export type NpyValues = Float32Array | Float64Array | Int32Array | readonly string[];

function encodeStrings(values: readonly string[]): [string, ArrayBufferView] {
  const points = new Map(
    [...new Set(values)].map((text) => [text, Array.from(text, (char) => char.codePointAt(0)!)]),
  );
  const length = [...points.values()].reduce((longest, codes) => Math.max(longest, codes.length), 1);
  const data = allocateArray(Uint32Array, values.length * length, 'the labels');
  for (const [i, text] of values.entries()) data.set(points.get(text)!, i * length);
  return [`U${length}`, data];
}

export function npyHeader(type: string, shape: readonly number[]): Uint8Array {
  const text = `{'descr': '<${type}', 'fortran_order': False, 'shape': (${shape.join(', ')}${shape.length === 1 ? ',' : ''}), }`;
  const header = `${text.padEnd(Math.ceil((text.length + 11) / 64) * 64 - 11)}\n`;
  return Uint8Array.from(`${NPY_MAGIC}\x01\0${String.fromCharCode(header.length)}\0${header}`, (char) =>
    char.charCodeAt(0),
  );
}

/** The bytes of a .npy file, in pieces. */
export function* writeNpy(values: NpyValues, shape: readonly number[]): Generator<Uint8Array> {
  const [type, data] = ArrayBuffer.isView(values)
    ? [`${values instanceof Int32Array ? 'i' : 'f'}${values.BYTES_PER_ELEMENT}`, values]
    : encodeStrings(values);
  yield npyHeader(type, shape);
  for (let at = 0; at < data.byteLength; at += 16 * CHUNK) {
    yield new Uint8Array(data.buffer, data.byteOffset + at, Math.min(16 * CHUNK, data.byteLength - at));
  }
}
