// One value of a binary Kaldi archive, from just after its "\0B".

import { EarshotError, quote } from '../../core/errors.js';
import { type ByteReader, bytesOf, latin1, viewOf } from '../../core/byte-reader.js';
import type { KaldiValue, SparseRows } from './kaldi-value.js';

function damaged(reader: ByteReader): EarshotError {
  return new EarshotError(
    `it is damaged near byte ${reader.position}, or is neither posteriors nor a matrix; write it again with Kaldi`,
  );
}

/** Kaldi puts each scalar's size before it. */
function readCount(reader: ByteReader): number {
  const view = viewOf(reader.take(5));
  const count = view.getInt32(1, true);
  if (view.getUint8(0) !== 4 || count < 0) throw damaged(reader);
  return count;
}

function readPlain(reader: ByteReader, token: string): KaldiValue {
  const rows = token[1] === 'M' ? readCount(reader) : 1;
  const dim = readCount(reader);
  const size = token[0] === 'F' ? 4 : 8;
  reader.expect(rows * dim * size);
  const fill = (data: Float32Array): void => {
    for (let at = 0; at < data.length; at += 2 ** 20) {
      const piece = data.subarray(at, at + 2 ** 20);
      const target = size === 4 ? piece : new Float64Array(piece.length);
      reader.fill(bytesOf(target));
      if (size === 8) piece.set(target);
    }
  };
  return { rows, dim, fill, skip: () => reader.skip(rows * dim * size) };
}

/** CM: each column has four 16-bit quantiles, and its bytes 0, 64, 192 and 255 stand for them. */
function fillByQuantiles(
  reader: ByteReader,
  data: Float32Array,
  rows: number,
  dim: number,
  decode: (code: number) => number,
): void {
  const headers = viewOf(new Uint8Array(reader.take(dim * 8)));
  for (let c = 0; c < dim; c++) {
    const [p0, p25, p75, p100] = [0, 2, 4, 6].map((at) => decode(headers.getUint16(c * 8 + at, true)));
    const [low, middle, high] = [p25 - p0, p75 - p25, p100 - p75].map(Math.fround);
    const codes = reader.take(rows);
    for (let row = 0; row < rows; row++) {
      const code = codes[row];
      if (code <= 64) data[row * dim + c] = p0 + Math.fround(low * code) / 64;
      else if (code <= 192) data[row * dim + c] = p25 + Math.fround(middle * (code - 64)) / 128;
      else data[row * dim + c] = p75 + Math.fround(high * (code - 192)) / 63;
    }
  }
}

/** CM2 and CM3 spread 16-bit and 8-bit codes evenly over the range of the matrix. */
function readCompressed(reader: ByteReader, token: string): KaldiValue {
  const header = viewOf(reader.take(16));
  const [least, range] = [header.getFloat32(0, true), header.getFloat32(4, true)];
  const [rows, dim] = [header.getInt32(8, true), header.getInt32(12, true)];
  if (rows < 0 || dim < 0) throw damaged(reader);
  const size = token === 'CM2' ? 2 : 1;
  const bytes = rows * dim * size + (token === 'CM' ? dim * 8 : 0);
  reader.expect(bytes);
  const step = Math.fround(range / (token === 'CM3' ? 255 : 65535));
  const decode = (code: number): number => Math.fround(least + Math.fround(code * step));
  const fill = (data: Float32Array): void => {
    if (token === 'CM') return fillByQuantiles(reader, data, rows, dim, decode);
    const codes = viewOf(reader.take(data.length * size));
    for (let i = 0; i < data.length; i++)
      data[i] = decode(size === 2 ? codes.getUint16(2 * i, true) : codes.getUint8(i));
  };
  return { rows, dim, fill, skip: () => reader.skip(bytes) };
}

function readPosterior(reader: ByteReader): SparseRows {
  const sparse: SparseRows = { ends: [], classes: [], weights: [] };
  for (let frames = readCount(reader); frames > 0; frames--) {
    for (let pairs = readCount(reader); pairs > 0; pairs--) {
      sparse.classes.push(readCount(reader));
      const size = reader.take(1)[0];
      if (size !== 4 && size !== 8) throw damaged(reader);
      const view = viewOf(reader.take(size));
      sparse.weights.push(size === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true));
    }
    sparse.ends.push(sparse.classes.length);
  }
  return sparse;
}

export function readBinaryValue(reader: ByteReader): KaldiValue {
  if (reader.peek(1)[0] === 4) return readPosterior(reader);
  const token = latin1(reader.peek(4)).split(' ')[0];
  reader.take(token.length + 1);
  if (/^[FD][MV]$/.test(token)) return readPlain(reader, token);
  if (/^CM[23]?$/.test(token)) return readCompressed(reader, token);
  throw new EarshotError(`it holds a Kaldi object of type ${quote(token)}; give matrices or posteriors`);
}

export function readBinaryIntegers(reader: ByteReader): number[] {
  const notLabels =
    'it is not a vector of integers; give labels as ali-to-pdf or ali-to-phones --per-frame writes them';
  if (reader.peek(1)[0] !== 4) throw new EarshotError(notLabels);
  const view = viewOf(reader.take(readCount(reader) * 5));
  const values: number[] = [];
  for (let at = 0; at < view.byteLength; at += 5) {
    if (view.getUint8(at) !== 4) throw new EarshotError(notLabels);
    values.push(view.getInt32(at + 1, true));
  }
  return values;
}
