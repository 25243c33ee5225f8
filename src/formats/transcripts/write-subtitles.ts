// Writes SRT and WebVTT.

import type { TranscriptSegment, Word } from '../../core/types.js';
import { layOutCues } from '../../transcripts/subtitles.js';
import { Reading } from './reading.js';
import { readSubtitles } from './subtitles.js';
import { type Timed, oneLine, timedSegments, timedWords } from '../../transcripts/times.js';

/** A longer segment is no cue but, say, a whole CTM. It is cut up if its words have times. */
const LONGEST_SEGMENT = 30;

function cuesOf(segment: Timed<TranscriptSegment>): Timed<Word>[] {
  const isCue = segment.end - segment.start <= LONGEST_SEGMENT || !segment.words?.length;
  return isCue ? [segment] : layOutCues(timedWords(segment));
}

function clock(seconds: number, separator: string): string {
  const ms = Math.round(1000 * seconds);
  const pad = (value: number, digits = 2): string => String(Math.floor(value)).padStart(digits, '0');
  return `${pad(ms / 3.6e6)}:${pad((ms / 6e4) % 60)}:${pad((ms / 1000) % 60)}${separator}${pad(ms % 1000, 3)}`;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

function escaped(text: string, pattern: RegExp): string {
  return oneLine(text).replace(pattern, (char) => ENTITIES[char] ?? `&#${char.codePointAt(0)};`);
}

/** Some players of SRT show an entity as it stands, so only what would be taken for markup becomes one. */
const SRT_MARKUP = /&(?=#?\w+;)|<(?=\/?(?:[biuvc]|font|ruby|rt|lang)\b|[\d:.]+>)|(?<=-)>|\{(?=\\)/gi;
const VTT_MARKUP = /[&<>]|\{(?=\\)/g;

/** If a reader would set some of the words aside, as a label or a rolling repeat, `tags` go around the first cue. */
function writeCues(
  cues: Timed<Word>[],
  markup: RegExp,
  tags: [open: string, close: string],
  block: (cue: Timed<Word>, text: string, at: number) => string,
): string[] {
  const texts = cues.map(({ text }) =>
    text
      .split('\n')
      .map((line) => escaped(line, markup))
      .filter(Boolean)
      .join('\n'),
  );
  const blocks = cues.map((cue, at) => block(cue, texts[at], at));
  const again = readSubtitles(blocks.join('').split('\n'), new Reading(false));
  if (cues.some(({ text }, at) => oneLine(text) !== again[at]?.text))
    blocks[0] = block(cues[0], tags.join(texts[0]), 0);
  return blocks;
}

export function writeSrt(segments: readonly TranscriptSegment[]): string[] {
  return writeCues(
    timedSegments(segments, 'SRT').flatMap(cuesOf),
    SRT_MARKUP,
    ['<font class="verbatim">', '</font>'],
    ({ start, end }, text, at) => `${at + 1}\n${clock(start, ',')} --> ${clock(end, ',')}\n${text}\n\n`,
  );
}

export function writeVtt(segments: readonly TranscriptSegment[]): string[] {
  const cues = timedSegments(segments, 'WebVTT').flatMap(cuesOf);
  const blocks = writeCues(cues, VTT_MARKUP, ['<c.verbatim>', '</c>'], ({ start, end, speaker }, text) => {
    const voice = speaker ? `<v ${escaped(speaker, VTT_MARKUP)}>` : '';
    return `${clock(start, '.')} --> ${clock(end, '.')}\n${voice}${text}\n\n`;
  });
  return ['WEBVTT\n\n', ...blocks];
}
