// Labels as text: one a line, one column of a table, one row, or Kaldi's `key label label ...`.

import { EarshotError, quote } from '../../core/errors.js';
import type { Label, Labels, Utterance } from '../../core/types.js';
import type { ByteReader, Bytes } from '../../core/byte-reader.js';
import { parseNumber } from '../numbers.js';
import { Table, lineError } from '../table.js';

const LABEL_HEADER = /^(labels?|phones?|phonemes?|class|classes|targets?|names?|truth|states?|pdfs?)$/i;

/** Numbers if all are, except that "07" is a name. */
function typed(texts: string[]): Label[] {
  const distinct = [...new Set(texts)];
  const numeric = distinct.every((text) => !/^0\d/.test(text) && Number.isFinite(parseNumber(text)));
  const labels = new Map(distinct.map((text) => [text, numeric ? parseNumber(text)! : text.normalize()]));
  return texts.map((text) => labels.get(text)!);
}

function isWhole(cell: string): boolean {
  return /^\d+$/.test(cell);
}

function readKeyed(table: Table): Labels {
  const values: string[] = [];
  const utterances: Utterance[] = [];
  for (const row of table.rows()) {
    const [id, ...cells] = table.cells(row);
    const start = values.length;
    for (const cell of cells[0] === '[' && cells.at(-1) === ']' ? cells.slice(1, -1) : cells)
      values.push(cell);
    utterances.push({ id, start, end: values.length });
  }
  return { values: typed(values), utterances };
}

/** A column named label comes before one named phone or class. */
function labelColumn(header: string[]): number {
  const named = header.findIndex((cell) => /^labels?$/i.test(cell));
  return named >= 0 ? named : header.findIndex((cell) => LABEL_HEADER.test(cell));
}

/** Reads one column. Without a header that names it, a second column must be the only other one. */
function readColumn(table: Table, sample: string[][], width: number): Labels {
  const named = sample.findIndex(
    (cells) => cells.length === width && cells.some((cell) => LABEL_HEADER.test(cell)),
  );
  // A class may itself be called "state" or "name", but then it recurs.
  const header =
    named >= 0 && !sample.slice(named + 1).some((cells) => cells.join() === sample[named].join())
      ? named
      : -1;
  const column = header >= 0 ? labelColumn(sample[header]) : width - 1;
  if (header < 0 && width > 2)
    throw new EarshotError(`it has ${width} columns; name the one with the labels "label" in a header`);
  let first = header + 1;
  if (header < 0) {
    // pandas leaves the index's name empty; and words above numbers are a header.
    const numeric = sample.findIndex(
      (cells) => cells.length === width && cells[0] !== '' && parseNumber(cells[column]) !== undefined,
    );
    const allNumbers =
      numeric >= 0 &&
      numeric < sample.length - 1 &&
      sample.slice(numeric).every((cells) => parseNumber(cells[column] ?? '') !== undefined);
    first =
      allNumbers &&
      numeric < 4 &&
      (numeric === 1 || new Set(sample.slice(0, numeric).map(String)).size === numeric)
        ? numeric
        : sample.findIndex((cells) => cells.length === width && cells[0] !== '');
  }
  const values: string[] = [];
  for (const row of table.rows(first)) {
    if (row.text.startsWith('# ')) continue;
    const cells =
      width === 1 && !/["']/.test(row.text) && table.separator === ' ' ? [row.text.trim()] : table.cells(row);
    const value = width === 1 && table.separator === ' ' ? cells.join(' ') : cells[column];
    if (!value) throw lineError(row.line, `has no label in column ${column + 1}; give every row one`);
    if (width > 1 && header < 0 && cells.length !== width)
      throw lineError(
        row.line,
        `has ${cells.length} values, not ${width}: ${quote(row.text)}; give one label a line`,
      );
    values.push(value);
  }
  return { values: typed(values) };
}

export function readLabelTable(input: Bytes | ByteReader): Labels {
  const table = new Table(input);
  const sample = table.sample.map((row) => (row.text.startsWith('# ') ? [] : table.cells(row)));
  const filled = sample.filter((cells) => cells.length > 0);
  if (filled.length === 0) throw new EarshotError('it holds no labels; give one a line');
  // One column of numbers with decimal commas, as in 3,0.
  if (
    filled.every((cells) => cells.length === 2 && /^0+$/.test(cells[1])) &&
    new Set(filled.map(String)).size < filled.length
  ) {
    return { values: typed(Array.from(table.rows(), (row) => table.cells(row).join(','))) };
  }
  const widths = filled.slice(filled.length >> 1).map((cells) => cells.length);
  const keys = new Set(filled.map((cells) => cells[0]));
  const spaced = table.separator === ' ' || table.separator === '\t';
  const hasHeader =
    filled.length > 1 && filled.slice(0, 4).some((cells) => cells.some((cell) => LABEL_HEADER.test(cell)));
  if (filled.length === 1 && filled[0].length > 1) {
    const [first, ...rest] = filled[0];
    const keyed =
      spaced &&
      !rest.includes(first) &&
      (isWhole(first)
        ? first.length > 5
        : rest.every((cell) => /^[\d[\]]+$/.test(cell)) || (/\d/.test(first) && first.length > 3));
    return keyed ? readKeyed(table) : { values: typed(filled[0]) };
  }
  if (spaced && !hasHeader && keys.size === filled.length && Math.max(...widths) > 2) return readKeyed(table);
  // Labels such as "long vowel" hold spaces; a table's first column never repeats.
  const oneColumn =
    table.separator === ' ' && (widths.includes(1) || (!hasHeader && keys.size < filled.length));
  if (!oneColumn) return readColumn(table, sample, Math.max(...widths));
  // But above such labels, a line with spaces is a title if no other label has one.
  const titled =
    Math.max(...widths) === 1 &&
    new Set(filled.map(String)).size < filled.length &&
    filled.slice(1).every((cells) => cells.length === 1);
  return readColumn(
    table,
    titled ? sample : sample.map((cells) => (cells.length > 1 ? [cells.join(' ')] : cells)),
    1,
  );
}

/** The names of the classes in column order: one a line, or Kaldi's `name number`. */
export function readClassNames(input: Bytes | ByteReader): string[] {
  const table = new Table(input);
  let rows = [...table.rows()].map((row) => table.cells(row));
  rows = rows.slice(rows.slice(0, 4).findIndex((cells) => cells.some((cell) => LABEL_HEADER.test(cell))) + 1);
  if (rows.length === 1) return rows[0];
  const numbered = [1, 0].find((column) =>
    rows.every((cells) => cells.length === 2 && isWhole(cells[column])),
  );
  if (numbered === undefined)
    return rows.map((cells) => (table.separator === ' ' ? cells.join(' ') : cells[0]));
  return rows
    .toSorted((a, b) => Number(a[numbered]) - Number(b[numbered]))
    .map((cells) => cells[1 - numbered]);
}
