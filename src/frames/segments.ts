// Ranges of frames: utterances and segments.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import type { Label, Matrix, RowRange, Segment } from '../core/types.js';

/** The place of the utterance that holds a row. */
export function utteranceAt(utterances: readonly { end: number }[], row: number): number {
  let [low, high] = [0, utterances.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (utterances[middle].end <= row) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A range and the rows within `reach` of it, as far as its own utterances go. */
export function widenRange(
  { start, end }: RowRange,
  reach: number,
  utterances?: readonly RowRange[],
): RowRange {
  if (reach === 0) return { start, end };
  return {
    start: Math.max(start - reach, utterances![utteranceAt(utterances!, start)].start),
    end: Math.min(end + reach, utterances![utteranceAt(utterances!, end - 1)].end),
  };
}

/** The rows in some ranges. */
export function lengthOf(ranges: readonly RowRange[]): number {
  return ranges.reduce((sum, { start, end }) => sum + end - start, 0);
}

export function shiftRanges<T extends RowRange>(ranges: readonly T[], by: number): T[] {
  return ranges.map((range) => ({ ...range, start: range.start + by, end: range.end + by }));
}

/** Segments may come in any order and leave gaps. `nameOf` says where the i-th was given. */
export function checkSegments(
  segments: readonly Segment[],
  { data, dim, utterances }: Matrix,
  nameOf = (i: number): string => `segment ${i}`,
): void {
  if (!Array.isArray(segments)) throw new EarshotError('segments must be an array of { start, end, label }');
  const rows = data.length / dim;
  const fault = (i: number, text: string): EarshotError =>
    new EarshotError(`${nameOf(i)} (rows ${segments[i]?.start} to ${segments[i]?.end}) ${text}`);
  for (const [i, segment] of segments.entries()) {
    const { start, end } = segment ?? {};
    if (!Number.isInteger(start) || !Number.isInteger(end) || start < 0)
      throw fault(i, 'is not a range of rows; give whole numbers, counted from 0');
    if (end <= start) throw fault(i, 'is empty; its end is excluded, so lengthen or remove it');
    if (end > rows)
      throw fault(
        i,
        `runs past the matrix, which has ${formatCount(rows)} rows; use the segments made for it`,
      );
    const own = utterances?.[utteranceAt(utterances, start)];
    if (own && end > own.end)
      throw fault(i, `runs past the end of utterance ${quote(own.id)}; cut it at row ${own.end}`);
  }
  const order = [...segments.keys()].toSorted((a, b) => segments[a].start - segments[b].start);
  for (let i = 1; i < order.length; i++) {
    if (segments[order[i]].start < segments[order[i - 1]].end)
      throw fault(order[i], `overlaps ${nameOf(order[i - 1])}; give each frame to one segment`);
  }
}

/** Frame labels as segments: a run of one label, within one utterance. */
export function labelRuns<L extends Label>(
  labels: ArrayLike<L>,
  utterances?: Matrix['utterances'],
): Segment<L>[] {
  const runs: Segment<L>[] = [];
  for (const { id, start, end } of utterances ?? [{ id: undefined, start: 0, end: labels.length }]) {
    for (let row = start; row < end; row++) {
      if (row > start && labels[row] === labels[row - 1]) runs.at(-1)!.end++;
      else
        runs.push({
          ...(id !== undefined && { utterance: id }),
          start: row,
          end: row + 1,
          label: labels[row],
        });
    }
  }
  return runs;
}
