// Rows' ids as text: one a line, all on one line, or a table's column named id.

import { EarshotError, quote } from '../../core/errors.js';
import type { ByteReader } from '../../core/byte-reader.js';
import { parseNumber } from '../numbers.js';
import { Table, isComment, lineError } from '../table.js';

export function readIdTable(input: ByteReader): number[] {
  const ids = idsIn(new Table(input));
  if (ids.length > 0) return ids;
  throw new EarshotError('it holds no ids; check that the step that wrote it succeeded');
}

function idsIn(table: Table): number[] {
  const toId = (cell: string, line: number): number => {
    const id = parseNumber(cell)!;
    if (Number.isInteger(id) && id >= 0) return id;
    throw lineError(line, `has ${quote(cell)}; give ids, which are whole numbers from 0`);
  };
  if (table.hasColumn(['id', 'ids']))
    return Array.from(table.records({ id: ['id', 'ids'] }, ['id']), ({ id, line }) => toId(id, line));
  // Lines of words above the first number are a title.
  const first = Math.max(
    0,
    table.sample.findIndex((row) => parseNumber(table.cells(row)[0]) !== undefined),
  );
  const ids: number[] = [];
  for (const row of table.rows(first)) {
    if (isComment(row)) continue;
    const cells = /^\d+$/.test(row.text) ? [row.text] : table.cells(row);
    if (cells.length > 1 && table.sample.length > first + 1)
      throw lineError(row.line, `has ${cells.length} values; give one id a line, or name a column "id"`);
    for (const cell of cells) ids.push(toId(cell, row.line));
  }
  return ids;
}
