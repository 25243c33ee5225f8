// NumPy's .npz: a zip of .npy files. Several matrices in one are utterances, named by their entries.

import { Zip, ZipPassThrough, unzipSync } from 'fflate';
import { EarshotError, quote, within } from '../../core/errors.js';
import { checkRoom } from '../../core/memory.js';
import type { Label, Labels, Matrix, Utterance } from '../../core/types.js';
import { ByteReader, bytesOf, viewOf } from '../../core/byte-reader.js';
import { invalidOption, option } from '../../core/options.js';
import { type BatchOptions, sumOf } from './batch.js';
import { MatrixBuilder } from './matrix-builder.js';
import { type Checksum, crc32 } from '../../core/checksum.js';
import {
  type NpyHeader,
  isVector,
  matrixShape,
  readNpyHeader,
  readNpyLabelBatch,
  readNpyLabels,
  readNpyMatrix,
  writeNpy,
} from './npy.js';
import { DESCRIPTION, type NamedArray, readDescription } from './npz-description.js';

export const ZIP_MAGIC = 'PK\x03\x04';
/** A zip counts its entries in 16 bits. */
export const MOST_ARRAYS = 65535;

const LABEL_NAME = /^(labels?|y|targets?)$/i;
/** Names for the frames in each item of a batch, the surest first: a network's input may be counted in samples. */
const LENGTH_NAMES = [
  /^(out(put)?|logits?|log_?probs?|posteriors?|emissions?|frames?|enc(oded|oder)?(_out)?)_?len(gth)?s?$/i,
  /^((seq(uence)?_?|h|o)?len(gth)?s?|(n|num)_?frames)$/i,
  /^(i|x_?|input_?|feat(ure)?s?_?)len(gth)?s?$/i,
];

export interface NpzOptions extends BatchOptions {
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

/** With `entry`, only that array is unpacked, and those that `alsoWanted` names. */
function readEntries(
  zip: Uint8Array,
  { entry, checksum = crc32 }: NpzOptions,
  alsoWanted?: (name: string) => boolean,
): Entry[] {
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
        return (
          name.endsWith('.npy') &&
          (entry === undefined || name === `${entry}.npy` || !!alsoWanted?.(name.slice(0, -4)))
        );
      },
    });
  } catch (error) {
    throw error instanceof EarshotError ? error : damaged;
  }
  const found = names.filter((name) => Object.hasOwn(files, name));
  if (entry === undefined ? found.length === 0 : !found.includes(`${entry}.npy`)) {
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

/** The frames in each item of the batch `shape`, from an array of lengths or a batch × frames mask beside it. */
function findLengths(entries: Entry[], shape: number[]): { name: string; lengths: number[] } | undefined {
  const numbersOf = ({ name, reader, header }: Entry): number[] =>
    within(`array ${quote(name)}`, () => Array.from(readNpyLabelBatch(reader, header).values, Number));
  const [listed] = LENGTH_NAMES.flatMap((pattern) =>
    entries.filter(({ name, header }) => pattern.test(name) && isVector(header)),
  );
  if (listed) {
    const lengths = numbersOf(listed);
    // Beside a plain matrix, they may be the lengths of something else.
    const fits =
      lengths.every((length) => length * lengths.length <= shape[0]) && shape[0] % lengths.length === 0;
    return shape.length === 3 || sumOf(lengths) === shape[0] || fits
      ? { name: listed.name, lengths }
      : undefined;
  }
  const mask = entries.find(
    ({ name, header }) => /mask$/i.test(name) && `${header.shape},${shape[2]}` === `${shape}`,
  );
  if (!mask) return undefined;
  // Toolkits differ on whether true marks frames or padding, but the longest item starts with a frame.
  const marks = numbersOf(mask);
  const lengths = Array.from({ length: shape[0] }, (_, item) => {
    const own = marks.slice(item * shape[1], (item + 1) * shape[1]);
    const length = own.filter((mark) => mark === marks[0]).length;
    if (own.lastIndexOf(marks[0]) === length - 1 && own[0] === marks[0]) return length;
    throw new EarshotError(
      `array ${quote(mask.name)} does not mark padding at the end of each item; give ${option('lengths')}`,
    );
  });
  return { name: mask.name, lengths };
}

function joinUtterances(entries: Entry[], { only }: NpzOptions, note?: string): Matrix {
  const builder = new MatrixBuilder(only);
  for (const { name, reader, header } of entries) {
    within(`array ${quote(name)}`, () => {
      const { data, dim } = readNpyMatrix(reader, {}, header);
      if (!builder.passes(data.length / dim, dim)) builder.append(data.length / dim, dim).set(data);
      builder.endUtterance(name);
    });
  }
  return builder.finish('.npz', ...(note ? [note] : []));
}

/** Vectors, labels and masks beside the matrices are passed over. */
export function readNpzMatrix(zip: Uint8Array, options: NpzOptions = {}): Matrix {
  const all = readEntries(
    zip,
    options,
    (name) =>
      LENGTH_NAMES.some((pattern) => pattern.test(name)) || /mask$/i.test(name) || name === DESCRIPTION,
  );
  const description = all.find(({ name }) => name === DESCRIPTION);
  if (description) {
    const described = readDescription(description.reader, description.header);
    if (options.lengths)
      throw invalidOption(`${option('lengths')} has no use here, as nothing is padded; leave it out`);
    const utterances = all.filter((one) => one !== description && one.name === (options.entry ?? one.name));
    return { ...joinUtterances(utterances, options, described.input), ...described };
  }
  const named = all.filter(({ name }) => name === options.entry);
  const matrices = all.filter(({ header }) => header.shape.length > 1 && header.shape.at(-1) !== 1);
  const batched = matrices.some(({ header }) => header.shape.length > 2);
  // Beside a batch, labels and masks have two axes too.
  const posteriors = matrices.filter(
    ({ name, header }) =>
      !batched ||
      header.shape.length > 2 ||
      (header.type[0] === 'f' && !LABEL_NAME.test(name) && !/mask$/i.test(name)),
  );
  const entries = [named, posteriors, all].find((some) => some.length > 0)!;
  const shapeOf = ({ name, header }: Entry): number[] =>
    within(`array ${quote(name)}`, () => matrixShape(header));
  if (entries.length === 1) {
    const found = options.lengths ? undefined : findLengths(all, shapeOf(entries[0]));
    const [{ name, reader, header }] = entries;
    const choice = { only: options.only, lengths: options.lengths ?? found?.lengths };
    const matrix = within(`array ${quote(name)}`, () => readNpyMatrix(reader, choice, header));
    const source = matrix.source!.replace('.npy', () => `.npz array ${quote(name)}`);
    return { ...matrix, source: found ? `${source}, lengths from ${quote(found.name)}` : source };
  }
  if (options.lengths || entries.some((entry) => shapeOf(entry).length === 3)) {
    throw new EarshotError(
      `it holds the arrays ${quote(entries.map(({ name }) => name).join(', '))}, and a batch is read alone; choose one, as in FILE.npz:NAME`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  }
  const passed = all.filter((entry) => !entries.includes(entry)).map(({ name }) => name);
  return joinUtterances(
    entries,
    options,
    passed.length > 0 ? `set aside ${quote(passed.join(', '))}` : undefined,
  );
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
  const vectors = all.filter(
    ({ name, header }) => isVector(header) && !LENGTH_NAMES.some((pattern) => pattern.test(name)),
  );
  const named = all.filter(({ name }) => LABEL_NAME.test(name));
  const entries = [named, vectors, all].find((some) => some.length > 0)!;
  if (entries.length === 1)
    return within(`array ${quote(entries[0].name)}`, () =>
      readNpyLabelBatch(entries[0].reader, entries[0].header),
    );
  const values: Label[] = [];
  const utterances: Utterance[] = [];
  for (const { name, header, reader } of entries) {
    const labels = within(`array ${quote(name)}`, () => readNpyLabels(reader, header));
    utterances.push({ id: name, start: values.length, end: values.length + labels.length });
    for (let i = 0; i < labels.length; i++) values.push(labels[i]);
  }
  return { values, utterances };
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
  arrays: Record<string, NamedArray[1]> | Iterable<NamedArray>,
): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((_, piece) => pieces.push(piece));
  let size = 0;
  for (const [name, [values, shape]] of Symbol.iterator in arrays ? arrays : Object.entries(arrays)) {
    const file = new ZipPassThrough(`${name}.npy`);
    file.mtime = '2000-01-01T12:00';
    zip.add(file);
    for (const piece of writeNpy(values, shape)) {
      if ((size += piece.length) > 2 ** 32 - 2 ** 16)
        throw new EarshotError(
          'an .npz result holds at most 4 GiB; split the job, or write neighbours as .tsv',
          {
            code: 'LIMIT_EXCEEDED',
          },
        );
      file.push(piece);
      yield* pieces.splice(0);
    }
    file.push(new Uint8Array(0), true);
  }
  zip.end();
  yield* pieces;
}
