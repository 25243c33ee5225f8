// Approximate search of stacked rows. Speech is a sequence: if row j is near query t, row j + 1 is probably near
// query t + 1. So a query's candidates are the last query's best rows, their successors, and the rows of the
// nearest cells.

import { Span } from '../../span';
import { push, replaceTop } from '../../heap';
import { firstLanes } from '../../lanes';
import { selectLeast } from '../../select';
import { keyOf, offer } from '../top-k';
import { Cells } from './cells';
import { Frames, coarseToTrue, gather } from './frames';
import { Steps, fourProducts, measureCentres } from './stacks';
import { Window } from './window';

@unmanaged
export class Tracker {
  cells: Cells;
  steps: Steps;
  /** The query's stacked row, and room for one more. */
  stack: Span<i16>;
  spare: Span<i16>;
  /** A heap of cells to open, with room for all, and the distances of one cell's children. */
  frontier: Span<u64>;
  distances: Span<i32>;
  /** The query's candidates. Each is barred while it is listed, so none is listed twice. */
  rows: Span<i32>;
  rowCount: i32;
  /** A coarse squared distance above a row. The first `carried` are the last query's best. */
  keys: Span<u64>;
  carried: i32;
  /** Whether the last query found most of its neighbours among the carried rows, though it opened cells. */
  holding: i32;
}

function bitOf(row: i32): u8 {
  const bit: i32 = 1 << (row & 7);
  return <u8>bit;
}

function list(window: Window, tracker: Tracker, row: i32): void {
  const byte = window.barred[row >> 3];
  window.barred[row >> 3] = byte | bitOf(row);
  tracker.rows[tracker.rowCount] = row;
  tracker.rowCount += ~((<i32>byte) >> (row & 7)) & 1;
}

/** Lists rows of the nearest cells until there are `wanted` candidates, or no more. */
function listFromCells(frames: Frames, window: Window, tracker: Tracker, wanted: i32): void {
  const cells = tracker.cells;
  const frontier = tracker.frontier;
  // The heap gives its greatest key first, so a key is a distance turned upside down, above a cell.
  frontier[0] = 0;
  for (let size = 1; size > 0 && tracker.rowCount < wanted;) {
    const cell = <i32>frontier[0];
    size--;
    replaceTop(frontier, size, frontier[size]);
    const first = cells.links[2 * cell];
    const count = cells.links[2 * cell + 1];
    for (let at = first; at < first - count; at++) list(window, tracker, cells.order[at]);
    const centres = cells.centres.from(first * frames.stackWidth);
    measureCentres(
      tracker.stack,
      centres,
      cells.squares.from(first),
      count,
      tracker.steps,
      tracker.distances,
    );
    for (let i = 0; i < count; i++)
      push(frontier, size++, ((<u64>(<u32>(i32.MAX_VALUE - tracker.distances[i]))) << 32) | (first + i));
  }
}

function keyFor(frames: Frames, row: i32, square: i32, product: i32): u64 {
  return ((<u64>(<u32>(square + frames.squares[row] - 2 * product))) << 32) | (row << 1);
}

/** Fills a range of `keys` from that of `rows`, and lifts their bars. A key's lowest bit marks a fresh row. */
function measureRows(
  frames: Frames,
  window: Window,
  tracker: Tracker,
  square: i32,
  from: i32,
  to: i32,
): void {
  const rows = tracker.rows;
  const steps = tracker.steps;
  const fresh = <u64>(from > 0);
  let inner = from;
  let last = to;
  for (let i = from; i < to; i++) {
    const row = rows[i];
    window.barred[row >> 3] ^= bitOf(row);
    if (frames.isInner(row)) {
      rows[inner++] = row;
      continue;
    }
    gather(frames, row, tracker.spare);
    const spare = i32x4.splat(<i32>tracker.spare.address(0));
    const products = fourProducts(tracker.stack, spare, steps.copied, steps.count);
    tracker.keys[--last] = keyFor(frames, row, square, i32x4.extract_lane(products, 0)) | fresh;
  }
  const start = i32x4.splat(<i32>frames.coarse.address(0));
  const bytes = i32x4.splat(2 * frames.width);
  for (let i = from; i < inner; i += 4) {
    const four = v128.bitselect(rows.vector(i), rows.splat(i), firstLanes(inner - i));
    const addresses = i32x4.add(start, i32x4.mul(four, bytes));
    tracker.distances.setVector(0, fourProducts(tracker.stack, addresses, steps.inPlace, steps.count));
    for (let j = i; j < min(i + 4, inner); j++)
      tracker.keys[j] = keyFor(frames, rows[j], square, tracker.distances[j - i]) | fresh;
  }
}

/**
 * Fills the lists of the window's queries. Each carries `carry` rows to the next, and takes `fresh` or more
 * from cells. With `restart`, the first one starts with none carried. Returns the rows compared.
 */
export function track(
  frames: Frames,
  window: Window,
  tracker: Tracker,
  count: i32,
  k: i32,
  carry: i32,
  fresh: i32,
  restart: bool,
): f64 {
  const keys = tracker.keys;
  const toTrue = <f32>coarseToTrue(frames);
  let compared: f64 = 0;
  if (restart) tracker.carried = tracker.holding = 0;
  for (let query = 0; query < count; query++) {
    gather(window.frames, frames.lead + query, tracker.stack);
    tracker.rowCount = 0;
    for (let i = 0; i < tracker.carried; i++) {
      const row = (<i32>keys[i]) >> 1;
      list(window, tracker, row);
      list(window, tracker, row + <i32>(frames.edges[2 * row + 1] > 0));
    }
    // While the carried rows hold, every other query skips the cells: it would find the same diagonals in them.
    const followed = tracker.rowCount;
    if (!tracker.holding) listFromCells(frames, window, tracker, fresh + (followed ? followed : 2 * carry));
    const square = window.frames.squares[frames.lead + query];
    measureRows(frames, window, tracker, square, 0, followed);
    measureRows(frames, window, tracker, square, followed, tracker.rowCount);
    compared += tracker.rowCount;
    tracker.carried = min(carry, tracker.rowCount);
    selectLeast(keys, tracker.rowCount, tracker.carried);
    selectLeast(keys, tracker.carried, k);
    let newcomers = 0;
    for (let i = 0; i < min(k, tracker.carried); i++) {
      newcomers += (<i32>keys[i]) & 1;
      const distance = <f32>(<u32>(keys[i] >> 32)) * toTrue;
      offer(window.list(query, k), k, keyOf(distance, window.firstId + ((<i32>keys[i]) >> 1)));
    }
    tracker.holding = <i32>(!tracker.holding && followed > 0 && 3 * newcomers <= k);
  }
  return compared;
}
