// Whisper's JSON, as openai-whisper, faster-whisper, WhisperX, whisper.cpp and Transformers write it, and its TSV.

import { EarshotError } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { parseNumber } from '../numbers.js';
import { withoutSpeaker } from './subtitles.js';
import { lineError } from '../table.js';

interface Segment {
  text?: string;
  word?: string;
  start?: number;
  end?: number;
  offsets?: { from: number; to: number };
  timestamp?: [number, number];
  words?: Segment[];
}

function toPiece({ text, word, start, end, offsets, timestamp }: Segment): Piece {
  const [from, to] = offsets
    ? [offsets.from / 1000, offsets.to / 1000]
    : Array.isArray(timestamp)
      ? timestamp
      : [start, end];
  const [first, last] = [from, to].map((time) => parseNumber(String(time)));
  return {
    text: withoutSpeaker(String(text ?? word ?? '')),
    ...(Number.isFinite(first) && { start: first, end: last ?? first }),
  };
}

/** Whisper's "words" may be parts of one, as in "impulsar" and "-los". The segment's text says where the spaces are. */
function wordsOf(segment: Piece, parts: Piece[]): Piece[] {
  const words: Piece[] = [];
  let at = 0;
  for (const part of parts) {
    const found = segment.text.indexOf(part.text, at);
    if (found < 0 || segment.text.slice(at, found).trim()) return [segment];
    const last = words.at(-1);
    if (last && found === at) Object.assign(last, { text: last.text + part.text, end: part.end ?? last.end });
    else words.push(part);
    at = found + part.text.length;
  }
  return at === segment.text.length && at > 0 ? words : [segment];
}

/** With `byWord`, gives single words where the file has their times. */
export function readWhisperJson(text: string, byWord: boolean): Piece[] {
  let parsed:
    (Segment & Partial<Record<'segments' | 'transcription' | 'chunks', Segment[]>>) | Segment[] | null;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw new EarshotError(`it is not valid JSON (${(error as Error).message}); copy or write it again`);
  }
  const segments = Array.isArray(parsed)
    ? parsed
    : (parsed?.segments ?? parsed?.transcription ?? parsed?.chunks ?? [parsed]);
  if (!Array.isArray(segments) || segments.some((segment) => typeof segment?.text !== 'string')) {
    throw new EarshotError('it has no "segments" with "text"; give Whisper\'s own JSON');
  }
  return segments.flatMap((segment) => {
    const piece = toPiece(segment!);
    return byWord && Array.isArray(segment!.words)
      ? wordsOf(
          piece,
          segment!.words.map((word) => toPiece(word ?? {})),
        )
      : piece;
  });
}

export const WHISPER_TSV_HEADER = /^start\tend\ttext\s*$/i;

/** Times are in milliseconds. */
export function* readWhisperTsv(lines: Iterable<string>): Generator<Piece, void> {
  let number = 0;
  for (const line of lines) {
    number++;
    if (!line.trim() || WHISPER_TSV_HEADER.test(line)) continue;
    const fields = /^(\d+)\t(\d+)(?:\t(.*))?$/s.exec(line);
    if (!fields)
      throw lineError(number, 'is not a start, an end and a text; give times in whole milliseconds');
    yield {
      text: withoutSpeaker(fields[3] ?? ''),
      start: Number(fields[1]) / 1000,
      end: Number(fields[2]) / 1000,
    };
  }
}
