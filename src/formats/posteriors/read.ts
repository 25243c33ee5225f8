// Reads posteriors and labels from any supported format, which is told by content and not by name.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { type OptionTypes, checkOptions, invalidOption, option } from '../../core/options.js';
import type { Label, Labels, Matrix } from '../../core/types.js';
import { isBinaryArk, readArkLabels, readArkMatrix } from './ark.js';
import { type ByteReader, type Bytes, latin1 } from '../../core/byte-reader.js';
import { unbatch } from '../../frames/matrix.js';
import { cutLabels } from './batch.js';
import { openContent } from '../gzip.js';
import { checkNotMask, maskError, readIdTable } from './id-list.js';
import type { KaldiOptions } from './kaldi-value.js';
import { readLabelTable } from './label-table.js';
import { peekText } from '../lines.js';
import { readMatrixTable } from './matrix-table.js';
import { MODEL_MAGIC } from '../../core/model-file.js';
import { NPY_MAGIC, readNpyHeader, readNpyLabelBatch, readNpyLabels, readNpyMatrix } from './npy.js';
import { type NpzOptions, ZIP_MAGIC, readNpzIds, readNpzLabels, readNpzMatrix } from './npz.js';
import { type Opener, looksLikeScp, readScpLabels, readScpMatrix } from './scp.js';

export interface ReadOptions extends NpzOptions, KaldiOptions {
  /** Opens the files that an scp file names. */
  open?: Opener;
  /** Reads the input as an scp file, whatever it looks like. */
  scp?: boolean;
}

export interface LabelOptions extends ReadOptions {
  /** The number of rows that the labels are for. It settles whether a first line such as `name` is a header. */
  rows?: number;
}

const READ_OPTIONS: OptionTypes<ReadOptions> = {
  dim: 'number',
  entry: 'string',
  open: 'function',
  scp: 'boolean',
  lengths: 'object',
  only: 'object',
  checksum: 'function',
};

const LARGEST_ZIP = 2 ** 32;

function formatOf(reader: ByteReader, options: ReadOptions): 'npy' | 'npz' | 'ark' | 'scp' | 'table' {
  const magic = latin1(reader.peek(8));
  if (magic.startsWith(NPY_MAGIC)) return 'npy';
  if (magic.startsWith(ZIP_MAGIC)) return 'npz';
  if (magic === MODEL_MAGIC)
    throw new EarshotError('it is a model, where data should be; check the order of the files');
  if (isBinaryArk(reader)) return 'ark';
  const start = peekText(reader);
  if (options.scp || looksLikeScp(start)) return 'scp';
  return /^\s*([^\s#,;]+\s+)?\[(\s|$)/.test(start) ? 'ark' : 'table';
}

function readZip(reader: ByteReader): Uint8Array {
  if (reader.remaining === Infinity) return reader.takeUpTo(LARGEST_ZIP);
  if (reader.remaining > LARGEST_ZIP)
    throw new EarshotError(
      'an .npz file may hold at most 4 GiB; save the matrix as .npy, which has no limit',
      { code: 'LIMIT_EXCEEDED' },
    );
  return reader.takeRest('the file');
}

/** Posteriors from .npy, .npz, Kaldi ark or scp, or delimited text; gzip is undone first. */
export function readMatrix(input: Bytes, options: ReadOptions = {}): Matrix {
  checkOptions(options, READ_OPTIONS);
  const reader = openContent(input);
  const format = formatOf(reader, options);
  if (format === 'npy') return readNpyMatrix(reader, options);
  if (format === 'npz') return readNpzMatrix(readZip(reader), options);
  if (options.lengths && (format !== 'table' || options.only))
    throw invalidOption(`${option('lengths')} has no use here; leave it out, or save the batch as .npy`);
  if (format === 'ark') return readArkMatrix(reader, options);
  if (format === 'scp') return readScpMatrix(reader, options.open, options);
  return unbatch(readMatrixTable(reader, options), options.lengths);
}

/** Labels from the same formats. */
export function readLabels(input: Bytes, options: LabelOptions = {}): Labels {
  checkOptions(options, { ...READ_OPTIONS, rows: 'number' });
  const reader = openContent(input);
  const format = formatOf(reader, options);
  if (format === 'npy') return readNpyLabelBatch(reader);
  if (format === 'npz') return readNpzLabels(readZip(reader), options);
  if (isBinaryArk(reader)) return readArkLabels(reader);
  return format === 'scp' ? readScpLabels(reader, options.open) : readLabelTable(reader, options.rows);
}

/** Ids of rows, from .npy, .npz or text. */
export function readIds(input: Bytes, options: ReadOptions = {}): ArrayLike<Label> {
  const reader = openContent(input);
  const format = formatOf(reader, {});
  if (!format.startsWith('np')) return checkNotMask(readIdTable(reader));
  const array =
    format === 'npz' ? readNpzIds(readZip(reader), options) : { reader, header: readNpyHeader(reader) };
  if (array.header.type === 'b1') throw maskError();
  return checkNotMask(readNpyLabels(array.reader, array.header));
}

/**
 * The label of each row. Where both name their utterances they are matched by name, in whatever order they come.
 * A batch's labels lose their padding where the matrix has lost its own.
 */
export function alignLabels(labels: Labels, matrix: Matrix): ArrayLike<Label> {
  if (!labels.utterances || !matrix.utterances) return cutLabels(labels, matrix);
  const byId = new Map(labels.utterances.map((utterance) => [utterance.id, utterance]));
  if (byId.size < labels.utterances.length) {
    throw new EarshotError(
      `the key ${quote(labels.utterances.find((one) => byId.get(one.id) !== one)!.id)} is used twice; keep one`,
    );
  }
  const values: Label[] = [];
  for (const { id, start, end } of matrix.utterances) {
    const own = byId.get(id);
    if (!own)
      throw new EarshotError(
        `utterance ${quote(id)} has no labels; add them, or leave the utterance out of the posteriors`,
      );
    if (own.end - own.start !== end - start) {
      throw new EarshotError(
        `utterance ${quote(id)} has ${formatCount(own.end - own.start)} labels for ${formatCount(end - start)} frames; give one label for each frame`,
      );
    }
    for (let at = own.start; at < own.end; at++) values.push(labels.values[at]);
  }
  return values;
}
