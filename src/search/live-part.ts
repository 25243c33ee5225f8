// A part with its working memory, which workers may borrow.

import type { Pointer } from '../wasm/workspace.js';
import { rowsIn } from './ids.js';
import type { Neighbours } from './neighbours.js';
import { type Loan, searcherFor } from './parts.js';
import { type Part, type SearchJob, type Searcher, rowsLeft } from './searcher.js';
import { TreePart } from './tree/part.js';
import { repackTrees } from './tree/repack.js';

/** A tree of just the allowed rows takes memory too, so it holds at most this share of a part. */
const LARGEST_SUBSET = 1 / 3;

export class LivePart {
  private readonly searcher: Searcher;
  /** Where the part's data ends, and the working memory that one thread needs. */
  readonly end: Pointer;
  readonly scratchBytes: number;
  /** By the workers' places. */
  readonly loans: Loan[] = [];
  /** The index, and each call that workers are at. */
  holders = 1;

  /** With `borrowed`, the memory is another thread's. */
  constructor(
    readonly part: Part,
    borrowed?: Loan,
  ) {
    const { workspace } = part;
    this.end = workspace.top;
    if (borrowed) workspace.top = borrowed.scratch;
    this.searcher = searcherFor(part);
    this.scratchBytes = workspace.top - this.end;
  }

  release(): void {
    if (--this.holders === 0) this.part.workspace.release();
  }

  isSearched({ among }: SearchJob): boolean {
    return rowsLeft(this.part.shape) > 0 && (!among || rowsIn(among, this.part.shape).length > 0);
  }

  /**
   * With a share s of its rows allowed, a tree is searched as if for k / s neighbours. One of those costs about
   * what building costs for a row, so the allowed rows get a tree of their own if they are fewer.
   */
  search(job: SearchJob, first: number, result: Neighbours, before?: Neighbours): number {
    const { part } = this;
    const rows = job.among && rowsIn(job.among, part.shape);
    const share = rows ? rows.length / rowsLeft(part.shape) : 1;
    const passed = result.ids.length * (1 / share - 1);
    if (!(part instanceof TreePart) || share > LARGEST_SUBSET || rows!.length > passed)
      return this.searcher.search(job, first, result, before);
    const subset = repackTrees([part], rows!, 0);
    try {
      return searcherFor(subset).search({ ...job, among: undefined }, first, result, before);
    } finally {
      subset.workspace.release();
    }
  }
}
