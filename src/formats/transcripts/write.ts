// Writes a transcript in any format that it can be read back from.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import type { Recording, TranscriptSegment, Word } from '../../core/types.js';
import { groupBy } from '../../transcripts/group-by.js';
import { type TranscriptInput, toTranscript } from '../../transcripts/transcript.js';
import { inPieces } from '../results/tables.js';
import { writeEarshotJson } from './earshot-json.js';
import { type GridInterval, type Tier, writeTextGrid } from './textgrid.js';
import { writeSrt, writeVtt } from './write-subtitles.js';
import { type Timed, oneLine, timedSegments, timedWords } from '../../transcripts/times.js';

export const WRITTEN_FORMATS = ['text', 'kaldi', 'ctm', 'srt', 'vtt', 'textgrid', 'json'] as const;
export type WrittenFormat = (typeof WRITTEN_FORMATS)[number];

/** The format that a file's name asks for: by its ending, or Kaldi's for one called `text`. Any other is plain text. */
export function transcriptFormatOf(name: string): WrittenFormat {
  if (/(^|[\\/])text$/.test(name)) return 'kaldi';
  const ending = /\.(\w+)$/.exec(name)?.[1].toLowerCase();
  return WRITTEN_FORMATS.find((format) => format === ending) ?? 'text';
}

/** Neither CTM nor Kaldi's text can quote a field. */
function field(text: string, what: string): string {
  if (/^(?!;;)\S+$/.test(text)) return text;
  throw new EarshotError(
    `${what} cannot be ${quote(text)}, since a space parts fields and ;; starts a comment; rename it, or write .json`,
  );
}

function microseconds(seconds: number): number {
  return Math.round(seconds * 1e6);
}

function kaldiLines(recordings: readonly Recording[]): string[] {
  const seen = new Set<string>();
  return recordings.flatMap(({ id: recording = 'utt', segments }) =>
    segments.map(({ id, text }, at) => {
      id = field(id ?? `${recording}_${String(at + 1).padStart(6, '0')}`, 'an utterance id');
      if (seen.has(id))
        throw new EarshotError(`two utterances have the id ${quote(id)}; rename one, or write .json`);
      seen.add(id);
      return `${oneLine(`${id} ${text}`)}\n`;
    }),
  );
}

/** By channel and then by time, as sclite needs them. */
function ctmLines({ id = 'recording', segments }: Recording): string[] {
  const decimal = (time: number): string => (time / 1e6).toFixed(6).replace(/0{1,4}$/, '');
  const words = timedSegments(segments, 'a CTM').flatMap(timedWords);
  return [...groupBy(words, ({ channel }) => channel ?? '1')]
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([channel, own]) => {
      const source = `${field(id, "a CTM's recording")} ${field(channel, "a CTM's channel")}`;
      return own
        .toSorted((a, b) => microseconds(a.start) - microseconds(b.start))
        .map(({ start, end, text, confidence }) => {
          const [from, to] = [microseconds(start), microseconds(end)];
          return `${source} ${decimal(from)} ${decimal(to - from)} ${text}${confidence === undefined ? '' : ` ${confidence}`}\n`;
        });
    });
}

/** Praat allows no overlap and no empty interval. So each ends where the next starts, and lasts at least a microsecond. */
function intervalsOf(items: readonly Timed<Word>[]): GridInterval[] {
  let reached = 0;
  return items.map(({ start, end, text }, at) => {
    const from = Math.max(microseconds(start), reached);
    reached = Math.max(microseconds(Math.min(end, items[at + 1]?.start ?? end)), from + 1);
    return { start: from / 1e6, end: reached / 1e6, text: oneLine(text) };
  });
}

/** Each speaker has a tier of utterances, and one of words if any have times, named as Montreal Forced Aligner names them. */
function gridLines(segments: readonly TranscriptSegment[]): Iterable<string> {
  const timed = timedSegments(segments, 'a TextGrid');
  const hasWords = timed.some(({ words }) => words?.length);
  const tiers = [...groupBy(timed, ({ speaker }) => speaker ?? '')].flatMap(([speaker, own]): Tier[] => {
    const tier = (name: string, items: Timed<Word>[]): Tier => ({
      name: speaker ? `${speaker} - ${name}` : name,
      intervals: intervalsOf(items),
    });
    return [tier('utterances', own), ...(hasWords ? [tier('words', own.flatMap(timedWords))] : [])];
  });
  if (tiers.length === 0) return writeTextGrid([{ name: 'utterances', intervals: [] }], 1);
  return writeTextGrid(
    tiers,
    tiers.reduce((most, { intervals }) => Math.max(most, intervals.at(-1)!.end), 0),
  );
}

function linesOf(recordings: readonly Recording[], format: WrittenFormat): Iterable<string> {
  if (format === 'json') return writeEarshotJson(recordings);
  if (recordings.some(({ segments }) => segments.some(({ lattice, text }) => lattice && !text)))
    throw new EarshotError('the transcript holds lattices; decode them first, or write .json');
  if (recordings.some(({ segments }) => segments.some(({ reference }) => reference)))
    throw new EarshotError('the transcript holds several references; keep one, or write .json');
  if (format === 'kaldi') return kaldiLines(recordings);
  if (format === 'ctm') return recordings.flatMap(ctmLines);
  if (recordings.length > 1) {
    throw new EarshotError(
      `the transcript has ${formatCount(recordings.length)} recordings, and a file of this format holds one; put {talk} in the file's name, or write .ctm or .json`,
    );
  }
  const segments = recordings[0]?.segments ?? [];
  if (format === 'text') return segments.map(({ text }) => `${text.replace(/[\r\n]+/g, ' ')}\n`);
  return { srt: writeSrt, vtt: writeVtt, textgrid: gridLines }[format](segments);
}

/** The text of a file, in pieces. What the format cannot hold is refused before the first piece. */
export function writeTranscript(transcript: TranscriptInput, format: WrittenFormat): Iterable<string> {
  return inPieces(
    linesOf(toTranscript(transcript).recordings, checkChoice('format', format, WRITTEN_FORMATS)),
  );
}
