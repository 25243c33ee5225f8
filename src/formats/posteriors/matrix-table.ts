// A matrix as CSV, TSV or numpy.savetxt text, with or without titles, a header and an index column.

import { EarshotError, quote } from '../../core/errors.js';
import type { Matrix } from '../../core/types.js';
import type { ByteReader, Bytes } from '../../core/byte-reader.js';
import { MatrixBuilder, type RowChoice } from './matrix-builder.js';
import { scanRow } from './number-rows.js';
import { parseNumber } from '../numbers.js';
import { Table, isComment, lineError } from '../table.js';

const NUMBERS_ONLY = 'a matrix holds numbers only, and labels go in a file of their own';
const LABEL_HEADER = /^(labels?|targets?|truth|phoneme)$/i;

function isNumber(cell: string): boolean {
  return parseNumber(cell) !== undefined;
}

/** Whether the cells count 0, 1, 2 or 1, 2, 3: the header that pandas gives unnamed columns. */
function countsUp(cells: readonly string[]): boolean {
  return (
    cells.length > 1 &&
    /^[01]$/.test(cells[0]) &&
    cells.every((cell, i) => cell === String(Number(cells[0]) + i))
  );
}

/** Where the numbers start in the sample. A row with a typing slip is still data, so that it is reported and not skipped. */
function firstDataRow(table: Table, sample: string[][]): number {
  const width = sample.at(-1)!.length;
  const first = sample.findIndex((cells, i) => {
    if (isComment(table.sample[i])) return false;
    const numbers = cells.filter(isNumber).length;
    const fractions = cells.some((cell) => isNumber(cell) && !/^\d+$/.test(cell));
    if (numbers === cells.length) return cells.length > 1 || width === 1;
    return fractions
      ? cells.length === width || numbers > 2
      : cells.length === width && numbers === width - 1;
  });
  if (first < 0)
    throw new EarshotError('it holds no rows of numbers; give a matrix as .npy, .npz, ark, scp, CSV or TSV');
  const cells = sample[first];
  const named = first > 0 && sample[first - 1].length === cells.length;
  const names = isNumber(cells[0]) ? cells : cells.slice(1);
  if (named || !countsUp(names)) return first;
  if (cells.length > 2) return first + 1;
  // "0,1" is a valid row too. pandas would write that row as "0.0,1.0".
  const below = sample.slice(first + 1).flat();
  if (cells[0] === '1' || below.some((cell) => /^\d+\.0$/.test(cell))) return first + 1;
  if (below.length === 0 || below.some((cell) => /^\d+$/.test(cell))) return first;
  throw lineError(
    table.sample[first].line,
    'could be a header or a row; remove it if it is a header, or write it as 0.0 and 1.0',
  );
}

const INDEX_HEADER = /^(|unnamed: \d+|index|id|row|frame|time|utt|utterance|speaker)$/i;

/** How many columns at the left name or number the rows, as pandas' and R's index does. */
function indexColumns(header: string[] | undefined, rows: string[][]): number {
  const named = header?.findIndex((name) => !INDEX_HEADER.test(name)) ?? 0;
  if (header && header.length < rows[0].length) return 1;
  if (named > 0) return named;
  const firsts = rows.map((cells) => cells[0]);
  if (!firsts.some(isNumber)) return 1;
  const whole = firsts.every((cell) => /^\d+$/.test(cell)) && new Set(firsts).size === firsts.length;
  const aboveOne = (cells: string[]): boolean => cells.some((cell) => parseNumber(cell)! > 1);
  const others = rows.flatMap((cells) => cells.slice(1));
  return Number(
    whole &&
      aboveOne(firsts) &&
      rows[0].length > 2 &&
      (others.some((cell) => /[.,]/.test(cell)) || !aboveOne(others)),
  );
}

/** The header, if the line above the data is one. R leaves out the name of the index. */
function headerOf(above: string[] | undefined, rows: string[][], spaced: boolean): string[] | undefined {
  if (above?.length === rows[0].length) return above;
  const short = above?.length === rows[0].length - 1 && above.length > 1;
  const wholeFirsts = rows.every((cells, i) =>
    spaced ? cells[0] === String(Number(rows[0][0]) + i) : !/[.,]/.test(cells[0]),
  );
  return short && wholeFirsts ? above : undefined;
}

export function readMatrixTable(input: Bytes | ByteReader, choice: RowChoice = {}): Matrix {
  const table = new Table(input);
  const builder = new MatrixBuilder(choice.only);
  while (table.sample.length > 0 && isComment(table.sample.at(-1)!)) table.sample.pop();
  if (table.sample.length === 0) return builder.finish();
  const sample = table.sample.map(({ text }) => table.cells({ text: text.replace(/^# /, '') }));
  const first = firstDataRow(table, sample);
  const rows = sample.filter((_, i) => i >= first && !isComment(table.sample[i]));
  if (rows.length === 0) return builder.finish();

  const width = rows[0].length;
  const header = headerOf(sample[first - 1], rows, table.separator === ' ');
  const dim = width - indexColumns(header, rows);
  const columns = header?.slice(-dim);
  const labelled = columns?.find((name) => LABEL_HEADER.test(name));
  if (labelled) throw new EarshotError(`it has a column ${quote(labelled)}; ${NUMBERS_ONLY}`);
  for (const row of table.rows(first)) {
    if (isComment(row) || builder.passes(1, dim)) continue;
    const values = builder.append(1, dim);
    let from = 0;
    for (let c = dim; c < width; c++)
      from = row.text.indexOf(table.separator, from || row.text.search(/\S|\t/)) + 1 || Infinity;
    if (scanRow(row.text.slice(from), table.separator, values)) continue;
    const cells = table.cells(row);
    if (cells.length !== width) {
      throw lineError(
        row.line,
        `has ${cells.length} values, but line ${table.sample[first].line} has ${width}; give every row the same width`,
      );
    }
    for (let c = 0; c < dim; c++) {
      const cell = cells[width - dim + c];
      const value = parseNumber(cell);
      if (value === undefined) {
        throw lineError(
          row.line,
          `has ${cell ? quote(cell) : 'nothing'} in column ${width - dim + c + 1}; ${NUMBERS_ONLY}`,
        );
      }
      values[c] = value;
    }
  }
  return { ...builder.finish(), ...(columns && !countsUp(columns) && { columns }) };
}
