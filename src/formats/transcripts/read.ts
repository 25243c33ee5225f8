// Reads a transcript in any supported format, a piece at a time.

import { checkChoice, checkOptions } from '../../core/options.js';
import type { Piece, Transcript } from '../../core/types.js';
import { fromPieces } from '../../transcripts/transcript.js';
import type { Bytes } from '../../core/byte-reader.js';
import { looksLikeCtm, readCtm } from './ctm.js';
import { looksLikeKaldiText, readKaldiText } from './kaldi-transcript.js';
import { readLineBlocks } from '../lines.js';
import { looksLikeNbest, readNbest } from './nbest.js';
import { looksLikePlf, readPlf } from './plf.js';
import { looksLikeSlf, readSlf } from './slf.js';
import { looksLikeSubtitles, readSubtitles } from './subtitles.js';
import { WHISPER_TSV_HEADER, readWhisperJson, readWhisperTsv } from './whisper.js';
import { looksLikeXml, looksTagged, readTagged, readXml } from './xml.js';

export const TRANSCRIPT_FORMATS = [
  'text',
  'kaldi',
  'ctm',
  'srt',
  'vtt',
  'whisper',
  'nbest',
  'xml',
  'slf',
  'plf',
] as const;
export type TranscriptFormat = (typeof TRANSCRIPT_FORMATS)[number];

export interface TranscriptOptions {
  /** Default: told from the content, and failing that from `name`. */
  format?: TranscriptFormat;
  /** The file's name. */
  name?: string;
  /** Gives single words where Whisper's JSON has their times. */
  byWord?: boolean;
  /** Which text to take from a manifest that holds both a reference and a prediction. */
  role?: 'reference' | 'hypothesis';
}

const SAMPLE_LINES = 50;

const BY_NAME: [RegExp, TranscriptFormat][] = [
  [/\.ctm$/i, 'ctm'],
  [/\.(srt|vtt)$/i, 'srt'],
  [/\.json$/i, 'whisper'],
  [/\.(xml|sgml?)$/i, 'xml'],
  [/\.(slf|lat)$/i, 'slf'],
  [/\.plf$/i, 'plf'],
];

function detect(lines: string[], name = ''): TranscriptFormat {
  const start = lines.find((line) => line.trim()) ?? '';
  const opening = /^\s*[[{]/.test(start) ? lines.map((line) => line.slice(0, 100)).join('') : '';
  if (/^\s*(\[\s*)?\{\s*"\w+"\s*:/.test(opening) || WHISPER_TSV_HEADER.test(start)) return 'whisper';
  if (looksLikeSubtitles(lines)) return 'srt';
  if (looksLikeXml(start)) return 'xml';
  if (looksLikeSlf(lines)) return 'slf';
  if (looksLikePlf(lines)) return 'plf';
  if (looksLikeNbest(lines) || (/\.nbest$/i.test(name) && start.includes('|||'))) return 'nbest';
  if (looksLikeCtm(lines)) return 'ctm';
  // Kaldi always calls the file `text`, so there less evidence will do.
  if (/(^|[\\/])text$/.test(name) && lines.every((line) => /^\s*($|\S*[\d_-])/.test(line))) return 'kaldi';
  return (
    BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? (looksLikeKaldiText(lines) ? 'kaldi' : 'text')
  );
}

export function* readTranscript(input: Bytes, options: TranscriptOptions = {}): Generator<Piece, void> {
  checkOptions(options, { format: 'string', name: 'string', byWord: 'boolean', role: 'string' });
  const blocks = readLineBlocks(input);
  let head: string[] = [];
  for (let next; head.length < SAMPLE_LINES && !(next = blocks.next()).done;) head = head.concat(next.value);
  const lines = (function* () {
    yield* head;
    for (const block of blocks) yield* block;
  })();
  const sample = head.slice(0, SAMPLE_LINES);
  const format = checkChoice(
    'format',
    options.format ?? detect(sample, options.name?.replace(/\.gz$/i, '')),
    TRANSCRIPT_FORMATS,
  );
  if (format === 'text') {
    for (const text of head) yield { text };
    for (const block of blocks) for (const text of block) yield { text };
  } else if (format === 'xml') yield* looksTagged(sample) ? readTagged(lines) : readXml(lines);
  else if (format !== 'whisper')
    yield* {
      kaldi: readKaldiText,
      ctm: readCtm,
      srt: readSubtitles,
      vtt: readSubtitles,
      nbest: readNbest,
      slf: readSlf,
      plf: readPlf,
    }[format](lines);
  else if (sample.some((line) => WHISPER_TSV_HEADER.test(line))) yield* readWhisperTsv(lines);
  else yield* readWhisperJson([...lines].join('\n'), options.byWord ?? false);
}

/** A whole file of any supported format. Lattices are left to be decoded. */
export function parseTranscript(
  input: Bytes,
  options: Pick<TranscriptOptions, 'format' | 'name' | 'role'> = {},
): Transcript {
  const { name, format } = checkOptions(options, { format: 'string', name: 'string', role: 'string' });
  return { ...fromPieces(readTranscript(input, options)), name, format, formatGiven: format !== undefined };
}
