// Labels as text: one a line, one column of a table, one row, or Kaldi's `key label label ...`.
// Any word or mark may be a label, so a line is a header only where it stands as one.

import { EarshotError, quote } from '../../core/errors.js';
import { checkOptions } from '../../core/options.js';
import type { Label, Labels, Utterance } from '../../core/types.js';
import type { ByteReader, Bytes } from '../../core/byte-reader.js';
import { readLines } from '../lines.js';
import { parseNumber } from '../numbers.js';
import { Table, type TableRow, lineError, unquoteCell } from '../table.js';
import { roleOf } from './column-names.js';
import { UtteranceRuns } from './utterance-table.js';

/** Names for a column of labels, the surest first. */
const LABEL_HEADERS = [
  /^labels?$/i,
  /^(phones?|phonemes?|class|classes|targets?|truth|states?|pdfs?|names?)$/i,
];
/** Titles and the header are among this many lines at the top. */
const TOP_LINES = 5;

function isNumber(cell = ''): boolean {
  return parseNumber(cell) !== undefined;
}

function isWhole(cell: string): boolean {
  return /^\d+$/.test(cell);
}

function isRemark({ text }: TableRow): boolean {
  return /^# +\S/.test(text);
}

/** Numbers if all are, except that "07" is a name. */
function typed(texts: string[]): Label[] {
  const distinct = [...new Set(texts)];
  const numeric = distinct.every((text) => !/^0\d/.test(text) && Number.isFinite(parseNumber(text)));
  const labels = new Map(distinct.map((text) => [text, numeric ? parseNumber(text)! : text.normalize()]));
  return texts.map((text) => labels.get(text)!);
}

/** How many of a list's first entries are titles or a header. `count` is the number of labels, if known. */
function headingLength(entries: string[], count?: number): number {
  const top = entries.slice(0, TOP_LINES);
  const next = entries.slice(0, 40);
  const recurs = (at: number): boolean => entries.lastIndexOf(entries[at]) > at;
  // Words above a list of numbers are no labels, unless the count says so or they count up as names do.
  const numeric = top.findIndex(isNumber);
  if (
    numeric > 0 &&
    next.slice(numeric).every(isNumber) &&
    !top.slice(0, numeric).some((_, at) => recurs(at))
  ) {
    const countsUp = next.slice(numeric).every((entry, i) => Number(entry) === Number(top[numeric]) + i);
    if (roleOf(top[numeric - 1]) === 'label' || (count === undefined ? !countsUp : count < entries.length))
      return numeric;
  }
  // A title has spaces, where the labels have none.
  const titles = next.findLastIndex((entry) => /\S\s+\S/.test(entry)) + 1;
  const titled =
    titles < TOP_LINES && titles < next.length - 1 && top.slice(0, titles).every((entry) => /\s/.test(entry));
  const at = titled ? titles : 0;
  if (LABEL_HEADERS[0].test(top[at]) && !recurs(at)) return at + 1;
  if (count !== undefined) {
    const extra = entries.length - count;
    const above = top[extra - 1] ?? '';
    // pandas calls an unnamed column 0.
    const header =
      above && (roleOf(above) === 'label' || (above === '0' && !next.slice(extra).some(isNumber)));
    if (extra === 0 || extra === at || (header && !recurs(extra - 1))) return extra;
  }
  if (LABEL_HEADERS[1].test(top[at]) && !recurs(at)) return at + 1;
  return new Set(next).size < next.length ? at : 0;
}

/** One entry a line, without titles and the header. An entry may be a comma, a quotation mark or several words. */
function readList(lines: string[], count?: number): string[] {
  const entries: string[] = [];
  let blanks = 0;
  for (const text of lines) {
    const entry = text.trim();
    if (!entry) blanks += Number(text === ' ');
    else if (!/^["'#,;s]/.test(entry)) entries.push(entry);
    else if (!/^# +\S|^[,;]{2,}$|^""$|^"?sep=.?"?$/.test(entry)) entries.push(unquoteCell(entry));
  }
  // Character labels include the space.
  if (blanks > 0 && entries.length + blanks === count && entries.every((entry) => [...entry].length === 1))
    return lines.filter((text) => text === ' ' || text.trim()).map((text) => text.trim() || ' ');
  return entries.slice(headingLength(entries, count));
}

function readKeyed(table: Table): Labels {
  const values: string[] = [];
  const utterances: Utterance[] = [];
  for (const row of table.rows()) {
    if (isRemark(row)) continue;
    const [id, ...cells] = table.cells(row);
    const start = values.length;
    for (const cell of cells[0] === '[' && cells.at(-1) === ']' ? cells.slice(1, -1) : cells)
      values.push(cell);
    utterances.push({ id, start, end: values.length });
  }
  return { values: typed(values), utterances };
}

/** Whether the first full row of a table names its columns. */
function isHeader(cells: string[], below: string[][]): boolean {
  if (below.length === 0) return false;
  if (cells[0] === '') return true;
  if (cells.some(isNumber) || below.some((row) => row.length > cells.length)) return false;
  const isNew = (cell: string, c: number): boolean => below.every((row) => row[c] !== cell);
  if (!cells.every(isNew)) return false;
  if (cells.some((_, c) => below.every((row) => isNumber(row[c])))) return true;
  const named = cells.filter((cell) => cell.length > 1 && roleOf(cell));
  return (
    named.length > 1 ||
    (!/\d/.test(cells[0]) && named.some((cell) => LABEL_HEADERS.some((name) => name.test(cell))))
  );
}

/** The column with the labels: the one so named, or else the one whose values are no row numbers, ids or times. */
function labelColumn(header: string[] | undefined, rows: string[][], width: number): number {
  const all = [...Array(width).keys()];
  for (const name of LABEL_HEADERS) {
    const named = all.find((c) => name.test(header?.[c] ?? ''));
    if (named !== undefined) return named;
  }
  const valuesOf = (c: number): string[] => rows.map((cells) => cells[c] ?? '');
  const tests: ((c: number) => boolean)[] = [
    (c) => !header || (roleOf(header[c]) ?? 'label') === 'label',
    (c) => !valuesOf(c).some((cell) => parseNumber(cell)! % 1),
    (c) => new Set(valuesOf(c)).size < rows.length,
    (c) => !valuesOf(c).every((cell, i) => Number(cell) === Number(rows[0][c]) + i),
    (c) => header !== undefined && roleOf(header[c]) === 'label',
  ];
  const left = tests.reduce((kept, test) => (kept.some(test) ? kept.filter(test) : kept), all);
  // Of two columns that nothing tells apart, the first is the key.
  if (left.length === 1 || width === 2) return left.at(-1)!;
  throw new EarshotError(`it has ${width} columns; name the one with the labels "label" in a header`, {
    code: 'AMBIGUOUS_INPUT',
  });
}

/** Reads the labels' column from row `first` of the sample on, and an utterance column if the header names one. */
function readColumn(table: Table, first: number, header: string[] | undefined, width: number): Labels {
  const sample = [...table.sample.slice(first), ...table.laterRows()].filter((row) => !isRemark(row));
  const column = labelColumn(
    header,
    sample.map((row) => table.cells(row)),
    width,
  );
  const utterance = header?.findIndex((name) => roleOf(name) === 'utterance') ?? -1;
  const runs = new UtteranceRuns();
  const values: string[] = [];
  for (const row of table.rows(first)) {
    if (isRemark(row)) continue;
    const cells = table.cells(row);
    if (!cells[column]) throw lineError(row.line, `has no label in column ${column + 1}; give every row one`);
    if (cells.length > width || (!header && cells.length < width))
      throw lineError(
        row.line,
        `has ${cells.length} values, not ${width}: ${quote(row.text)}; give one label a line`,
      );
    values.push(cells[column]);
    if (utterance >= 0) runs.add(cells[utterance]);
  }
  const utterances = runs.finish();
  return { values: typed(values), ...(utterances && { utterances }) };
}

/** `count` is the number of rows that the labels are for, if known. */
export function readLabelTable(input: Bytes | ByteReader, count?: number): Labels {
  const lines = [...readLines(input)];
  const table = new Table(lines);
  const sample = table.sample.map((row) => (isRemark(row) ? [] : table.cells(row)));
  const filled = sample.filter((cells) => cells.length > 0);
  const asList = (entries: string[]): Labels => {
    const values = typed(readList(entries, count));
    if (values.length > 0) return { values };
    throw new EarshotError('it holds no labels; give one a line');
  };
  const spaced = table.separator === ' ' || table.separator === '\t';
  if (filled.length === 1 && filled[0].length > 1 && count !== 1) {
    const [first, ...rest] =
      spaced || !/\s,\s/.test(table.sample[0].text) ? filled[0] : table.sample[0].text.trim().split(/\s+/);
    const looksLikeKey = isWhole(first)
      ? first.length > 5
      : rest.every((cell) => /^[\d[\]]+$/.test(cell)) || (/\d/.test(first) && first.length > 3);
    const keyed = spaced && !rest.includes(first) && looksLikeKey && count !== rest.length + 1;
    return keyed ? readKeyed(table) : { values: typed([first, ...rest]) };
  }
  const widths = filled.slice(filled.length >> 1).map((cells) => cells.length);
  const width = Math.max(1, ...widths);
  // A spreadsheet may pad one column with empty ones, and write 3 as 3,0.
  const [heading = []] = filled;
  if (
    width === 1 &&
    /^(frame|time|row|index)$/i.test(heading[0]) &&
    filled.length > 1 &&
    filled.slice(1).every(([cell]) => isNumber(cell))
  )
    throw new EarshotError(
      `its only column with values is ${quote(heading[0])}; give the labels in one named "label"`,
    );
  if (width === 1 && table.separator !== ' ')
    return asList(Array.from(table.rows(), (row) => table.cells(row).join(' ')));
  const decimals = filled.filter((cells) => cells.length === 2 && isWhole(cells[0]) && /^0+$/.test(cells[1]));
  if (
    table.separator === ',' &&
    decimals.length >= filled.length - 1 &&
    new Set(decimals.map(String)).size < decimals.length
  )
    return asList(lines);
  if (width === 1) return asList(lines);

  const top = sample.findIndex((cells) => cells.length === width);
  const below = sample.slice(top + 1).filter((cells) => cells.length > 0);
  // R leaves out the name of its index, and numpy.savetxt writes the header as a comment.
  const above = top > 0 ? table.cells({ text: table.sample[top - 1].text.replace(/^# +/, '') }) : [];
  const names = above.length === width - 1 ? ['', ...above] : above;
  if (
    names.length === width &&
    names.some((name) => roleOf(name) === 'label') &&
    !isHeader(sample[top], below)
  )
    return readColumn(table, top, names, width);
  if (isHeader(sample[top], below)) return readColumn(table, top + 1, sample[top], width);
  const keysDiffer = new Set(filled.map((cells) => cells[0])).size === filled.length;
  const timed = filled.some(([first]) => parseNumber(first)! % 1);
  const eachLineIsOne = count === lines.filter((text) => text.trim()).length;
  if (
    spaced &&
    keysDiffer &&
    !timed &&
    !eachLineIsOne &&
    (width > 2 || filled.some((cells) => cells.length > 2 && /\d/.test(cells[0])))
  )
    return readKeyed(table);
  // Labels such as "long vowel" hold spaces; a table's first column never repeats.
  const numbered = filled.slice(top).every((cells) => cells.length === width && cells.some(isNumber));
  if (table.separator === ' ' && !numbered && (!keysDiffer || widths.some((one) => one !== width)))
    return asList(lines);
  return readColumn(table, top, undefined, width);
}

/** The names of the classes in column order: one a line, or Kaldi's `name number`. */
export function readClassNames(input: Bytes | ByteReader, options: { dim?: number } = {}): string[] {
  const { dim } = checkOptions(options, { dim: 'number' });
  const lines = [...readLines(input)];
  const table = new Table(lines);
  const rows = Array.from(table.rows(), (row) => table.cells(row));
  if (rows.length === 1 && rows[0].length > 1) return rows[0];
  const top = rows.findIndex((cells) => cells.length === 2 && cells.some(isWhole));
  const body = rows.slice(top);
  const numbered = [1, 0].find(
    (c) => top >= 0 && top < TOP_LINES && body.every((cells) => cells.length === 2 && isWhole(cells[c])),
  );
  if (numbered === undefined)
    return readList(table.separator === ' ' ? lines : rows.map((cells) => cells[0]), dim);
  return body
    .toSorted((a, b) => Number(a[numbered]) - Number(b[numbered]))
    .map((cells) => cells[1 - numbered]);
}
