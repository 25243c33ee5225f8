// Transcripts by path.

import { existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { EarshotError, formatCount } from '../core/errors.js';
import { checkOptions, invalidOption } from '../core/options.js';
import type { Bytes } from '../core/byte-reader.js';
import { readLines } from '../formats/lines.js';
import { type TranscriptOptions, parseTranscript, readTranscript } from '../formats/transcripts/read.js';
import { withoutIds } from '../transcripts/ids.js';
import { type DecodeOptions, decodePieces, decodeTranscript } from '../transcripts/decode.js';
import type { Piece, Transcript } from '../core/types.js';
import { displayName, onPath, streamFile, withFile } from './input.js';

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

export const TALK = '{talk}';

export function fillPattern(pattern: string, talk: string): string {
  return pattern.split(TALK).join(talk);
}

/** The talks that have a file under a pattern, sorted. */
export function talksOf(pattern: string): string[] {
  const [, folder, prefix, suffix] = /^(.*?)([^\\/]*?)\{talk\}([^\\/]*)/s.exec(pattern)!;
  return onPath(pattern, () => readdirSync(folder || '.'))
    .filter((name) => name.startsWith(prefix) && name[0] !== '.' && name.endsWith(suffix))
    .map((name) => name.slice(prefix.length, name.length - suffix.length))
    .filter((talk) => existsSync(fillPattern(pattern, talk)))
    .toSorted();
}

export type OpenTranscriptOptions = Pick<TranscriptFileOptions, 'format' | 'decode' | 'scale' | 'nbest'> &
  Pick<TranscriptOptions, 'role'>;

/**
 * One Transcript from a file, several files, or a pattern with {talk}. Each file of a pattern is a recording named by
 * its talk. Of several files, one that names no recordings or utterances is named by its stem. Lattices are decoded.
 */
export function openTranscript(
  paths: string | readonly string[],
  options: OpenTranscriptOptions = {},
): Transcript {
  const types = {
    format: 'string',
    decode: 'string',
    scale: 'number',
    nbest: 'number',
    role: 'string',
  } as const;
  const { decode, scale, nbest, ...reading } = checkOptions(options, types);
  const given = [paths].flat();
  if (given.length === 0 || given.some((path) => typeof path !== 'string'))
    throw invalidOption('name a transcript: a path, an array of paths, or a pattern with {talk}');
  const open = (path: string): Transcript => ({
    ...withFile(path, (source) =>
      decodeTranscript(parseTranscript(source, { ...reading, name: path }), { decode, scale, nbest }),
    ),
    name: displayName(path),
  });
  if (given.length === 1 && !given[0].includes(TALK)) return open(given[0]);

  const files = given.flatMap((path): { path: string; talk?: string }[] => {
    if (!path.includes(TALK)) return [{ path }];
    const talks = talksOf(path);
    if (talks.length > 0) return talks.map((talk) => ({ path: fillPattern(path, talk), talk }));
    throw new EarshotError(`${path}: no file matches it; check the path`, { code: 'FILE_ERROR' });
  });
  let parts = files.map(({ path }) => open(path));
  // Ids that only some of the files seem to have are words.
  if (parts.some((part) => part.format === 'text' && part.recordings.length > 0))
    parts = parts.map(withoutIds);
  const recordings = parts.flatMap(({ recordings: own }, i) => {
    const { path, talk } = files[i];
    const [{ id, segments } = { id: undefined, segments: [{ text: '' }] }] = own;
    if (own.length > 1 || (talk === undefined && (id ?? segments[0]?.id) !== undefined)) return own;
    return [{ id: talk ?? stemOf(path), segments }];
  });
  // Each file's counts, which follow the first comma, are too many to list.
  const sources = [...new Set(parts.map(({ source, format }) => source?.split(', ')[0] ?? format))];
  const formats = [...new Set(parts.map(({ format }) => format))];
  return {
    recordings,
    name: given.length > 1 ? `${given[0]} and ${given.length - 1} more` : given[0],
    format: formats.join(' and '),
    source: `${formatCount(parts.length)} ${parts.length > 1 ? 'files' : 'file'} of ${sources.join(' and ')}`,
    formatGiven: parts[0].formatGiven,
  };
}

/** A document id for each reference line: the whole line, or its last field if tabs part them, as in WMT's files. */
export function loadDocumentIds(path: string, lines: number, reference: string): string[] {
  const ids = Array.from(streamFile(path, readLines), (line) => line.trim().split('\t').at(-1)!);
  while (ids.at(-1) === '') ids.pop();
  const blank = ids.indexOf('');
  if (ids.length === lines && blank < 0) return ids;
  const fault =
    blank < 0
      ? `it has ${formatCount(ids.length)} lines, but ${reference} has ${formatCount(lines)}`
      : `line ${blank + 1} is blank`;
  throw new EarshotError(`${displayName(path)}: ${fault}; give an id for each line`);
}
