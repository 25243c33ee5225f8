// Tells a transcript's format from its first lines. Plain text is a finding like any other: lines with the marks of
// a structure that no reader knows are refused.

import { quote } from '../../core/errors.js';
import { lineError } from '../table.js';
import { looksLikeTable } from './columns.js';
import { looksLikeCtm } from './ctm.js';
import { looksLikeJson } from './json.js';
import { looksLikeKaldiText } from './kaldi-transcript.js';
import { looksLikeNbest } from './nbest.js';
import { looksLikePlf } from './plf.js';
import { AS_TEXT } from './reading.js';
import { endsInId, looksLikeStm, looksLikeTrn } from './sclite.js';
import { looksLikeSlf } from './slf.js';
import { subtitleFormat } from './subtitles.js';
import { looksLikeTextGrid } from './textgrid.js';
import { looksLikeConsole } from './whisper.js';
import { looksLikeXml } from './xml.js';

export const TRANSCRIPT_FORMATS = [
  'text',
  'kaldi',
  'trn',
  'stm',
  'ctm',
  'srt',
  'vtt',
  'sbv',
  'whisper',
  'json',
  'table',
  'textgrid',
  'nbest',
  'xml',
  'slf',
  'plf',
] as const;
export type TranscriptFormat = (typeof TRANSCRIPT_FORMATS)[number];

const BY_NAME: [RegExp, TranscriptFormat][] = [
  [/\.trn$/i, 'trn'],
  [/\.stm$/i, 'stm'],
  [/\.ctm$/i, 'ctm'],
  [/\.(srt|vtt|sbv)$/i, 'srt'],
  [/\.(jsonl?|seglst)$/i, 'json'],
  [/\.(xml|sgml?)$/i, 'xml'],
  [/\.(slf|lat)$/i, 'slf'],
  [/\.plf$/i, 'plf'],
];

/** First lines that no speech starts with. */
const OPENING =
  /^\s*(#!MLF!#|\[Script Info\]|\{\\rtf|%PDF-|Scenarist_SCC|<(html|tt|sami|transcript|timedtext)[\s>]|<\w+ [\w:]+="|(\[\s*)?\{\s*['"]\w+['"]\s*:|\[\s*(["'][^"']*["']\s*[,\]]|$)|\{\s*$)/i;
/** A header of short names, one of which is a text's. */
const HEADER =
  /^(?=[\w."-]+([\t|;,][\w."-]+)+\s*$)(.*[\t|;,_])?"?(text|transcript|transcription|sentence)"?([\t|;,_]|\s*$)/i;

const matches =
  (pattern: RegExp) =>
  (line: string): boolean =>
    pattern.test(line.slice(0, 300));

/** Each mark of structure, with the share of the lines that must have it. */
const MARKS: [what: string, has: (line: string) => boolean, share: number][] = [
  // A time may have a line to itself, above its words.
  [
    'times',
    matches(
      /^\s*([[(]?\d+:\d\d(:\d\d)?([.,:]\d+)?[\])]?\s*$|[[(]\d+:\d\d|\d+:\d\d[:.,]\d|\{\d+\}\{\d+\})|\d\s*-->\s*\d|^\S+( \S+){0,2}(\s{2,}| [[(])\d+:\d\d(:\d\d)?[\])]?:?\s*$/,
    ),
    0.25,
  ],
  ['times', matches(/^\s*\d+:\d\d\s|^\s*(\S+\s+){0,4}[[(]?\d+\.\d+s?([\t,;|]| +| ?- ?)\d+\.\d+/), 0.6],
  ['an id in brackets', endsInId, 0.6],
  ['an id in brackets', matches(/^\s*[[(](?!speaker)[\w.-]*\d[\w.-]*[\])]\s/i), 0.9],
  [
    'columns',
    matches(
      /\|\|\||\t-?\d+([.,]\d+)?(\t|\s*$)|^"?[^\s,;|]*[\d_][^\s,;|]*(\||[,;](?!\d{3}\b)\S)|^"[^"]*"[,;]"/,
    ),
    0.9,
  ],
];

function refuseStructure(lines: readonly string[]): void {
  const filled = lines.filter((line) => line.trim());
  const refuse = (line: string, what: string): never => {
    throw lineError(
      lines.indexOf(line) + 1,
      `is ${quote(line)}, which has ${what} in no format that earshot reads; convert the file, or ${AS_TEXT}`,
      'AMBIGUOUS_INPUT',
    );
  };
  if (matches(OPENING)(filled[0] ?? '')) refuse(filled[0], 'markup');
  if (filled.length > 1 && matches(HEADER)(filled[0])) refuse(filled[0], 'column names');
  for (const [what, has, share] of MARKS) {
    const marked = filled.filter(has);
    if (marked.length > 1 && marked.length >= share * filled.length) refuse(marked[0], what);
  }
}

export function detectFormat(lines: string[], name = ''): TranscriptFormat {
  const start = lines.find((line) => line.trim()) ?? '';
  const byName = BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  if (looksLikeJson(lines)) return 'json';
  if (looksLikeTextGrid(start)) return 'textgrid';
  const subtitles = subtitleFormat(lines);
  if (subtitles) return subtitles;
  if (looksLikeXml(start)) return 'xml';
  if (looksLikeSlf(lines)) return 'slf';
  if (looksLikePlf(lines)) return 'plf';
  if (looksLikeNbest(lines) || (/\.nbest$/i.test(name) && start.includes('|||'))) return 'nbest';
  if (looksLikeConsole(lines)) return 'whisper';
  if (looksLikeTable(lines)) return 'table';
  if (byName !== 'ctm' && looksLikeStm(lines)) return 'stm';
  if (byName !== 'stm' && looksLikeCtm(lines)) return 'ctm';
  if (looksLikeTrn(lines)) return 'trn';
  // Some corpora, such as THCHS-30, call plain text .trn.
  if (byName && (byName !== 'trn' || lines.some((line) => /\)\s*$/.test(line)))) return byName;
  refuseStructure(lines);
  // Kaldi always calls the file `text`, so there less evidence will do.
  if (/(^|[\\/])text$/.test(name) && lines.every((line) => /^\s*($|\S*[\d_-])/.test(line))) return 'kaldi';
  return looksLikeKaldiText(lines) ? 'kaldi' : 'text';
}
