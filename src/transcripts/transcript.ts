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

function isCtmWord({ channel, speaker, text }: TranscriptSegment): boolean {
  return Boolean(channel) && speaker === undefined && !text.includes(' ');
}

export function withoutDocument(piece: Piece): TranscriptSegment {
  if (!('document' in piece)) return piece;
  const { document: _, ...segment } = piece;
  return segment;
}

/**
 * Gathers pieces by recording. The words of a CTM become one segment for each recording, in order of time. Unless
 * `areWords` says so, they are known by having a channel, no speaker and no space.
 */
export function fromPieces(pieces: Iterable<Piece>, areWords?: boolean): Transcript {
  const recordings = Array.from(
    groupBy([...pieces], ({ document }) => document ?? ''),
    ([id, own]) => {
      const segments = own.map(withoutDocument);
      if (!(areWords ?? segments.every(isCtmWord))) return { id: id || undefined, segments };
      const words = segments.sort((a, b) => a.start! - b.start!);
      const text = words.map((word) => word.text).join(' ');
      const end = words.reduce((latest, word) => Math.max(latest, word.end!), -Infinity);
      return { id, segments: [{ text, start: words[0].start, end, words }] };
    },
  );
  return { recordings };
}
