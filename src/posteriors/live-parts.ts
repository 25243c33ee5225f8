// An index's parts with their working memory, which workers may borrow.

import type { Pointer } from '../wasm/workspace.js';
import { Buckets, type KeptBuckets } from './buckets.js';
import type { Description } from './description.js';
import { type Loan, searcherFor } from './parts.js';
import type { Part, Searcher } from './searcher.js';

export class LiveParts {
  readonly buckets: Buckets;
  readonly searchers: Searcher[];
  /** For each part: where its data ends, and the working memory that one thread needs. */
  private readonly ends: Pointer[];
  private readonly scratchBytes: number[];
  private readonly loans: Loan[][] = [];
  /** The owner, and each call that workers are at. */
  private holders = 1;

  /** With `borrowed`, the memory is another thread's. */
  constructor(
    readonly parts: Part[],
    { dim, levels }: Description,
    kept: KeptBuckets,
    borrowed?: Loan[],
  ) {
    this.ends = parts.map(({ workspace }) => workspace.top);
    for (const [i, { scratch }] of borrowed?.entries() ?? []) parts[i].workspace.top = scratch;
    this.buckets = new Buckets(parts[0].workspace, dim, levels, kept);
    this.searchers = parts.map(searcherFor);
    this.scratchBytes = parts.map(({ workspace }, i) => workspace.top - this.ends[i]);
  }

  /** Each part's data. Layout follows from shape alone, so the addresses in it hold in any memory. */
  images(): Uint8Array[] {
    return this.parts.map(({ workspace }, i) =>
      workspace.bytes(workspace.bottom, this.ends[i] - workspace.bottom),
    );
  }

  /** Workers that run at the same time have different places. */
  lend(place: number): Loan[] {
    return (this.loans[place] ??= this.parts.map(({ workspace }, i) => ({
      memory: workspace.memory,
      scratch: workspace.allocate(this.scratchBytes[i]),
    })));
  }

  /** Keeps the memory from being reused until the result is called. */
  hold(): () => void {
    this.holders++;
    return () => this.free();
  }

  free(): void {
    if (--this.holders === 0) for (const { workspace } of this.parts) workspace.release();
  }
}
