// The exemplar frames of a parser, hashed by 1-bit keys, and what each method makes of a query frame.

import type { Matrix } from '../../core/types.js';
import { MAX_ROWS } from '../../search/description.js';
import { PosteriorIndex } from '../../search/posterior-index.js';

export const PARSE_METHODS = ['hashed', 'counts', 'exact'] as const;
export type ParseMethod = (typeof PARSE_METHODS)[number];

/** Casts one frame's vote, whose weights sum to 1. The first class cast wins a tie. */
export type Caster = (frame: number, cast: (code: number, weight: number) => void) => void;

export class FrameVoter {
  private hashedIndex?: PosteriorIndex;
  private plainIndex?: PosteriorIndex;
  /** For each bucket, each class's share of its frames. */
  private shares?: Map<number, number>[];

  constructor(
    private readonly frames: Matrix,
    private readonly codes: Int32Array,
  ) {}

  get hashed(): PosteriorIndex {
    return (this.hashedIndex ??= PosteriorIndex.build(this.frames, { bits: 1, minBucketSize: 1 }));
  }

  /** Thousands of tiny buckets make a poor tree, so exact search has one without them. */
  private get plain(): PosteriorIndex {
    return (this.plainIndex ??= PosteriorIndex.build(this.frames, { bits: 1, minBucketSize: MAX_ROWS }));
  }

  free(): void {
    this.hashedIndex?.free();
    this.plainIndex?.free();
  }

  private bucketsOf(frames: Matrix): Int32Array {
    return this.hashed.plan(this.hashed.toQueries(frames), { mode: 'single-level' }, 1).buckets!;
  }

  private countLabels(): Map<number, number>[] {
    const [sizes] = this.hashed.bucketSizes;
    const shares = sizes.map(() => new Map<number, number>());
    for (const [frame, bucket] of this.bucketsOf(this.frames).entries())
      shares[bucket].set(this.codes[frame], (shares[bucket].get(this.codes[frame]) ?? 0) + 1);
    return shares.map(
      (counts, bucket) => new Map([...counts].map(([code, count]) => [code, count / sizes[bucket]])),
    );
  }

  casterFor(queries: Matrix, method: ParseMethod, k: number): Caster {
    if (method === 'counts') {
      const shares = (this.shares ??= this.countLabels());
      const buckets = this.bucketsOf(queries);
      return (frame, cast) => shares[buckets[frame]].forEach((share, code) => cast(code, share));
    }
    const { ids, counts } =
      method === 'hashed'
        ? this.hashed.search(queries, { k, mode: 'single-level' })
        : this.plain.search(queries, { k });
    return (frame, cast) => {
      for (let rank = 0; rank < counts[frame]; rank++)
        cast(this.codes[ids[frame * k + rank]], 1 / counts[frame]);
    };
  }
}
