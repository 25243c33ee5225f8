// A best alignment of two long word sequences, in near-linear memory.
//
// A cheap pass inside a beam gives an upper bound. The exact pass then keeps only the cells whose distance,
// plus the difference in the lengths that remain, is within that bound (Ukkonen), and saves some rows. The way
// back recomputes each stretch from its saved row, in the narrow band that leads to the cells already reached.

import { EarshotError, formatCount } from '../core/errors.js';
import { STRIP_ROWS } from '../wasm/text.js';
import type { Pointer } from '../wasm/workspace.js';
import type { Band, Checkpoint } from './band.js';
import { type Cell, type Strip, type Walker, compareCells } from './walker.js';

/** Time grows with length times errors: this many words take minutes. */
const MOST_WORDS = 10_000_000;
const CHECKPOINT_BYTES = 2 ** 25;
const FIRST_BEAM = 48;

/** A strip, or a choice among several references' strips for one line. */
export type Stage = Strip | Strip[][];

/** A run of words as strips. The last is shorter than the rest, and may be empty. */
export function stripsOf(words: Pointer, count: number, partners: Pointer): Strip[] {
  const strips: Strip[] = [];
  for (let top = 0; top <= count; top += STRIP_ROWS) {
    strips.push({
      words: words + 4 * top,
      height: Math.min(STRIP_ROWS, count - top),
      partners: partners + 4 * top,
      cuts: 0,
      cutCount: 0,
      top,
    });
  }
  return strips;
}

function heightsOf(choice: Strip[][]): number[] {
  return choice.map((strips) => strips.reduce((sum, { height }) => sum + height, 0));
}

/** For each stage, the fewest or most reference words from its top to the end. */
function wordsLeft(stages: readonly Stage[], pick: (...heights: number[]) => number): number[] {
  const left = [0];
  for (let i = stages.length - 1, sum = 0; i >= 0; i--) {
    const stage = stages[i];
    left.push((sum += Array.isArray(stage) ? pick(...heightsOf(stage)) : stage.height));
  }
  return left.reverse();
}

export class Aligner {
  constructor(
    private readonly band: Band,
    private readonly walker: Walker,
  ) {}

  /** Aligns the stages with the band's hypothesis. Returns the distance, and the cells of row 0 on best paths. */
  align(stages: readonly Stage[]): { distance: number; cells: Cell[] } {
    const { hypothesis, limit: columns } = this.band;
    const words = Math.max(columns, wordsLeft(stages, Math.max)[0]);
    if (words > MOST_WORDS) {
      throw new EarshotError(
        `one alignment of ${formatCount(words)} words is over the limit of ${formatCount(MOST_WORDS)}; split the text into documents`,
        { code: 'LIMIT_EXCEEDED' },
      );
    }
    let bound = words;
    // A wider beam finds its way past longer gaps. It is worth trying while it costs little beside the exact pass.
    for (let beam = FIRST_BEAM; beam === FIRST_BEAM ? words > 4 * STRIP_ROWS : 48 * beam < bound; beam *= 4) {
      const found = this.beamSearch(stages, beam) ?? bound;
      this.band.start(hypothesis, columns);
      if (found === bound) break;
      bound = Math.min(bound, found);
    }
    const end: Cell = { column: columns, distance: bound, sentenceEnds: 0, link: -1 };
    const cells = this.trace(stages, [end], true);
    return { distance: end.distance, cells };
  }

  /** The cost of some path. Where little matches, rows are flat and the beam is no saving, so it gives up. */
  private beamSearch(stages: readonly Stage[], beam: number): number | undefined {
    const { band } = this;
    for (const stage of stages) {
      band.trimToBeam(beam);
      if (band.right - band.left > 4 * STRIP_ROWS + band.limit / 8) return undefined;
      this.advance(stage);
    }
    return band.rightValue + band.limit - band.right;
  }

  private advance(stage: Stage): void {
    const { band } = this;
    if (!Array.isArray(stage)) return band.advance(stage.words, stage.height);
    const mark = band.workspace.top;
    const right = band.right + Math.max(...heightsOf(stage));
    const top = band.save();
    let merged: Checkpoint | undefined;
    for (const strips of stage) {
      band.restore(top);
      for (const strip of strips) this.advance(strip);
      band.extendTo(right);
      if (merged) band.merge(merged);
      merged = band.save();
    }
    band.workspace.top = mark;
  }

  /**
   * With the band at the top of `stages`, takes cells at their bottom to cells at their top.
   * If `estimated`, the one cell's value is only an upper bound, and is corrected.
   */
  private trace(stages: readonly Stage[], cells: Cell[], estimated = false): Cell[] {
    const { band } = this;
    let low = -Infinity;
    let high = -Infinity;
    for (const cell of cells) {
      low = Math.max(low, cell.distance - cell.column);
      high = Math.max(high, cell.distance + cell.column);
    }
    const fewest = wordsLeft(stages, Math.min);
    const most = wordsLeft(stages, Math.max);
    band.limit = cells[0].column;
    band.trim(low + most[0], high - fewest[0]);
    const mark = band.workspace.top;
    if (stages.length === 1 && !estimated) cells = this.traceStage(stages[0], cells);
    else {
      const rowBytes = 2 * (band.right - band.left + most[0] - fewest[0] + STRIP_ROWS);
      const stride = Math.min(
        Math.ceil((stages.length * rowBytes) / CHECKPOINT_BYTES),
        Math.ceil(stages.length / 4),
      );
      const checkpoints: Checkpoint[] = [];
      for (let i = 0; i < stages.length; i++) {
        if (i % stride === 0) checkpoints.push(band.save());
        if (!estimated && checkpoints.length * stride >= stages.length) break;
        this.advance(stages[i]);
        band.trim(low + most[i + 1], high - fewest[i + 1]);
      }
      if (estimated) cells[0].distance = band.rightValue;
      for (let i = checkpoints.length - 1; i >= 0; i--) {
        band.restore(checkpoints[i]);
        cells = this.trace(stages.slice(i * stride, (i + 1) * stride), cells);
      }
    }
    band.workspace.top = mark;
    return cells;
  }

  private traceStage(stage: Stage, cells: Cell[]): Cell[] {
    const { band } = this;
    if (!Array.isArray(stage)) {
      band.record(stage.words, stage.height);
      return this.walker.walk(cells, stage);
    }
    const top = band.save();
    const reached = stage.flatMap((strips) => {
      band.restore(top);
      band.limit = cells[0].column;
      for (const strip of strips) this.advance(strip);
      band.extendTo(band.limit);
      const best = cells.filter(({ column, distance }) => band.valueAt(column) === distance);
      band.restore(top);
      return best.length > 0 ? this.trace(strips, best) : [];
    });
    reached.sort((a, b) => b.column - a.column || compareCells(a, b));
    return reached.filter((cell, i) => i === 0 || cell.column !== reached[i - 1].column);
  }
}
