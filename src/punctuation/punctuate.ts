// Punctuates a whole text or Transcript.

import { EarshotError } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Transcript, TranscriptSegment, Word } from '../core/types.js';
import { checkLines } from '../text/references.js';
import { groupBy } from '../transcripts/group-by.js';
import { splitAtSpaces, spread } from '../transcripts/times.js';
import { type TranscriptInput, isTranscript } from '../transcripts/transcript.js';
import { type PunctuatedWord, PunctuationStream, type StreamOptions } from './stream.js';
import { TELLING_GAP, TextPunctuator } from './text.js';

export interface PunctuateOptions extends StreamOptions {
  /** Gives a line or segment for each sentence, in place of the input's own. Utterances with ids stay whole. */
  sentences?: boolean;
  /** Takes each line or segment by itself, so that each ends a sentence. */
  separate?: boolean;
}

/** Whether the segment stands alone. The ids of cues only count them. */
function isUtterance({ id, start }: TranscriptSegment, format?: string): boolean {
  return id !== undefined && (start === undefined || !(format === 'vtt' || /^\d+$/.test(id)));
}

function splitWord(word: Word): Word[] {
  const parts = splitAtSpaces(word.text).map((text) => ({ ...word, text }));
  return parts.length > 1 && word.start !== undefined
    ? spread(parts, word.start, word.end ?? word.start)
    : parts;
}

/** The segment's own words if they are those of its text, which is what counts. */
function listedWords({ words, text }: TranscriptSegment): Word[] | undefined {
  const listed = words?.flatMap(splitWord);
  return listed?.map((word) => word.text).join(' ') === splitAtSpaces(text).join(' ') ? listed : undefined;
}

/** A word with the segment that it is in, and its place among all the words. */
interface Placed {
  word: Word;
  segment: number;
  order: number;
}

/** The words of a segment with no word times have only the pauses at its ends. */
function wordsOf(segments: readonly TranscriptSegment[], at: number): Word[] {
  const { text, start, end } = segments[at];
  const words: Word[] = splitAtSpaces(text).map((own) => ({ text: own }));
  if (words.length === 0) return words;
  if ((start ?? NaN) - (segments[at - 1]?.end ?? NaN) >= TELLING_GAP) words[0].start = start;
  words.at(-1)!.end = end;
  return words;
}

/** The written words of each segment. Each channel is a text of its own, since its speech overlaps the others'. */
function writeSegments(
  segments: readonly TranscriptSegment[],
  listed: readonly (Word[] | undefined)[],
  { model, sentences, separate }: PunctuateOptions,
  format?: string,
): PunctuatedWord[][] {
  let order = 0;
  const placed = segments.flatMap((_, segment) =>
    (listed[segment] ?? wordsOf(segments, segment)).map((word): Placed => ({
      word,
      segment,
      order: order++,
    })),
  );
  const results: (PunctuatedWord | undefined)[] = Array.from({ length: order });
  const channelOf = ({ word, segment }: Placed): string => word.channel ?? segments[segment].channel ?? '';
  for (const own of groupBy(placed, channelOf).values()) {
    const stream = new PunctuationStream({ model });
    const keep = (words: PunctuatedWord[]): void => {
      for (const word of words) results[own[word.from].order] = word;
    };
    let speaker: string | undefined;
    for (const words of groupBy(own, ({ segment }) => String(segment)).values()) {
      const at = words[0].segment;
      const segment = segments[at];
      const alone = separate || isUtterance(segment, format);
      const afterBlank = segment.start === undefined && segments[at - 1]?.text.trim() === '';
      if (alone || afterBlank || (segment.speaker ?? speaker) !== speaker) keep(stream.end());
      speaker = segment.speaker ?? speaker;
      keep(stream.push(words.map(({ word }) => word)));
      if (alone) keep(stream.end());
      else if (!sentences || segment.start !== undefined) stream.endLine();
    }
    keep(stream.end());
  }
  const written = segments.map((): PunctuatedWord[] => []);
  for (const [at, word] of results.entries()) if (word) written[placed[at].segment].push(word);
  return written;
}

function plainWords({ from: _from, to: _to, endsSentence: _ends, ...word }: PunctuatedWord): Word[] {
  return word.text.includes(' ') ? splitWord(word) : [word];
}

const textOf = (words: readonly Word[]): string => words.map(({ text }) => text).join(' ');

/** A segment for each sentence. Where words have no times of their own, they share their segment's by length. */
function bySentence(
  segments: readonly TranscriptSegment[],
  listed: readonly (Word[] | undefined)[],
  written: readonly PunctuatedWord[][],
  whole: (at: number) => TranscriptSegment | undefined,
): TranscriptSegment[] {
  const result: TranscriptSegment[] = [];
  const open = new Map<string | undefined, TranscriptSegment>();
  for (const [at, segment] of segments.entries()) {
    const kept = whole(at);
    if (kept) result.push(kept);
    const shared = !listed[at] && segment.start !== undefined;
    const times = shared ? spread(written[at], segment.start!, segment.end ?? segment.start!) : written[at];
    for (const [i, word] of kept ? [] : written[at].entries()) {
      const { speaker = segment.speaker, channel = segment.channel } = word;
      let sentence = open.get(channel);
      if (sentence) sentence.text += ` ${word.text}`;
      else {
        const known = Object.entries({ start: times[i].start, speaker, channel }).filter(
          ([, value]) => value !== undefined,
        );
        result.push((sentence = { text: word.text, ...Object.fromEntries(known) }));
        open.set(channel, sentence);
      }
      if (times[i].end !== undefined) sentence.end = times[i].end;
      if (listed[at]) (sentence.words ??= []).push(...plainWords(word));
      if (word.endsSentence) open.delete(channel);
    }
  }
  return result;
}

function punctuateSegments(
  segments: readonly TranscriptSegment[],
  options: PunctuateOptions,
  format?: string,
): TranscriptSegment[] {
  if (segments.some(({ lattice, text }) => lattice && !text))
    throw new EarshotError('the transcript holds lattices; decode them first');
  const listed = segments.map(listedWords);
  const written = writeSegments(segments, listed, options, format);
  const rewritten = (at: number): TranscriptSegment => {
    const { words: _, ...segment } = segments[at];
    return {
      ...segment,
      text: textOf(written[at]),
      ...(listed[at] && { words: written[at].flatMap(plainWords) }),
    };
  };
  if (!options.sentences) return segments.map((_, at) => rewritten(at));
  const staysWhole = (at: number): boolean => isUtterance(segments[at], format) || !!segments[at].ignored;
  return bySentence(segments, listed, written, (at) => (staysWhole(at) ? rewritten(at) : undefined));
}

/**
 * Adds marks and capitals, and writes English numbers in digits. Every word stays, in order. It gives back the kind of
 * thing that it was given. Sentences run across lines and cues, but not across a blank line, recordings, utterances
 * with ids, or a change of speaker.
 */
export function punctuate(input: string, options?: PunctuateOptions): string;
export function punctuate(input: readonly string[], options?: PunctuateOptions): string[];
export function punctuate(input: Transcript, options?: PunctuateOptions): Transcript;
export function punctuate(input: TranscriptInput, options: PunctuateOptions = {}): TranscriptInput {
  checkOptions(options, { model: 'object', sentences: 'boolean', separate: 'boolean' });
  const { sentences } = options;
  if (isTranscript(input)) {
    const recordings = input.recordings.map((recording) => ({
      ...recording,
      segments: punctuateSegments(recording.segments, options, input.format),
    }));
    return { ...input, recordings };
  }
  if (typeof input !== 'string' && !Array.isArray(input))
    throw new EarshotError('there is nothing to punctuate; pass a string, an array of lines or a Transcript');
  const lines = checkLines('the text', input);
  const text = new TextPunctuator(options);
  const given =
    typeof input === 'string' ? input : lines.map((line) => line.replaceAll('\n', ' ')).join('\n');
  let output = text.push(given) + text.end();
  if (sentences) output = output.trimEnd();
  if (typeof input === 'string') return output;
  return lines.length === 0 || (sentences && !output) ? [] : output.split('\n');
}
