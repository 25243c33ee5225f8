// Kaldi script files: on each line a key, and where its value is. Commands are refused, never run.

import { EarshotError, formatCount, quote, within } from '../../core/errors.js';
import { invalidOption, option } from '../../core/options.js';
import type { Labels, Matrix } from '../../core/types.js';
import { LabelsBuilder } from './ark.js';
import { ByteReader, type Bytes, latin1 } from '../../core/byte-reader.js';
import { readBinaryIntegers, readBinaryValue } from './kaldi-binary.js';
import { readTextValue } from './kaldi-text.js';
import { KaldiMatrixBuilder, type KaldiOptions, type KaldiValue } from './kaldi-value.js';
import { readLines } from '../lines.js';
import { NPY_MAGIC, readNpyLabels, readNpyMatrix } from './npy.js';

/** Gives the bytes of a file that an scp line names, from `offset` on. */
export type Opener = (path: string, offset: number) => Bytes;

/** Whether a file's first line is a key and then an archive's offset, a .npy file or a command. */
export function looksLikeScp(start: string): boolean {
  return /^\s*\S+[ \t]+(\S.*(:\d+(\[[\d:,]*\])?|\.npy|\|)|\|.*)[ \t]*$/m.test(
    start.trimStart().split(/[\r\n]/, 1)[0],
  );
}

function eachEntry(
  input: ByteReader,
  open: Opener | undefined,
  read: (key: string, reader: ByteReader, range?: string) => void,
): void {
  let number = 0;
  for (const line of readLines(input)) {
    number++;
    if (!line.trim()) continue;
    within(`line ${formatCount(number)}`, () => {
      const [, key, place] = /^(\S+)\s*(.*)$/s.exec(line.trim())!;
      if (place.endsWith('|') || place.startsWith('|')) {
        throw new EarshotError(
          `${quote(place)} is a command, and earshot runs none; write an archive first, or pipe one to standard input`,
        );
      }
      if (!place) throw new EarshotError('it names no file; write each line as `key archive:offset`');
      if (!open)
        throw invalidOption(
          `an scp file names other files; read it with earshot/node, or pass ${option('open')}`,
        );
      const [, path, offset = '0', range] = /^(.*?)(?::(\d+))?(?:\[([\d:,]*)\])?$/s.exec(place)!;
      within(quote(path), () => read(key, new ByteReader(open(path, Number(offset))), range));
    });
  }
}

function skipBinaryMark(reader: ByteReader): boolean {
  return latin1(reader.peek(2)) === '\0B' && reader.take(2).length > 0;
}

function isNpy(reader: ByteReader): boolean {
  return latin1(reader.peek(NPY_MAGIC.length)) === NPY_MAGIC;
}

function readValue(reader: ByteReader): KaldiValue {
  if (skipBinaryMark(reader)) return readBinaryValue(reader);
  if (isNpy(reader)) {
    const matrix = readNpyMatrix(reader);
    if (matrix.dims) throw new EarshotError('it is a batch; give each key one matrix of frames × classes');
    return { rows: matrix.data.length / matrix.dim, dim: matrix.dim, fill: (data) => data.set(matrix.data) };
  }
  const lines = readLines(reader);
  const next = (): string | undefined => lines.next().value ?? undefined;
  const first = next();
  if (first === undefined) throw new EarshotError('the offset is past its end; copy the archive again');
  return readTextValue(first, next);
}

/** Times are rounded to frames in more than one way, so Kaldi lets a range of rows pass the end by this many. */
const ROWS_PAST_END = 3;

/** Kaldi's `[rows]` or `[rows,columns]`, each `first:last`, inclusive, or `:` for all. */
function selectRange(value: KaldiValue, range: string): KaldiValue {
  if ('ends' in value) throw new EarshotError('sparse posteriors take no range; remove it');
  const [[firstRow, rows], [firstColumn, dim]] = [value.rows, value.dim].map((size, axis) => {
    const ends = /^(\d+):(\d+)$|^:?$/.exec(range.split(',')[axis] ?? '');
    const [first, last] = ends?.[1] ? [Number(ends[1]), Number(ends[2])] : [0, size - 1];
    if (
      !ends ||
      range.split(',').length > 2 ||
      first > Math.min(last, size - 1) ||
      last >= size + (axis === 0 ? ROWS_PAST_END : 0)
    )
      throw new EarshotError(
        `the range ${quote(range)} does not fit its ${value.rows} by ${value.dim} matrix; mend it`,
      );
    return [first, Math.min(last + 1, size) - first];
  });
  const whole = new Float32Array(value.rows * value.dim);
  value.fill(whole);
  const fill = (data: Float32Array): void => {
    for (let row = 0; row < rows; row++) {
      const start = (firstRow + row) * value.dim + firstColumn;
      data.set(whole.subarray(start, start + dim), row * dim);
    }
  };
  return { rows, dim, fill };
}

export function readScpMatrix(input: ByteReader, open: Opener | undefined, options: KaldiOptions): Matrix {
  const builder = new KaldiMatrixBuilder(options);
  eachEntry(input, open, (key, reader, range) => {
    builder.add(key, range === undefined ? readValue(reader) : selectRange(readValue(reader), range));
  });
  return builder.finish('Kaldi scp');
}

function readLabelValue(reader: ByteReader): number[] {
  if (skipBinaryMark(reader)) return readBinaryIntegers(reader);
  const labels = isNpy(reader)
    ? Array.from(readNpyLabels(reader))
    : ((readLines(reader).next().value || '').match(/[^\s[\]]+/g) ?? []).map(Number);
  if (!labels.every(Number.isInteger))
    throw new EarshotError('it is not a vector of integers; check the offset');
  return labels as number[];
}

export function readScpLabels(input: ByteReader, open?: Opener): Labels {
  const labels = new LabelsBuilder();
  eachEntry(input, open, (key, reader, range) => {
    if (range !== undefined) throw new EarshotError('labels take no range; remove it');
    labels.add(key, readLabelValue(reader));
  });
  return { ...labels };
}
