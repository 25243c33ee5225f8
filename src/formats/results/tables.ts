// Search and classification results as tables.

import type { Neighbours } from '../../search/neighbours.js';
import { type OptionTypes, checkOptions } from '../../core/options.js';
import type { Label, Matrix } from '../../core/types.js';
import { acquireNumbers } from '../../wasm/formats.js';
import { formatFloat } from '../numbers.js';
import { formatCell } from '../table.js';

const PIECE = 2 ** 16;
const [LINES_A_PIECE, LONGEST_LINE] = [4096, 64];

/** Joins lines into pieces of a good size to write. */
export function* inPieces(lines: Iterable<string>): Generator<string> {
  let piece = '';
  for (const line of lines) {
    piece += line;
    if (piece.length < PIECE) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

/** Formats each distinct value once. */
export function cellFormatter(separator: string): (value: Label) => string {
  const cells = new Map<Label, string>();
  return (value) => cells.get(value) ?? cells.set(value, formatCell(value, separator)).get(value)!;
}

export interface TableOptions {
  /** Default: a tab. */
  separator?: string;
  /** The number of the first row. Default 0. */
  firstRow?: number;
}

export const TABLE_OPTIONS: OptionTypes<TableOptions> = { separator: 'string', firstRow: 'number' };

/** A line for each neighbour: query, rank from 1, id, distance. */
export function* neighbourTable(
  { ids, distances, counts, k }: Neighbours,
  options: TableOptions = {},
): Generator<string> {
  const { separator = '\t', firstRow = 0 } = checkOptions(options, TABLE_OPTIONS);
  yield `${['query', 'rank', 'id', 'distance'].join(separator)}\n`;
  const { workspace, powers } = acquireNumbers();
  const step = Math.ceil(LINES_A_PIECE / k);
  const [own, far, text] = [4, 4, LONGEST_LINE].map((bytes) => workspace.allocate(bytes * step * k));
  const decoder = new TextDecoder();
  for (let first = 0; first < counts.length; first += step) {
    workspace.i32.set(ids.subarray(first * k, (first + step) * k), own / 4);
    workspace.f32.set(distances.subarray(first * k, (first + step) * k), far / 4);
    let end = text;
    for (let query = first; query < Math.min(first + step, counts.length); query++) {
      const [at, count] = [4 * k * (query - first), Math.min(counts[query], k)];
      end = workspace.kernels.printNeighbours(end, firstRow + query, own + at, far + at, count, powers);
    }
    const lines = decoder.decode(workspace.bytes(text, end - text));
    yield separator === '\t' ? lines : lines.replaceAll('\t', separator);
  }
  workspace.release();
}

type FrameTableOptions = TableOptions & Pick<Matrix, 'utterances'>;

function* frameTable(
  rows: number,
  header: string[],
  valuesOf: (row: number) => string,
  options: FrameTableOptions,
): Generator<string> {
  // The queries themselves may stand for the options, since they carry the utterances.
  if (!('data' in options)) checkOptions(options, { ...TABLE_OPTIONS, utterances: 'object' });
  const { separator = '\t', firstRow = 0, utterances } = options;
  yield `${['row', ...(utterances ? ['utterance', 'frame'] : []), ...header].join(separator)}\n`;
  for (const { id, start, end } of utterances ?? [{ id: '', start: 0, end: rows }]) {
    const name = formatCell(id, separator);
    for (let row = start; row < end; row++) {
      yield `${firstRow + row}${separator}${utterances ? `${name}${separator}${row - start}${separator}` : ''}${valuesOf(row)}\n`;
    }
  }
}

/** A line for each row: its number, its utterance and frame if known, and its label. */
export function predictionTable(
  predictions: readonly Label[],
  options: FrameTableOptions = {},
): Generator<string> {
  const cell = cellFormatter(options.separator ?? '\t');
  return frameTable(predictions.length, ['label'], (row) => cell(predictions[row]), options);
}

/** The same, with a column for each class in place of the label. */
export function probabilityTable(
  { data, dim }: Matrix,
  classes: readonly Label[],
  options: FrameTableOptions = {},
): Generator<string> {
  const { separator = '\t' } = options;
  const valuesOf = (row: number): string =>
    Array.from(data.subarray(row * dim, (row + 1) * dim), formatFloat).join(separator);
  return frameTable(data.length / dim, classes.map(cellFormatter(separator)), valuesOf, options);
}

/** True labels down the side, predicted ones along the top. */
export function* confusionTable(
  { labels, counts }: { labels: readonly Label[]; counts: number[][] },
  options: TableOptions = {},
): Generator<string> {
  const { separator = '\t' } = checkOptions(options, TABLE_OPTIONS);
  const names = labels.map(cellFormatter(separator));
  yield `${['true', ...names].join(separator)}\n`;
  for (const [i, row] of counts.entries()) yield `${[names[i], ...row].join(separator)}\n`;
}
