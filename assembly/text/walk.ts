// Walks back through a recorded strip along every best path at once.
//
// A frontier lists the cells of one row that lie on a best path, rightmost first. A cell is one vector.
// Where paths meet, the one with more cuts at sentence ends wins, then the lower link, which is the later cut.

import { Span } from '../span';
import { stepAt } from './row';
import { RECORD_BYTES, Strip, laneOffset } from './strip';

/** The lanes of a cell: its column and edit distance, the cuts after it that follow a sentence's end, and the next cut's place in the log. */
export const COLUMN: u8 = 0;
export const DISTANCE: u8 = 1;
export const SENTENCE_ENDS: u8 = 2;
export const LINK: u8 = 3;

const VP: usize = 0;
const NOT_HP: usize = 32;
const D0: usize = 64;

@unmanaged
export class Frontier {
  count: i32;
  /** Most cells to keep. At 1, the walk follows the rightmost best path. */
  width: i32;
  /** Cells that may still be visited at that width. After them it is at most `narrowWidth`. */
  budget: i32;
  narrowWidth: i32;
  cells: Span<v128>;
  spare: Span<v128>;
  /** 1 for each hypothesis word that ends a sentence. */
  finals: Span<u8>;
  /** Every cut tried, as the cell where it is. */
  log: Span<v128>;
  logged: i32;
}

/** What a step back takes from a cell. */
function stepBack(columns: i32, distance: i32): v128 {
  return i32x4.replace_lane(i32x4.replace_lane(i32x4.splat(0), COLUMN, columns), DISTANCE, distance);
}

function columnOf(cell: v128): i32 {
  return i32x4.extract_lane(cell, COLUMN);
}

function better(a: v128, b: v128): v128 {
  const lead = i32x4.extract_lane(b, SENTENCE_ENDS) - i32x4.extract_lane(a, SENTENCE_ENDS);
  return lead > 0 || (lead == 0 && i32x4.extract_lane(b, LINK) < i32x4.extract_lane(a, LINK)) ? b : a;
}

function append(cells: Span<v128>, count: i32, width: i32, cell: v128): i32 {
  if (count > 0 && columnOf(cells[count - 1]) == columnOf(cell))
    cells[count - 1] = better(cells[count - 1], cell);
  else if (count < width) cells[count++] = cell;
  return count;
}

/** The recorded bits of a cell: the one asked for is the lowest. Rows count from 1, columns from `left` + 1. */
function bitsAt(strip: Strip, row: i32, column: i32, kind: usize): u64 {
  const step = column - strip.left - 1 + ((row - 1) >> 6);
  return load<u64>(strip.records + <usize>step * RECORD_BYTES + kind + laneOffset(row - 1)) >> (row - 1);
}

/**
 * Follows best paths leftwards along a row, and replaces the frontier by the cells passed or, if
 * `climbing`, by the cells of the row above that they come from.
 */
function follow(strip: Strip, frontier: Frontier, row: i32, climbing: bool, partners: Span<i32>): void {
  const cells = frontier.cells;
  const out = frontier.spare;
  const width = frontier.width;
  let count = 0;
  let next = 1;
  let cell = cells[0];
  for (;;) {
    const column = columnOf(cell);
    const inside = column > strip.left;
    frontier.budget--;
    if (!climbing) count = append(out, count, width, cell);
    else {
      const deleted = !inside || (bitsAt(strip, row, column, VP) & 1) != 0;
      if (deleted) count = append(out, count, width, i32x4.sub(cell, stepBack(0, 1)));
      const same = inside && strip.reference[row - 1] == strip.hypothesis[column - 1];
      if (same) count = append(out, count, width, i32x4.sub(cell, stepBack(1, 0)));
      else if (inside && !(bitsAt(strip, row, column, D0) & 1))
        count = append(out, count, width, i32x4.sub(cell, stepBack(1, 1)));
      if (width == 1) partners[row - 1] = deleted ? -1 : column - 1;
    }
    if (count == width) break;
    const inserted =
      inside && (row == 0 ? stepAt(strip.steps, column) == 1 : !(bitsAt(strip, row, column, NOT_HP) & 1));
    if (inserted) {
      cell = i32x4.sub(cell, stepBack(1, 1));
      if (next < frontier.count && columnOf(cells[next]) == column - 1) cell = better(cell, cells[next++]);
    } else if (next < frontier.count) cell = cells[next++];
    else break;
  }
  frontier.cells = out;
  frontier.spare = cells;
  frontier.count = count;
  if (frontier.budget < 0) frontier.width = min(width, frontier.narrowWidth);
}

/** Takes a lone cell up through matches that no other best path joins, which is most rows. Returns the row reached. */
function slide(strip: Strip, frontier: Frontier, from: i32, to: i32, partners: Span<i32>): i32 {
  let row = from;
  let column = columnOf(frontier.cells[0]);
  for (; row > to && column > strip.left && strip.reference[row - 1] == strip.hypothesis[column - 1]; row--) {
    if ((bitsAt(strip, row, column, VP) | ~bitsAt(strip, row, column, NOT_HP)) & 1) break;
    partners[row - 1] = --column;
  }
  frontier.cells[0] = i32x4.replace_lane(frontier.cells[0], COLUMN, column);
  return row;
}

/** Moves the frontier from row `from` up to row `to`. At width 1, writes each row's hypothesis word, or -1. */
export function walk(strip: Strip, frontier: Frontier, from: i32, to: i32, partners: Span<i32>): void {
  for (let row = from; row > to; row--) {
    if (frontier.count == 1) row = slide(strip, frontier, row, to, partners);
    if (row > to) follow(strip, frontier, row, true, partners);
  }
}

/** Tries a cut at each cell of this row that a best path passes. Each is logged, and the frontier links to it. */
function cut(strip: Strip, frontier: Frontier, row: i32): void {
  follow(strip, frontier, row, false, Span.of<i32>(0));
  for (let i = 0; i < frontier.count; i++) {
    const cell = frontier.cells[i];
    const reward = columnOf(cell) > 0 ? <i32>frontier.finals[columnOf(cell) - 1] : 0;
    frontier.log[frontier.logged] = cell;
    frontier.cells[i] = i32x4.replace_lane(
      i32x4.add(cell, i32x4.replace_lane(i32x4.splat(0), SENTENCE_ENDS, reward)),
      LINK,
      frontier.logged++,
    );
  }
}

/** Walks a whole strip, cutting at the rising rows `cuts`, in which the strip's top is row `top`. */
export function walkStrip(
  strip: Strip,
  frontier: Frontier,
  cuts: Span<i32>,
  cutCount: i32,
  top: i32,
  partners: Span<i32>,
): void {
  let row = strip.height;
  for (let i = cutCount - 1; i >= 0; i--) {
    walk(strip, frontier, row, cuts[i] - top, partners);
    row = cuts[i] - top;
    cut(strip, frontier, row);
  }
  walk(strip, frontier, row, 0, partners);
}

/** Writes the column and distance of each cut, from `link` on. */
export function readCuts(frontier: Frontier, link: i32, columns: Span<i32>, values: Span<i32>): void {
  for (let i = 0; link >= 0; i++) {
    const cell = frontier.log[link];
    columns[i] = columnOf(cell);
    values[i] = i32x4.extract_lane(cell, DISTANCE);
    link = i32x4.extract_lane(cell, LINK);
  }
}
