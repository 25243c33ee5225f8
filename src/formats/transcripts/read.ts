// Reads a transcript in any supported format: whole, or a piece at a time.

import type { Bytes } from '../../core/byte-reader.js';
import { checkChoice, checkOptions } from '../../core/options.js';
import type { Piece, Transcript } from '../../core/types.js';
import { fromPieces } from '../../transcripts/transcript.js';
import { readLineBlocks } from '../lines.js';
import { looksLikeTable, readTable } from './columns.js';
import { readCtm } from './ctm.js';
import { TRANSCRIPT_FORMATS, type TranscriptFormat, detectFormat } from './detect.js';
import { readJson } from './json.js';
import { readKaldiText } from './kaldi-transcript.js';
import { readNbest } from './nbest.js';
import { readPlf } from './plf.js';
import { Reading, type Role } from './reading.js';
import { readStm, readTrn } from './sclite.js';
import { readSlf } from './slf.js';
import { spokenLine } from './spoken.js';
import { readSubtitles } from './subtitles.js';
import { readTiers } from './tiers.js';
import { looksLikeConsole, readConsole } from './whisper.js';
import { looksTagged, readTagged, readXml } from './xml.js';

export { TRANSCRIPT_FORMATS, type TranscriptFormat };

export interface TranscriptOptions {
  /** Default: told from the content, and failing that from `name`. */
  format?: TranscriptFormat;
  /** The file's name. */
  name?: string;
  /** Gives single words where the file has their times. */
  byWord?: boolean;
  /** Which text to take from a manifest that holds both a reference and a prediction. */
  role?: Role;
}

/** Enough to see past the log that whisper.cpp prints first. */
const SAMPLE_LINES = 100;

type Reader = (lines: Iterable<string>, reading: Reading, sample: string[]) => Iterable<Piece>;

/** What a result calls each format, unless its reader can say more. */
const READERS: Record<Exclude<TranscriptFormat, 'text'>, [kind: string, read: Reader]> = {
  kaldi: ['Kaldi text', (lines) => readKaldiText(lines)],
  trn: ['trn', readTrn],
  stm: ['STM', readStm],
  ctm: ['CTM', readCtm],
  srt: ['SRT', readSubtitles],
  vtt: ['WebVTT', readSubtitles],
  sbv: ['SBV', readSubtitles],
  whisper: [
    "Whisper's console output",
    (lines, reading, sample) =>
      (looksLikeConsole(sample) ? readConsole : looksLikeTable(sample) ? readTable : readJson)(
        lines,
        reading,
      ),
  ],
  json: ['JSON', readJson],
  table: ['a table', readTable],
  textgrid: ['a TextGrid', readTiers],
  nbest: ['an n-best list', readNbest],
  xml: ['XML', (lines, _, sample) => (looksTagged(sample) ? readTagged(lines) : readXml(lines))],
  slf: ['SLF lattices', readSlf],
  plf: ['PLF lattices', readPlf],
};

/** With `whole`, the caller gets the chance to read the file another way, so a guess at Kaldi ids may repeat one. */
function* readPieces(
  input: Bytes,
  { format: given, name, byWord }: TranscriptOptions,
  reading: Reading,
  whole: boolean,
): Generator<Piece, void> {
  const blocks = readLineBlocks(input);
  let head: string[] = [];
  for (let next; head.length < SAMPLE_LINES && !(next = blocks.next()).done;) head = head.concat(next.value);
  const sample = head.slice(0, SAMPLE_LINES);
  const format = checkChoice(
    'format',
    given ?? detectFormat(sample, name?.replace(/\.gz$/i, '')),
    TRANSCRIPT_FORMATS,
  );
  reading.format = format;
  if (format === 'text') {
    for (let block: string[] | void = head; block; block = blocks.next().value)
      for (const text of block) yield given ? { text } : spokenLine(text, reading);
    return;
  }
  const lines = (function* () {
    yield* head;
    for (const block of blocks) yield* block;
  })();
  const [kind, read] = READERS[format];
  reading.kind = kind;
  const pieces =
    format === 'kaldi' && whole && !given ? readKaldiText(lines, true) : read(lines, reading, sample);
  yield* byWord ? wordByWord(pieces) : pieces;
}

function* wordByWord(pieces: Iterable<Piece>): Generator<Piece, void> {
  for (const piece of pieces) {
    if (!piece.words) yield piece;
    else {
      const { words, text: _, start: _start, end: _end, confidence: _confidence, ...names } = piece;
      for (const word of words) yield { ...names, ...word };
    }
  }
}

export function readTranscript(input: Bytes, options: TranscriptOptions = {}): Generator<Piece, void> {
  checkOptions(options, { format: 'string', name: 'string', byWord: 'boolean', role: 'string' });
  return readPieces(input, options, new Reading(Boolean(options.byWord), options.role), false);
}

/** A whole file of any supported format. Lattices are left to be decoded. */
export function parseTranscript(input: Bytes, options: Omit<TranscriptOptions, 'byWord'> = {}): Transcript {
  checkOptions(options, { format: 'string', name: 'string', role: 'string' });
  const reading = new Reading(true, options.role);
  const pieces = [...readPieces(input, options, reading, true)];
  const { format, recordings = fromPieces(pieces, format === 'ctm').recordings } = reading;
  const unit = format === 'ctm' ? 'word' : /^(text|kaldi|trn)$/.test(format) ? 'line' : 'segment';
  return {
    recordings,
    name: options.name,
    format,
    source: reading.describe(recordings, unit),
    formatGiven: Boolean(options.format),
  };
}
