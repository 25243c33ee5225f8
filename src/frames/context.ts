// Which frames are stacked into a row.

import { EarshotError, quote } from '../core/errors.js';
import { checkInteger, invalidOption, option } from '../core/options.js';
import type { Matrix, Utterance } from '../core/types.js';

/** Offsets from a row's own frame, or n for every offset from -n to n. */
export type Context = number | readonly number[];

const MOST_FRAMES = 65;
const FARTHEST = 100;

/** Rising and distinct, with 0 among them. */
export function toOffsets(context: Context = 0): number[] {
  if (typeof context === 'number') {
    checkInteger('context', context, 0, MOST_FRAMES >> 1);
    return Array.from({ length: 2 * context + 1 }, (_, i) => i - context);
  }
  if (!Array.isArray(context))
    throw invalidOption(`context must be a number or a list of offsets, not ${quote(context)}`);
  for (const offset of context) checkInteger('an offset of the context', offset, -FARTHEST, FARTHEST);
  const offsets = [...new Set<number>([0, ...context])].toSorted((a, b) => a - b);
  if (offsets.length > MOST_FRAMES)
    throw invalidOption(`the context has ${offsets.length} frames; give at most ${MOST_FRAMES}`);
  return offsets;
}

/** The utterances of rows that have been checked. */
export function requireUtterances(rows: Matrix): Utterance[] {
  if (rows.utterances || rows.data.length === 0) return rows.utterances ?? [];
  throw new EarshotError(
    `the model reads neighbouring frames, but these rows have no utterance bounds; give them with ${option('utterances')}, or use an ark or npz file with an entry for each`,
  );
}
