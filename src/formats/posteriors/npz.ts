// NumPy's .npz: a zip of .npy files. Several matrices in one are utterances, named by their entries.

import { Zip, ZipPassThrough, unzipSync } from 'fflate';
import { EarshotError, quote, within } from '../../core/errors.js';
import { checkRoom } from '../../core/memory.js';
import type { Label, Labels, Matrix, Utterance } from '../../core/types.js';
import { ByteReader, bytesOf, viewOf } from '../../core/byte-reader.js';
import { MatrixBuilder, type RowChoice } from './matrix-builder.js';
import { type Checksum, crc32 } from '../../core/checksum.js';
import {
  type NpyHeader,
  type NpyValues,
  isVector,
  readNpyHeader,
  readNpyLabels,
  readNpyMatrix,
  writeNpy,
} from './npy.js';

export const ZIP_MAGIC = 'PK\x03\x04';

export interface NpzOptions extends RowChoice {
  /** Reads only the array of this name. */
  entry?: string;
  /** @internal */
  checksum?: Checksum;
}

export interface Entry {
  name: string;
  header: NpyHeader;
  reader: ByteReader;
}

/** The CRC-32s in the zip's directory, which fflate neither checks nor shows. */
function listedChecksums(zip: Uint8Array, entries: number): Set<number> {
  const view = viewOf(zip);
  const sums: number[] = [];
  for (
    let at = zip.length - 46;
    at >= 0 && sums.length <= entries && at > zip.length - 2 ** 17 - 1024 * entries;
    at--
  ) {
    if (view.getUint32(at, true) === 0x02014b50) sums.push(view.getUint32(at + 16, true));
  }
  return new Set(sums);
}

function readEntries(zip: Uint8Array, { entry, checksum = crc32 }: NpzOptions): Entry[] {
  const names: string[] = [];
  let size = 0;
  let files: Record<string, Uint8Array>;
  const damaged = new EarshotError('it is a damaged or truncated zip file; save it again with numpy.savez');
  try {
    files = unzipSync(zip, {
      filter: ({ name, originalSize }) => {
        // Deflate shrinks by at most 1,032 to 1.
        if (names.push(name) > zip.length / 46 || (size += originalSize) > 1032 * zip.length) throw damaged;
        checkRoom('its arrays', size);
        return name.endsWith('.npy') && (entry === undefined || name === `${entry}.npy`);
      },
    });
  } catch (error) {
    throw error instanceof EarshotError ? error : damaged;
  }
  const found = names.filter((name) => Object.hasOwn(files, name));
  if (found.length === 0) {
    throw new EarshotError(
      entry === undefined
        ? 'it is a zip file with no .npy arrays; give .npz, or save a spreadsheet as CSV'
        : `it has no array ${quote(entry)}; choose one of ${quote(names.join(', '))}`,
    );
  }
  const sums = listedChecksums(zip, names.length);
  return found.map((file) => {
    let sum = 0;
    for (let at = 0; at < files[file].length; at += 2 ** 30)
      sum = checksum(files[file].subarray(at, at + 2 ** 30), sum);
    if (!sums.has(sum)) throw damaged;
    const name = file.slice(0, -4);
    const reader = new ByteReader(files[file]);
    return { name, reader, header: within(`array ${quote(name)}`, () => readNpyHeader(reader)) };
  });
}

/** Vectors beside matrices, such as labels or lengths, are passed over. */
export function readNpzMatrix(zip: Uint8Array, options: NpzOptions = {}): Matrix {
  const all = readEntries(zip, options);
  const matrices = all.filter(({ header }) => header.shape.length > 1 && header.shape.at(-1) !== 1);
  const entries = matrices.length > 0 ? matrices : all;
  const read = ({ name, header, reader }: Entry, choice: RowChoice): Matrix =>
    within(`array ${quote(name)}`, () => readNpyMatrix(reader, choice, header));
  if (entries.length === 1) return read(entries[0], options);
  const builder = new MatrixBuilder(options.only);
  for (const entry of entries) {
    const { data, dim } = read(entry, {});
    within(`array ${quote(entry.name)}`, () => {
      if (!builder.passes(data.length / dim, dim)) builder.append(data.length / dim, dim).set(data);
      builder.endUtterance(entry.name);
    });
  }
  return builder.finish('.npz');
}

/** Fills arrays, by name, from entries of just their type and size. */
export function readNpzInto(
  zip: Uint8Array,
  arrays: Record<string, ArrayBufferView>,
  checksum?: Checksum,
): void {
  for (const { name, reader } of readEntries(zip, { checksum })) reader.fill(bytesOf(arrays[name]));
}

export function readNpzLabels(zip: Uint8Array, options: NpzOptions = {}): Labels {
  const all = readEntries(zip, options);
  const vectors = all.filter(({ header }) => isVector(header));
  const named = vectors.filter(({ name }) => /^(labels?|y|targets?)$/i.test(name));
  const values: Label[] = [];
  const utterances: Utterance[] = [];
  for (const { name, header, reader } of [named, vectors, all].find((entries) => entries.length > 0)!) {
    const labels = within(`array ${quote(name)}`, () => readNpyLabels(reader, header));
    utterances.push({ id: name, start: values.length, end: values.length + labels.length });
    for (let i = 0; i < labels.length; i++) values.push(labels[i]);
  }
  return utterances.length > 1 ? { values, utterances } : { values };
}

/** The array that holds ids: the only one, or the one so named. */
export function readNpzIds(zip: Uint8Array, options: NpzOptions): Entry {
  const all = readEntries(zip, options);
  const entry = all.length === 1 ? all[0] : all.find(({ name }) => /^ids?$/i.test(name));
  if (entry) return entry;
  throw new EarshotError(
    `it holds the arrays ${quote(all.map(({ name }) => name).join(', '))}; name the one with the ids "ids"`,
    {
      code: 'AMBIGUOUS_INPUT',
    },
  );
}

/** The bytes of an uncompressed .npz file, in pieces. */
export function* writeNpz(
  arrays: Record<string, [values: NpyValues, shape: number[]]>,
): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((_, piece) => pieces.push(piece));
  let size = 0;
  for (const [name, [values, shape]] of Object.entries(arrays)) {
    const file = new ZipPassThrough(`${name}.npy`);
    file.mtime = '2000-01-01T12:00';
    zip.add(file);
    for (const piece of writeNpy(values, shape)) {
      if ((size += piece.length) > 2 ** 32 - 2 ** 16)
        throw new EarshotError('an .npz result holds at most 4 GiB; write .tsv, or split the queries', {
          code: 'LIMIT_EXCEEDED',
        });
      file.push(piece);
      yield* pieces.splice(0);
    }
    file.push(new Uint8Array(0), true);
  }
  zip.end();
  yield* pieces;
}
