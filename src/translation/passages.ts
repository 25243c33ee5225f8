// What `translate` takes, divided into the passages that are translated each by itself, and put together again.

import type { Transcript, TranscriptSegment } from '../core/types.js';
import { checkLineArray } from '../text/references.js';
import { decodeTranscript } from '../transcripts/decode.js';
import { isTranscript, segmentsOf } from '../transcripts/transcript.js';
import type { Edit } from './edits.js';

/** Text with a line for each line, an array of lines, or a Transcript. */
export type Translatable = string | readonly string[] | Transcript;

/** A translation has the form of its input. */
export type Translated<Input> = Input extends string
  ? string
  : Input extends Transcript
    ? Transcript
    : string[];

/** What `rewrite` gives. */
export interface Rewritten<Output> {
  output: Output;
  edits: Edit[];
}

/** What a call gives for its `rewrite` option. */
export type TranslateResult<Input, Rewrite> = Rewrite extends true
  ? Rewritten<Translated<Input>>
  : Translated<Input>;

/** A line, an utterance, or cues whose sentences run on. */
export type Passage = TranscriptSegment[];

/** The edits count segments from the passage's first. */
export interface TranslatedPassage {
  segments: Passage;
  edits: Edit[];
}

function runsOn(before: TranscriptSegment, next: TranscriptSegment): boolean {
  return (
    next.start! > before.start! &&
    before.speaker === next.speaker &&
    before.channel === next.channel &&
    before.reference === next.reference
  );
}

/** With `acrossCues`, a speaker's consecutive timed segments are one passage. Lattices give their best paths. */
export function passagesOf(input: Translatable, acrossCues: boolean): Passage[] {
  if (!isTranscript(input)) {
    const lines = typeof input === 'string' ? input.split(/\r?\n/) : checkLineArray('the text', input);
    return lines.map((text) => [{ text }]);
  }
  checkLineArray(
    'the transcript',
    segmentsOf(input).map((segment) => segment?.text),
  );
  const passages: Passage[] = [];
  for (const { segments } of decodeTranscript(input).recordings)
    for (const [at, segment] of segments.entries()) {
      if (acrossCues && at > 0 && runsOn(segments[at - 1], segment)) passages.at(-1)!.push(segment);
      else passages.push([segment]);
    }
  return passages;
}

/** `done` has a segment for each of the input's. */
export function resultOf<Input extends Translatable, Rewrite extends boolean>(
  input: Input,
  done: readonly TranslatedPassage[],
  rewrite?: Rewrite,
): TranslateResult<Input, Rewrite> {
  const segments: TranscriptSegment[] = [];
  const edits: Edit[] = [];
  for (const passage of done) {
    for (const edit of passage.edits) edits.push({ ...edit, segment: segments.length + edit.segment });
    for (const segment of passage.segments) segments.push(segment);
  }
  let output: Translatable;
  if (isTranscript(input)) {
    let at = 0;
    const recordings = input.recordings.map((own) => ({
      ...own,
      segments: segments.slice(at, (at += own.segments.length)),
    }));
    output = { ...input, recordings };
  } else {
    const lines = segments.map(({ text }) => text);
    output = typeof input === 'string' ? lines.join('\n') : lines;
  }
  return (rewrite ? { output, edits } : output) as TranslateResult<Input, Rewrite>;
}
