// The exemplar frames of a parser, and the vote that each method takes among them for a segment.

import { EarshotError, formatCount } from '../../core/errors.js';
import type { RowRange } from '../../core/types.js';
import { requireUtterances } from '../../frames/context.js';
import { takeRows } from '../../frames/matrix.js';
import { MAX_DIM, Posteriorgram } from '../../frames/posteriorgram.js';
import { lengthOf, utteranceAt } from '../../frames/segments.js';
import { buildContents } from '../../search/build.js';
import { MAX_ROWS } from '../../search/description.js';
import { RowStore } from '../../search/row-store.js';
import { Tally } from '../tally.js';

export const PARSE_METHODS = ['hashed', 'counts', 'exact'] as const;
export type ParseMethod = (typeof PARSE_METHODS)[number];

/** Sums of shares that are equal on paper may differ by rounding. */
const TIE = 1e-9;

export interface CodedSegment extends RowRange {
  code: number;
}

/** The segments' frames in order, each beside its context. A key needs the stacked row whole. */
export function stackFrames(
  rows: Posteriorgram,
  segments: readonly RowRange[],
  context: readonly number[],
): Posteriorgram {
  if (rows.dim * context.length > MAX_DIM)
    throw new EarshotError(`a stacked row may have ${formatCount(MAX_DIM)} values; use less context`, {
      code: 'LIMIT_EXCEEDED',
    });
  const utterances = context.some(Boolean) ? requireUtterances(rows) : [{ start: 0, end: Infinity }];
  const taken = new Int32Array(lengthOf(segments) * context.length);
  let at = 0;
  for (const segment of segments) {
    const { start, end } = utterances[utteranceAt(utterances, segment.start)];
    for (let row = segment.start; row < segment.end; row++)
      for (const offset of context) taken[at++] = Math.min(Math.max(row + offset, start), end - 1);
  }
  return new Posteriorgram(takeRows(rows, taken, context.length));
}

export class SegmentVoter {
  private readonly frames: Posteriorgram;
  /** The class of each of those frames. */
  private readonly codes: Int32Array;
  private hashedStore?: RowStore;
  private plainStore?: RowStore;
  private freed = false;
  /** For each bucket, each class's share of its frames. */
  private shares?: Map<number, number>[];

  /** `rows` hold probabilities. `precedence` has a number for each class, and the greater wins a tie. */
  constructor(
    rows: Posteriorgram,
    segments: readonly CodedSegment[],
    context: readonly number[],
    private readonly precedence: readonly number[],
  ) {
    this.frames = stackFrames(rows, segments, context);
    this.codes = new Int32Array(this.frames.frames);
    let at = 0;
    for (const { start, end, code } of segments) this.codes.fill(code, at, (at += end - start));
  }

  private build(minBucketSize: number): RowStore {
    if (this.freed) throw new EarshotError('this parser has been freed; fit it again', { code: 'FREED' });
    return new RowStore(buildContents(this.frames, { bits: 1, minBucketSize }));
  }

  /** The frames, with a bucket for every 1-bit key. */
  get hashed(): RowStore {
    return (this.hashedStore ??= this.build(1));
  }

  /** Thousands of tiny buckets make a poor tree, so exact search has one without them. */
  private get plain(): RowStore {
    return (this.plainStore ??= this.build(MAX_ROWS));
  }

  private bucketsOf(frames: Posteriorgram): Int32Array {
    return this.hashed.plan(frames, { mode: 'single-level' }, 1).buckets!;
  }

  private countLabels(): Map<number, number>[] {
    const [sizes] = this.hashed.buckets.sizes;
    const shares = sizes.map(() => new Map<number, number>());
    for (const [frame, bucket] of this.bucketsOf(this.frames).entries())
      shares[bucket].set(this.codes[frame], (shares[bucket].get(this.codes[frame]) ?? 0) + 1);
    return shares.map(
      (counts, bucket) => new Map([...counts].map(([code, count]) => [code, count / sizes[bucket]])),
    );
  }

  /** A function that adds one frame's votes to a tally. They sum to 1. */
  private frameVotes(
    queries: Posteriorgram,
    method: ParseMethod,
    k: number,
  ): (frame: number, tally: Tally) => void {
    if (method === 'counts') {
      const [shares, buckets] = [(this.shares ??= this.countLabels()), this.bucketsOf(queries)];
      return (frame, tally) => shares[buckets[frame]].forEach((share, code) => tally.add(code, share));
    }
    const store = method === 'hashed' ? this.hashed : this.plain;
    const job = store.plan(queries, { mode: method === 'hashed' ? 'single-level' : 'exact' }, k);
    const { ids, counts } = store.search(job, k).neighbours;
    return (frame, tally) => {
      for (let rank = 0; rank < counts[frame]; rank++)
        tally.add(this.codes[ids[frame * k + rank]], 1 / counts[frame]);
    };
  }

  /** The class of each segment, and of each of their frames. `stacked` is those frames, from `stackFrames`. */
  vote(
    stacked: Posteriorgram,
    segments: readonly RowRange[],
    method: ParseMethod,
    k: number,
  ): { winners: number[]; frames: Int32Array } {
    const { precedence } = this;
    const addVotes = this.frameVotes(stacked, method, k);
    const [ofSegment, ofFrame] = [new Tally(precedence.length), new Tally(precedence.length)];
    const frames = new Int32Array(stacked.frames);
    let frame = 0;
    const winners = segments.map(({ start, end }) => {
      ofSegment.clear();
      for (let row = start; row < end; row++, frame++) {
        ofFrame.clear();
        addVotes(frame, ofFrame);
        for (const code of ofFrame.voted) ofSegment.add(code, ofFrame.votes[code]);
        frames[frame] = ofFrame.winner(precedence, TIE);
      }
      return ofSegment.winner(precedence, TIE);
    });
    return { winners, frames };
  }

  free(): void {
    this.freed = true;
    this.hashedStore?.free();
    this.plainStore?.free();
  }
}
