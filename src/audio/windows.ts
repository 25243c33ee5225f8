// Runs a network over any length of audio, in overlapping windows, and joins their frames.

import { EarshotError } from '../core/errors.js';

export interface Framing {
  /** Samples from one frame to the next, and samples under one frame. */
  hop: number;
  span: number;
  /** Frames in a window, and frames that it shares with the next. */
  window: number;
  overlap: number;
  /** Values in a frame. */
  dim: number;
}

/** Frames on either side of a seam that are compared. A letter moves by fewer between two windows. */
const SEAM_REACH = 8;

/**
 * The frame of the overlap at which to change windows. Two windows may put one letter in neighbouring frames, and a
 * cut between those would lose or double it. So the cut goes where the two differ least, in the middle half of the
 * overlap, where both have context.
 */
function seamOf(earlier: Float32Array, later: Float32Array, { overlap, dim }: Framing): number {
  const differences = new Float64Array(overlap);
  for (let at = 0; at < overlap * dim; at++)
    differences[Math.floor(at / dim)] += Math.abs(Math.exp(earlier[at]) - Math.exp(later[at]));
  let [best, least] = [overlap >> 1, Infinity];
  for (let frame = overlap >> 2; frame < overlap - (overlap >> 2); frame++) {
    const around = differences.subarray(Math.max(0, frame - SEAM_REACH), frame + SEAM_REACH);
    const difference = around.reduce((sum, value) => sum + value, 0);
    if (difference < least) [best, least] = [frame, difference];
  }
  return best;
}

/**
 * Yields successive rows of log-probabilities. Every window starts on a whole frame, so frame `t` is always that of
 * the samples from `t * hop` on. Audio shorter than one frame yields nothing. `run` must leave its samples unchanged.
 */
export async function* overWindows(
  pieces: Iterable<Float32Array> | AsyncIterable<Float32Array>,
  framing: Framing,
  run: (samples: Float32Array) => Promise<Float32Array>,
): AsyncGenerator<Float32Array, void> {
  const { hop, span, window, overlap, dim } = framing;
  const samplesUnder = (frames: number): number => (frames - 1) * hop + span;
  const buffer = new Float32Array(samplesUnder(window));
  let filled = 0;
  /** The last window's frames in the overlap, which have not been yielded. */
  let held: Float32Array | undefined;
  const runBuffer = async (): Promise<Float32Array> => {
    const rows = await run(buffer.subarray(0, filled));
    if (held) rows.set(held.subarray(0, seamOf(held, rows, framing) * dim));
    return rows;
  };

  for await (const piece of pieces) {
    if (!(piece instanceof Float32Array)) throw new EarshotError('samples must come as Float32Arrays');
    for (let at = 0; at < piece.length;) {
      const part = piece.subarray(at, at + buffer.length - filled);
      buffer.set(part, filled);
      at += part.length;
      if ((filled += part.length) < buffer.length) break;
      const rows = await runBuffer();
      const step = window - overlap;
      held = rows.slice(step * dim);
      buffer.copyWithin(0, step * hop);
      filled -= step * hop;
      yield rows.subarray(0, step * dim);
    }
  }
  if (filled >= samplesUnder(held ? overlap + 1 : 1)) yield await runBuffer();
  else if (held) yield held;
}
