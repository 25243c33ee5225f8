// From segments to their frames, and from the frames' votes back to a label for each segment.

import { utteranceAt } from '../../frames/segments.js';
import type { Matrix, RowRange } from '../../core/types.js';
import { requireUtterances } from '../../frames/context.js';
import { takeRows } from '../../frames/matrix.js';
import { lengthOf } from '../tuning/folds.js';
import { type Caster, FrameVoter } from './frame-voter.js';

export interface CodedSegment extends RowRange {
  code: number;
}

/** Sums of shares that are equal on paper may differ by rounding. */
const TIE = 1e-9;

/** The segments' frames in order, each beside its context. A key needs the stacked row whole. */
export function stackFrames(rows: Matrix, segments: readonly RowRange[], context: readonly number[]): Matrix {
  const utterances = context.length > 1 ? requireUtterances(rows) : [{ start: 0, end: Infinity }];
  const taken = new Int32Array(lengthOf(segments) * context.length);
  let at = 0;
  for (const segment of segments) {
    const { start, end } = utterances[utteranceAt(utterances, segment.start)];
    for (let row = segment.start; row < segment.end; row++)
      for (const offset of context) taken[at++] = Math.min(Math.max(row + offset, start), end - 1);
  }
  return takeRows(rows, taken, context.length);
}

export function voterFor(
  rows: Matrix,
  segments: readonly CodedSegment[],
  context: readonly number[],
): FrameVoter {
  const codes = new Int32Array(lengthOf(segments));
  let at = 0;
  for (const { start, end, code } of segments) codes.fill(code, at, (at += end - start));
  return new FrameVoter(stackFrames(rows, segments, context), codes);
}

function add(votes: Map<number, number>, code: number, weight: number): void {
  votes.set(code, (votes.get(code) ?? 0) + weight);
}

function winner(votes: Map<number, number>, commonness: readonly number[]): number {
  let [best, most] = [-1, -1];
  for (const [code, weight] of votes) {
    if (weight > most + TIE || (weight > most - TIE && commonness[code] > commonness[best]))
      [best, most] = [code, weight];
  }
  return best;
}

/** The class of each segment, and of each of their frames. A tie goes to the class with more exemplar segments. */
export function voteOnSegments(
  caster: Caster,
  segments: readonly RowRange[],
  commonness: readonly number[],
): { winners: number[]; frames: Int32Array } {
  const frames = new Int32Array(lengthOf(segments));
  let frame = 0;
  const winners = segments.map(({ start, end }) => {
    const whole = new Map<number, number>();
    for (let row = start; row < end; row++, frame++) {
      const own = new Map<number, number>();
      caster(frame, (code, weight) => add(own, code, weight));
      for (const [code, weight] of own) add(whole, code, weight);
      frames[frame] = winner(own, commonness);
    }
    return winner(whole, commonness);
  });
  return { winners, frames };
}
