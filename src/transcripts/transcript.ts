// Making a Transcript, and walking through one.

import type { Piece, Transcript, TranscriptSegment } from '../core/types.js';
import { checkLines } from '../text/references.js';
import { groupBy } from './group-by.js';

/** A Transcript, an array of lines, or one line. */
export type TranscriptInput = Transcript | readonly string[] | string;

export function isTranscript(input: unknown): input is Transcript {
  return Array.isArray((input as Transcript | undefined)?.recordings);
}

/** `name` is what a message calls the input. */
export function toTranscript(input: TranscriptInput, name = 'the transcript'): Transcript {
  if (isTranscript(input)) return input;
  return { recordings: [{ segments: checkLines(name, input).map((text) => ({ text })) }] };
}

/** The segments of all recordings, in order. */
export function segmentsOf({ recordings }: Transcript): TranscriptSegment[] {
  return recordings.flatMap(({ segments }) => segments);
}

/** Gathers pieces by recording. The words of a CTM become one segment for each recording, in order of time. */
export function fromPieces(pieces: Iterable<Piece>): Transcript {
  const recordings = Array.from(
    groupBy([...pieces], ({ document }) => document ?? ''),
    ([id, own]) => {
      const segments = own.map((piece): TranscriptSegment => {
        const { document: _, ...segment } = piece;
        return segment;
      });
      if (!segments.every(({ channel, text }) => channel && !text.includes(' ')))
        return { id: id || undefined, segments };
      const words = segments.toSorted((a, b) => a.start! - b.start!);
      const text = words.map((word) => word.text).join(' ');
      return { id, segments: [{ text, start: words[0].start, end: words.at(-1)!.end, words }] };
    },
  );
  return { recordings };
}
