// Delimited text as people and spreadsheets save it: rows of trimmed cells, without the blank ones.

import Papa from 'papaparse';
import { EarshotError, type ErrorCode, formatCount } from '../core/errors.js';
import type { ByteReader, Bytes } from '../core/byte-reader.js';
import { readLines } from './lines.js';

const SAMPLE_LINES = 40;
/** `laterRows` picks this many rows from at most this many characters. */
const [LATER_ROWS, LOOKAHEAD] = [24, 2 ** 20];

/** What a spreadsheet would run as a formula. Numbers and lone symbols, such as the phone @, are safe. */
const FORMULA = /^(?![-+]?[\d.]+(e[-+]?\d+)?$)[=+\-@\t\r][^]/i;

export interface TableRow {
  /** Counted from 1. */
  line: number;
  text: string;
}

/** A spreadsheet's #DIV/0! or #N/A is a damaged cell, not a comment. */
export function isComment({ text }: TableRow): boolean {
  return text[0] === '#' && !/^#([A-Z/0]+[!?]|N\/A|NV|#+[,;\t])/.test(text);
}

export function lineError(line: number, fault: string, code?: ErrorCode): EarshotError {
  return new EarshotError(`line ${formatCount(line)} ${fault}`, { code });
}

function withoutFormulaGuard(cell: string): string {
  return cell[0] === "'" && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}

/** A cell that stands alone on its line. */
export function unquoteCell(cell: string): string {
  return withoutFormulaGuard(
    /^".+"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"').trim() || ' ' : cell,
  );
}

/** Papa Parse's own guess takes the comma in "0,1;0,9", so here a comma is the last choice. ' ' is white space. */
function chooseSeparator(sample: readonly TableRow[]): string {
  const lines = sample.slice(sample.length >> 1).map(({ text }) => text.replace(/"[^"]*"/g, '""').trim());
  const inMost = (pattern: RegExp): boolean =>
    2 * lines.filter((line) => pattern.test(line)).length > lines.length;
  if (inMost(/\t/)) return '\t';
  if (inMost(/;/)) return ';';
  if (inMost(/[^|\s]\|/)) return '|';
  return inMost(/,/) && !inMost(/(^|\s)[-+]?\d+,\d\S* +[-+]?\d+(,\d\S*)?(\s|$)/) ? ',' : ' ';
}

export class Table {
  /** The first rows, to tell the layout by. */
  readonly sample: TableRow[] = [];
  readonly separator: string;
  private readonly ahead: TableRow[] = [];
  private readonly rest: Generator<TableRow, void>;

  constructor(input: Bytes | ByteReader | string[]) {
    this.rest = (function* () {
      let line = 0;
      for (const text of Array.isArray(input) ? input : readLines(input)) {
        line++;
        if (!/^[\s,;]*$|^("",?)+$|^"?sep=.?"?$/.test(text)) yield { line, text };
      }
    })();
    for (let next; this.sample.length < SAMPLE_LINES && !(next = this.rest.next()).done;)
      this.sample.push(next.value);
    this.separator = chooseSeparator(this.sample);
  }

  /** Rows spread over what follows the sample, since speech starts with silence and its first rows are all alike. */
  laterRows(): TableRow[] {
    for (
      let next, size = 0;
      size < LOOKAHEAD && !(next = this.rest.next()).done;
      size += next.value.text.length + 40
    )
      this.ahead.push(next.value);
    const step = Math.ceil(this.ahead.length / LATER_ROWS);
    return this.ahead.filter((_, i) => i % step === step - 1);
  }

  /** Every row from the `first` of the sample on. It can be read once. */
  *rows(first = 0): Generator<TableRow, void> {
    yield* this.sample.slice(first);
    yield* this.ahead.splice(0);
    yield* this.rest;
  }

  /** Empty cells at the end are dropped, since spreadsheets pad rows to the widest. */
  cells({ text }: Pick<TableRow, 'text'>): string[] {
    let cells: string[];
    if (this.separator === ' ')
      cells = text
        .trim()
        .split(/\s+/)
        .map((cell) => cell.replace(/^"(.+)"$/, '$1'));
    else if (!text.includes('"')) cells = text.split(this.separator);
    else cells = Papa.parse<string[]>(text, { delimiter: this.separator, newline: '\n' }).data[0] ?? [];
    cells = cells.map((cell) => withoutFormulaGuard(cell).trim());
    while (cells.at(-1) === '') cells.pop();
    return cells;
  }

  /** One cell, without the cost of parsing the others unless quotation marks come into it. */
  cell({ text }: TableRow, column: number): string {
    if (this.separator === ' ')
      return (text.trimStart().split(/\s+/, column + 1)[column] ?? '').replace(/^"(.+)"$/, '$1');
    let [from, to] = [0, -1];
    for (let c = 0; c <= column; c++) {
      from = to + 1;
      to = text.indexOf(this.separator, from);
      if (to < 0) to = text.length;
    }
    if (text.lastIndexOf('"', to) >= 0) return this.cells({ text })[column] ?? '';
    return withoutFormulaGuard(text.slice(from, to)).trim();
  }

  /** Each of the first rows, read as a header. */
  private headers(): string[][] {
    return this.sample.map((row) => this.cells(row).map((cell) => cell.replace(/^#\s*/, '').toLowerCase()));
  }

  /** `names` are in lower case. */
  hasColumn(names: readonly string[]): boolean {
    return this.headers().some((header) => header.some((cell) => names.includes(cell)));
  }

  /**
   * The rows below the first that names all the `required` columns, as records. Each field lists the names that
   * its column may have, in lower case.
   */
  *records<Field extends string>(
    fields: Record<Field, string[]>,
    required: NoInfer<Field>[],
  ): Generator<Record<Field, string> & { line: number }> {
    const columnOf = (header: string[], field: Field): number =>
      fields[field].map((name) => header.indexOf(name)).find((column) => column >= 0) ?? -1;
    const headers = this.headers();
    const at = headers.findIndex((header) => required.every((field) => columnOf(header, field) >= 0));
    if (at < 0) {
      throw new EarshotError(
        `no header names the columns ${required.map((field) => fields[field][0]).join(', ')}; add one as the first line`,
      );
    }
    const columns = (Object.keys(fields) as Field[]).map(
      (field) => [field, columnOf(headers[at], field)] as const,
    );
    for (const row of this.rows(at + 1)) {
      const cells = this.cells(row);
      const record = Object.fromEntries(
        columns.map(([field, column]) => [field, cells[column] ?? '']),
      ) as Record<Field, string>;
      const missing = required.find((field) => !record[field]);
      if (missing && isComment(row)) continue;
      if (missing) throw lineError(row.line, `has no ${fields[missing][0]}; fill it in, or remove the line`);
      yield { ...record, line: row.line };
    }
  }
}

/** One cell of a table: quoted where it must be, and never a formula. */
export function formatCell(value: unknown, separator = '\t'): string {
  return Papa.unparse([[value]], { delimiter: separator, escapeFormulae: FORMULA });
}
