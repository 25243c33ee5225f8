// Decides whether the first field of each line is an utterance id or a word, on the evidence of both files.

import { EarshotError, quote } from '../core/errors.js';
import { option } from '../core/options.js';
import type { Transcript, TranscriptSegment } from '../core/types.js';
import { isUnspaced } from '../text/words.js';
import { knownPrefix, namesOf } from './documents.js';
import { segmentsOf } from './transcript.js';

/** Amounts, ordinals and anything that ends in a comma or a sentence's last mark are words, though they have digits. */
const WORD_WITH_DIGITS = /^\p{Sc}|[%,?!.]$|^\d{1,3}([.,]\d+)+$|^\d+(st|nd|rd|th|s)$/u;
/** Q3, B52 or 2019 could be either. */
const SHORT = /^([a-z]{0,2}\d{1,2}|[a-z]?\d{1,3}|[1-9]\d{3})$/i;
const isDoubtful = (field: string): boolean => SHORT.test(field) && field[0] !== '0';

function isNoWord(field: string): boolean {
  return (
    /[\d_/\\]|\.(wav|flac|mp3|ogg|opus|m4a|sph)$/i.test(field) &&
    !WORD_WITH_DIGITS.test(field) &&
    !isUnspaced(field)
  );
}

function isOpen({ format, formatGiven }: Transcript): boolean {
  return !formatGiven && (format === 'text' || format === 'kaldi');
}

function reread(
  transcript: Transcript,
  format: string,
  change: (segments: TranscriptSegment[]) => TranscriptSegment[],
): Transcript {
  const recordings = transcript.recordings.map((own) => ({ ...own, segments: change(own.segments) }));
  const found = format === 'kaldi' ? 'Kaldi text' : 'plain text';
  const source = transcript.source?.replace(/^(Kaldi|plain) text/, found);
  return { ...transcript, recordings, format, source };
}

/** Puts guessed ids back among the words. */
export function withoutIds(transcript: Transcript): Transcript {
  if (!isOpen(transcript) || transcript.format === 'text') return transcript;
  return reread(transcript, 'text', (segments) =>
    segments.map(({ id, text }) => ({ text: `${id} ${text}`.trimEnd() })),
  );
}

function withIds(transcript: Transcript): Transcript {
  if (transcript.format === 'kaldi') return transcript;
  return reread(transcript, 'kaldi', (segments) =>
    segments.flatMap((segment) => {
      const [, id, text] = /^\s*(\S*)\s*(.*)$/s.exec(segment.text)!;
      return id ? [{ id, text: text.trimEnd() }] : [];
    }),
  );
}

/** The first fields, if they could be ids: nearly all are no ordinary words or end at a tab, and most differ. */
function candidatesOf(transcript: Transcript): string[] {
  if (!isOpen(transcript)) return [];
  const segments = segmentsOf(transcript);
  if (transcript.format === 'kaldi') return segments.map(({ id }) => id!);
  const fields: string[] = [];
  let [words, followed] = [0, false];
  for (const { text } of segments) {
    const [, field, next] = /^\s*(\S*)(.?)/.exec(text)!;
    if (!field) continue;
    if (next !== '\t' && !isNoWord(field) && ++words > segments.length / 10) return [];
    followed ||= next !== '';
    fields.push(field);
  }
  const distinct = transcript.recordings.length * new Set(fields).size > fields.length / 2;
  const telling = fields.length > 1 || !isDoubtful(fields[0] ?? '0');
  return followed && distinct && telling && words <= fields.length / 10 ? fields : [];
}

/** What could start the other file's lines: its ids, its recordings, or its own first fields. */
function startsOf(transcript: Transcript): Set<string> {
  const starts = new Set(candidatesOf(transcript));
  for (const { id: document, segments } of transcript.recordings)
    for (const { id, channel } of segments)
      for (const name of namesOf({ document, channel, id })) starts.add(name);
  return starts;
}

function countKnown(names: Iterable<string>, known: ReadonlySet<string>): number {
  let count = 0;
  for (const name of names) if (known.has(name) || knownPrefix(name, known)) count++;
  return count;
}

/** `transcript`, read with or without ids as `other` suggests. `formatOption` is the option that would settle it. */
export function settleIds(transcript: Transcript, other: Transcript, formatOption: string): Transcript {
  const fields = candidatesOf(transcript);
  if (fields.length === 0) return transcript;
  const starts = startsOf(other);
  if (countKnown(fields, starts) > fields.length / 2 || countKnown(starts, new Set(fields)) > starts.size / 2)
    return withIds(transcript);

  const bare = (word: string): string => word.toLowerCase().replace(/^\p{P}|\p{P}$/gu, '');
  const unseen = new Set(fields.map(bare));
  const distinct = unseen.size;
  for (const { text } of segmentsOf(other)) for (const word of text.split(/\s+/)) unseen.delete(bare(word));
  if (unseen.size < distinct / 2 || fields.every(isDoubtful)) return withoutIds(transcript);
  if (transcript.format === 'kaldi' || fields.length === 1 || !fields.every(isNoWord)) return transcript;
  throw new EarshotError(
    `${transcript.name ?? 'a transcript'}: its lines start with fields such as ${quote(fields[0])}, which ${other.name ?? 'the other'} lacks; set ${option(formatOption, 'kaldi')} if they are utterance ids, or ${option(formatOption, 'text')} if they are words`,
    { code: 'AMBIGUOUS_INPUT' },
  );
}
