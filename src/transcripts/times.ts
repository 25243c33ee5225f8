// The times that a timed format needs, from those that a transcript has.

import { EarshotError, quote } from '../core/errors.js';
import type { TranscriptSegment, Word } from '../core/types.js';

export type Timed<T> = T & { start: number; end: number };

export function splitAtSpaces(text: string): string[] {
  return text.match(/\P{White_Space}+/gu) ?? [];
}

export function oneLine(text: string): string {
  return splitAtSpaces(text).join(' ');
}

/** Leaves out segments without words, and gives the others in order of time. `format` is for the message. */
export function timedSegments(
  segments: readonly TranscriptSegment[],
  format: string,
): Timed<TranscriptSegment>[] {
  return segments
    .filter(({ text }) => /\P{White_Space}/u.test(text))
    .map((segment) => {
      const start = segment.start ?? segment.words?.find((word) => word.start !== undefined)?.start;
      const end = segment.end ?? segment.words?.findLast((word) => word.end !== undefined)?.end;
      if (start === undefined || end === undefined) {
        throw new EarshotError(
          `${format} needs times, and ${quote(segment.text)} has none; write .txt or .json, or start from a file with times`,
        );
      }
      if (!(start >= 0 && end >= start && end < Infinity))
        throw new EarshotError(`${quote(segment.text)} runs from ${start} to ${end} s; mend its times`);
      return { ...segment, start, end };
    })
    .toSorted((a, b) => a.start - b.start);
}

/** Shares out a stretch of time by the number of characters. */
export function spread(words: readonly Word[], from: number, to: number): Timed<Word>[] {
  const perCharacter = Math.max(to - from, 0) / words.reduce((sum, { text }) => sum + text.length, 0);
  let before = 0;
  return words.map((word) => ({
    ...word,
    start: from + perCharacter * before,
    end: from + perCharacter * (before += word.text.length),
  }));
}

/** A segment's words, none with a space in it. A run of words without times shares the gap between its neighbours. */
export function timedWords(segment: Timed<TranscriptSegment>): Timed<Word>[] {
  const { speaker, channel } = segment;
  const runs: Timed<Word>[][] = [];
  let untimed: Word[] = [];
  let reached = segment.start;
  for (const word of segment.words?.length ? segment.words : [{ text: segment.text }]) {
    const { start, end = start, confidence } = word;
    const parts = splitAtSpaces(word.text).map((text) => ({
      text,
      confidence,
      speaker: word.speaker ?? speaker,
      channel: word.channel ?? channel,
    }));
    if (start === undefined) for (const part of parts) untimed.push(part);
    else {
      runs.push(spread(untimed, Math.min(reached, start), start), spread(parts, start, end!));
      [untimed, reached] = [[], Math.max(start, end!)];
    }
  }
  return [...runs, spread(untimed, reached, segment.end)].flat();
}
