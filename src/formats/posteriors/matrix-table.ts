// A matrix as CSV, TSV or numpy.savetxt text, with or without titles, a header and columns that are no classes.

import { EarshotError, quote } from '../../core/errors.js';
import type { Matrix } from '../../core/types.js';
import type { ByteReader, Bytes } from '../../core/byte-reader.js';
import { roleOf } from './column-names.js';
import { MatrixBuilder, type RowChoice } from './matrix-builder.js';
import { type Columns, columnName, findColumns } from './matrix-columns.js';
import { scanRow } from './number-rows.js';
import { parseNumber } from '../numbers.js';
import { Table, type TableRow, isComment, lineError } from '../table.js';
import { UtteranceRuns } from './utterance-table.js';

const SEPARATED: Record<string, string> = { ',': 'CSV', ';': 'CSV', '\t': 'TSV' };

function isNumber(cell = ''): boolean {
  return parseNumber(cell) !== undefined;
}

function isFraction(cell: string): boolean {
  return isNumber(cell) && /[-.,]|\de/i.test(cell);
}

/** Whether the cells count 0, 1, 2 or 1, 2, 3: the header that pandas gives unnamed columns. */
function countsUp(cells: readonly string[]): boolean {
  return (
    cells.length > 1 &&
    /^[01]$/.test(cells[0]) &&
    cells.every((cell, i) => cell === String(Number(cells[0]) + i))
  );
}

/** Whether a first row with numbers in it names the classes, as in "0,1,2", "sil,1,2" or "12,40,7". */
function namesClasses(cells: string[], below: string[][], line: number): boolean {
  if (below.length === 0 || cells.some(isFraction) || new Set(cells).size < cells.length) return false;
  const under = (c: number): string[] => below.map((row) => row[c] ?? '');
  const numeric = [...cells.keys()].filter((c) => under(c).every(isNumber));
  // The letters O and l are slips for digits, and are reported as such.
  if (numeric.some((c) => !isNumber(cells[c]) && !/^[Ol]$|^#[A-Z]/.test(cells[c]))) return true;
  const tooLarge = numeric.filter(
    (c) => Number(cells[c]) > 1 && under(c).every((cell) => parseNumber(cell)! <= 1),
  );
  const names = numeric.map((c) => cells[c]);
  const counts = countsUp(names);
  if (tooLarge.length > (counts || cells.length === 2 ? 0 : 1)) return true;
  const values = numeric.flatMap(under);
  if (counts && names.length === 2) {
    // "0,1" is a valid row too. pandas would write that row as "0.0,1.0".
    if (values.some((cell) => /^\d+\.0$/.test(cell))) return true;
    if (values.some((cell) => /^\d+$/.test(cell))) return false;
  } else if (counts && values.some(isFraction)) return true;
  else if (!counts && !(names.length > 2 && values.every(isFraction))) return false;
  throw lineError(
    line,
    'could be a header or a row; remove it if it is a header, or write its numbers as 0.0, 1.0 and so on',
    'AMBIGUOUS_INPUT',
  );
}

/** Where the numbers start in the sample. A row with a typing slip is still data, so that it is reported and not skipped. */
function firstDataRow(table: Table, sample: string[][]): number {
  const last = sample.at(-1)!;
  const expected = last.filter(isNumber).length;
  const first = sample.findIndex((cells, i) => {
    const numbers = cells.filter(isNumber).length;
    if (numbers === 0 || isComment(table.sample[i])) return false;
    if (cells.length === last.length) return cells.some(isFraction) || numbers >= expected - 1;
    return numbers === cells.length ? numbers > 1 : numbers > 2 && cells.some(isFraction);
  });
  if (first < 0)
    throw new EarshotError('it holds no rows of numbers; give a matrix as .npy, .npz, ark, scp, CSV or TSV');
  const above = sample[first - 1];
  const named = above?.length === sample[first].length && !isComment(table.sample[first - 1]);
  const below = sample.filter((_, i) => i > first && !isComment(table.sample[i]));
  return !named && namesClasses(sample[first], below, table.sample[first].line) ? first + 1 : first;
}

/** The nearest line above the data that has a name for each column, and its place in the sample. */
function findHeader(
  table: Table,
  sample: string[][],
  first: number,
  rows: string[][],
): [string[], number] | [] {
  const width = rows[0].length;
  // A comment is a header only if there is no other: numpy.savetxt writes its header as one.
  // A line of units, such as "s,-,-", may lie between.
  const isUnits = (cells: string[]): boolean =>
    cells.length < width - 1 || 2 * new Set(cells).size <= cells.length + 1;
  const plain = table.sample.findLastIndex((row, i) => i < first && !isComment(row) && !isUnits(sample[i]));
  for (const at of [plain, first - 1]) {
    const names = sample[at] ?? [];
    if (names.length === width) return [names, at];
    if (names.length > width && table.sample[first].text.trimEnd().endsWith(table.separator)) {
      if (names.slice(width).every(roleOf)) return [names.slice(0, width), at];
      throw lineError(
        table.sample[first].line,
        `has nothing in ${columnName(names, width)}; give a number for every class`,
      );
    }
    if (names.length !== width - 1 || width < 3) continue;
    // R leaves out the name of its index.
    const indexed = rows.every(([cell], i) =>
      table.separator === ' ' && isNumber(cell) ? Number(cell) === Number(rows[0][0]) + i : !isFraction(cell),
    );
    if (indexed) return [['', ...names], at];
    // The last class may be called by the empty string or a space.
    if (/[,;\t]("\s*"| *)$/.test(table.sample[at].text)) return [[...names, ''], at];
  }
  return [];
}

/** The part of a line that holds the classes, unless a quoted cell holds a separator. */
function classText(text: string, separator: string, { first, end }: Columns, width: number): string {
  let from = 0;
  for (let c = 0; c < first; c++)
    from = text.indexOf(separator, from || text.search(/\S|\t/)) + 1 || Infinity;
  let to = text.length;
  for (let c = end; c < width; c++) to = text.lastIndexOf(separator, to - 1);
  return text.slice(from, Math.max(to, 0));
}

export function readMatrixTable(input: Bytes | ByteReader, choice: RowChoice = {}): Matrix {
  const table = new Table(input);
  const builder = new MatrixBuilder(choice.only);
  const cellsOf = ({ text }: TableRow): string[] => table.cells({ text: text.replace(/^# /, '') });
  const sample = table.sample.slice(0, table.sample.findLastIndex((row) => !isComment(row)) + 1).map(cellsOf);
  if (sample.length === 0) return builder.finish('text');
  const start = firstDataRow(table, sample);
  const width = sample[start].length;
  const run = sample.filter(
    (cells, i) => i >= start && cells.length === width && !isComment(table.sample[i]),
  );
  const [header, headerAt = -1] = findHeader(table, sample, start, run);
  // Tables that were joined end to end repeat their header.
  const headerRow: TableRow | undefined = table.sample[headerAt];
  const isData = (row: TableRow): boolean => !isComment(row) && row.text !== headerRow?.text;
  const [near, far] = [table.sample.slice(start), table.laterRows()].map((rows) =>
    rows
      .filter(isData)
      .map(cellsOf)
      .filter((cells) => cells.length === width),
  );
  if (near.length === 0) return builder.finish('text');
  const columns = findColumns({ header, rows: [...near, ...far], run: near.length });
  const { first, end, aside, utterance, speaker, frameShift } = columns;
  const dim = end - first;

  const runs = new UtteranceRuns();
  let last = table.sample[start];
  for (const row of table.rows(start)) {
    if (!isData(row)) continue;
    last = row;
    if (utterance !== undefined && runs.add(table.cell(row, utterance)) && speaker !== undefined)
      runs.current.speaker = table.cell(row, speaker);
    if (builder.passes(1, dim)) continue;
    const values = builder.append(1, dim);
    if (scanRow(classText(row.text, table.separator, columns, width), table.separator, values)) continue;
    const cells = table.cells(row);
    if (cells.length < end || cells.length > width || (cells.length < width && table.separator === ' ')) {
      throw lineError(
        row.line,
        `has ${cells.length} values, but line ${table.sample[start].line} has ${width}; give every row the same width`,
      );
    }
    for (let c = first; c < end; c++) {
      const value = parseNumber(cells[c]);
      if (value === undefined) {
        throw lineError(
          row.line,
          `has ${cells[c] ? quote(cells[c]) : 'nothing'} in column ${c + 1}; give a number for every class`,
        );
      }
      values[c - first] = value;
    }
  }

  if (first > 0 && /^((grand )?totals?|sum|mean|average):?$/i.test(table.cell(last, 0)))
    throw lineError(last.line, 'sums up the rows above it, and is no frame; remove it');
  const names = header?.slice(first, end);
  const utterances = runs.finish();
  const notes = [
    headerRow && `header on line ${headerRow.line}`,
    aside.length > 0 && `set aside ${aside.map((c) => columnName(header, c)).join(', ')}`,
    frameShift && `frame shift ${frameShift} s`,
  ];
  return {
    ...builder.finish(
      SEPARATED[table.separator] ?? 'text',
      ...notes.filter((note) => typeof note === 'string'),
    ),
    ...(names && !countsUp(names) && { columns: names }),
    ...(utterances && { utterances }),
    ...(frameShift && { frameShift }),
  };
}
