// Walks best paths back through strips, and logs the cuts on them. assembly/text/walk.ts explains the cells.

import type { Pointer } from '../wasm/workspace.js';
import type { Band } from './band.js';

export type Cell = [column: number, value: number, sentenceEnds: number, link: number];

/** Tied cells followed in a row. Only text that repeats, or matches nothing, has more. */
const WIDE = 4096;
/** The width once ties have cost `VISITS_PER_WORD`, which keeps the walk linear. The cut is still a best one. */
const NARROW = 8;
const VISITS_PER_WORD = 8;
const FREE_VISITS = 100_000;

const [COUNT, WIDTH, VISITED, CELLS] = [0, 1, 2, 3];

export function compareCells(a: Cell, b: Cell): number {
  return b[2] - a[2] || a[3] - b[3];
}

export class Walker {
  /** The kernels' Frontier. */
  readonly frontier: Pointer;
  private readonly newCuts: Pointer;
  /** Every cut tried, as cells laid end to end. */
  private readonly log: number[] = [];
  private readonly budget: number;

  /** `finals` marks the words that end a sentence. Unless `allPaths`, only the rightmost best path is walked. */
  constructor(
    private readonly band: Band,
    words: number,
    private readonly finals: Pointer = 0,
    allPaths = false,
  ) {
    const { workspace } = band;
    const width = allPaths ? WIDE : 1;
    this.budget = FREE_VISITS + VISITS_PER_WORD * words;
    this.newCuts = workspace.allocate(16 * width);
    this.frontier = workspace.struct({
      count: 0,
      width,
      visited: 0,
      cells: workspace.allocate(16 * width),
      spare: workspace.allocate(16 * width),
    });
  }

  /** Walks from the bottom of a recorded strip to its top, cutting at the falling rows `cuts`. */
  walk(cells: Cell[], height: number, cuts: readonly number[], partners: Pointer): Cell[] {
    const { strip, workspace } = this.band;
    const { i32, kernels } = workspace;
    const { frontier, log } = this;
    const at = frontier / 4;
    if (i32[at + VISITED] > this.budget) i32[at + WIDTH] = Math.min(i32[at + WIDTH], NARROW);
    i32[at + COUNT] = Math.min(cells.length, i32[at + WIDTH]);
    for (let i = 0; i < i32[at + COUNT]; i++) i32.set(cells[i], (i32[at + CELLS] >>> 2) + 4 * i);
    let row = height;
    for (const cut of cuts) {
      kernels.walk(strip, frontier, row, (row = cut), partners);
      const logged = kernels.cut(strip, frontier, row, this.finals, this.newCuts, log.length / 4);
      for (let from = this.newCuts / 4; log.length < 4 * logged; from++) log.push(i32[from]);
      if (i32[at + VISITED] > this.budget) i32[at + WIDTH] = Math.min(i32[at + WIDTH], NARROW);
    }
    kernels.walk(strip, frontier, row, 0, partners);
    const result: Cell[] = [];
    for (let from = i32[at + CELLS] >>> 2; result.length < i32[at + COUNT]; from += 4) {
      result.push([i32[from], i32[from + 1], i32[from + 2], i32[from + 3]]);
    }
    return result;
  }

  /** The column and distance of each cut on the best path from the cells of row 0. */
  cutsFrom(cells: Cell[]): { columns: number[]; values: number[] } {
    const [columns, values]: number[][] = [[], []];
    for (let link = cells.toSorted(compareCells)[0][3]; link >= 0; link = this.log[4 * link + 3]) {
      columns.push(this.log[4 * link]);
      values.push(this.log[4 * link + 1]);
    }
    return { columns, values };
  }
}
