// From the frames at which a CTC model writes a word's letters to the times at which the word is heard.
//
// A model writes the first letter a little after a word begins, and the last one well before it ends. The constants
// are the median differences of wav2vec2-base-960h from two HMM aligners on dev data; see docs/alignment.md.

/** Seconds from one frame to the next where the posteriors do not say. It is that of the wav2vec2 family. */
export const DEFAULT_FRAME_SHIFT = 0.02;

/** Two words whose letters are at least this many seconds apart have a pause between them. */
const PAUSE = 0.25;
/** Beside a pause, the seconds that a word lasts before its first letter and after its last. */
const LEAD = 0.06;
const TRAIL = 0.125;
/** With no pause, the later word takes this many seconds of the space between them, and then a share of the rest. */
const LEAST_LEAD = 0.03;
const LEAD_SHARE = 0.53;

/** The frames of a word's first and last letters. A delimiter is no part of a word. */
export interface WordFrames {
  first: number;
  last: number;
}

/** Rounds away the noise of binary fractions. */
export function toMilliseconds(seconds: number): number {
  return Math.round(1000 * seconds) / 1000;
}

/** The edges in seconds of words that follow one another in a recording of `frames` frames. They never overlap. */
export function wordTimes(
  words: readonly WordFrames[],
  frames: number,
  frameShift: number,
): { start: number; end: number }[] {
  let start = Math.max(0, (words[0]?.first ?? 0) * frameShift - LEAD);
  return words.map(({ last }, i) => {
    const written = (last + 1) * frameShift;
    const next = i + 1 < words.length ? words[i + 1].first * frameShift : Infinity;
    const joined = next - written < PAUSE;
    const trail = joined ? Math.max(0, next - written - LEAST_LEAD) * (1 - LEAD_SHARE) : TRAIL;
    const end = Math.min(written + trail, frames * frameShift);
    const times = { start: toMilliseconds(start), end: toMilliseconds(end) };
    start = joined ? end : next - LEAD;
    return times;
  });
}
