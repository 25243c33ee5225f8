// Transcripts by path.

import { basename } from 'node:path';
import { EarshotError, formatCount } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Bytes } from '../core/byte-reader.js';
import { readLines } from '../formats/lines.js';
import { type TranscriptOptions, readTranscript } from '../formats/transcripts/read.js';
import type { Unit } from '../text/words.js';
import { type DecodeOptions, decodePieces } from '../transcripts/decode.js';
import type { Piece } from '../core/types.js';
import { displayName, streamFile, withFile } from './input.js';

export interface TranscriptFileOptions extends Pick<TranscriptOptions, 'format' | 'byWord'>, DecodeOptions {}

const OPTIONS = {
  format: 'string',
  byWord: 'boolean',
  decode: 'string',
  scale: 'number',
  nbest: 'number',
  wants: 'function',
} as const;

/** A file's name up to its first dot. */
export function stemOf(path: string): string {
  return basename(path).replace(/(?<=.)\..*/, '');
}

/** The pieces of a file as they are read, with lattices still in them. */
export function streamPieces(
  path: string,
  { format, byWord }: TranscriptFileOptions = {},
): Generator<Piece, void> {
  return streamFile(path, (source) => readTranscript(source, { format, byWord, name: path }));
}

function readDecoded(source: Bytes, path: string, options: TranscriptFileOptions): Iterable<Piece> {
  return decodePieces(
    readTranscript(source, { format: options.format, byWord: options.byWord, name: path }),
    options,
  );
}

/** The pieces of a file as they are read. Lattices are decoded. */
export function streamTranscript(path: string, options: TranscriptFileOptions = {}): Generator<Piece, void> {
  checkOptions(options, OPTIONS);
  return streamFile(path, (source) => readDecoded(source, path, options));
}

export function loadTranscript(path: string, options: TranscriptFileOptions = {}): Piece[] {
  checkOptions(options, OPTIONS);
  return withFile(path, (source) => [...readDecoded(source, path, options)]);
}

/** A document id for each reference line. In a line of several fields, the id is the last if tabs part them, as in WMT's files, else the first. */
export function loadDocumentIds(path: string, lines: number, reference: string): string[] {
  const ids = Array.from(
    streamFile(path, readLines),
    (line) => line.trim().split('\t').at(-1)!.split(' ', 1)[0],
  );
  while (ids.at(-1) === '') ids.pop();
  const blank = ids.indexOf('');
  if (ids.length === lines && blank < 0) return ids;
  const fault =
    blank < 0
      ? `it has ${formatCount(ids.length)} lines, but ${reference} has ${formatCount(lines)}`
      : `line ${blank + 1} is blank`;
  throw new EarshotError(`${displayName(path)}: ${fault}; give an id for each line`);
}

export function isUnspacedLanguage(language = ''): boolean {
  return /^(zh|ja|th|lo|km|my|yue|cmn|zho|jpn|tha)(\b|_)/i.test(language);
}

export function unitOf({ unit, language }: { unit?: Unit; language?: string }): Unit | undefined {
  return unit ?? (isUnspacedLanguage(language) ? 'mixed' : undefined);
}
