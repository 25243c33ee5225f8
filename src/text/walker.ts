// Walks best paths back through strips, and logs the cuts on them. assembly/text/walk.ts explains the cells.

import { COLUMN, DISTANCE, FrontierStruct, LINK, SENTENCE_ENDS } from '../wasm/text.js';
import type { Ref } from '../wasm/struct.js';
import type { Pointer } from '../wasm/workspace.js';
import type { Band } from './band.js';

/** A cell of the edit-distance matrix that lies on a best path. */
export interface Cell {
  column: number;
  distance: number;
  /** The cuts after it that follow a sentence's end. */
  sentenceEnds: number;
  /** The next cut's place in the log, or -1. */
  link: number;
}

/** Tied cells followed in a row. Only text that repeats, or matches nothing, has more. */
const WIDE = 4096;
/** The width once ties have cost `VISITS_PER_WORD`, which keeps the walk linear. The cut is still a best one. */
const NARROW = 4;
const VISITS_PER_WORD = 4;
const FREE_VISITS = 30_000;

/** Up to 256 reference words. */
export interface Strip {
  words: Pointer;
  height: number;
  /** Receives each word's partner in the hypothesis. */
  partners: Pointer;
  /** The rising rows at which a line ends, in which the strip's top is row `top`. */
  cuts: Pointer;
  cutCount: number;
  top: number;
}

interface Cutting {
  words: number;
  lines: number;
  /** Marks the hypothesis words that end a sentence. */
  finals: Pointer;
  /** Otherwise only the rightmost best path is walked. */
  allPaths: boolean;
}

export function compareCells(a: Cell, b: Cell): number {
  return b.sentenceEnds - a.sentenceEnds || a.link - b.link;
}

export class Walker {
  readonly frontier: Ref<'Frontier'>;

  constructor(
    private readonly band: Band,
    { words = 0, lines = 0, finals = 0, allPaths }: Partial<Cutting> = {},
  ) {
    const { workspace } = band;
    const width = allPaths ? WIDE : 1;
    const budget = allPaths ? FREE_VISITS + VISITS_PER_WORD * words : 0;
    const [cells, spare] = [workspace.allocate(16 * width), workspace.allocate(16 * width)];
    // Each cut logged was a visit within the budget, or is one of a narrow row's.
    const log = workspace.allocate(16 * (budget + width + NARROW * lines));
    this.frontier = FrontierStruct.create(workspace, {
      count: 0,
      width,
      budget,
      narrowWidth: NARROW,
      cells,
      spare,
      finals,
      log,
      logged: 0,
    });
  }

  /** Takes cells at the bottom of a recorded strip to cells at its top. */
  walk(cells: Cell[], { cuts, cutCount, top, partners }: Strip): Cell[] {
    const { i32, kernels } = this.band.workspace;
    const [{ frontier }, { offsets }] = [this, FrontierStruct];
    const [countAt, cellsAt] = [(frontier + offsets.count) >>> 2, (frontier + offsets.cells) >>> 2];
    i32[countAt] = Math.min(cells.length, i32[(frontier + offsets.width) >>> 2]);
    for (let i = 0; i < i32[countAt]; i++) {
      const to = (i32[cellsAt] >>> 2) + 4 * i;
      i32[to + COLUMN] = cells[i].column;
      i32[to + DISTANCE] = cells[i].distance;
      i32[to + SENTENCE_ENDS] = cells[i].sentenceEnds;
      i32[to + LINK] = cells[i].link;
    }
    kernels.walkStrip(this.band.strip, this.frontier, cuts, cutCount, top, partners);
    const result: Cell[] = [];
    for (let from = i32[cellsAt] >>> 2; result.length < i32[countAt]; from += 4) {
      result.push({
        column: i32[from + COLUMN],
        distance: i32[from + DISTANCE],
        sentenceEnds: i32[from + SENTENCE_ENDS],
        link: i32[from + LINK],
      });
    }
    return result;
  }

  /** Writes the column and distance of each cut on the best path from the cells of row 0. */
  readCuts(cells: Cell[], columns: Pointer, values: Pointer): void {
    this.band.workspace.kernels.readCuts(
      this.frontier,
      cells.toSorted(compareCells)[0].link,
      columns,
      values,
    );
  }
}
