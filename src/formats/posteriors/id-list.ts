// Rows' ids as text: one a line, all on one line, or a table's column named id.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import type { Label } from '../../core/types.js';
import type { ByteReader } from '../../core/byte-reader.js';
import { parseNumber } from '../numbers.js';
import { Table, isComment, lineError } from '../table.js';

const MASK_MEND = 'give the ids of the chosen rows, as numpy.flatnonzero does';

/** A mask does not say which rows it was made for, and removing the wrong ones cannot be undone. */
export function maskError(): EarshotError {
  return new EarshotError(`it is a mask of true and false, not a list of ids; ${MASK_MEND}`);
}

/** Refuses a mask that was saved as numbers. */
export function checkNotMask<Ids extends ArrayLike<Label>>(ids: Ids): Ids {
  if (ids.length <= 2 || Array.prototype.some.call(ids, (id) => id !== 0 && id !== 1)) return ids;
  throw new EarshotError(
    `its ${formatCount(ids.length)} values are all 0 or 1, so it could be a mask or repeated ids; ${MASK_MEND}, each once`,
    { code: 'AMBIGUOUS_INPUT' },
  );
}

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
  // With ids beside it, a mask would choose every row.
  if (table.hasColumn(['true', 'false'])) throw maskError();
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
      throw lineError(
        row.line,
        `has ${cells.length} values; give one id a line, or name a column "id"`,
        'AMBIGUOUS_INPUT',
      );
    for (const cell of cells) ids.push(toId(cell, row.line));
  }
  return ids;
}
