// Cuts a recogniser's output into the lines of a reference. Either may be plain text or a Transcript.

import { checkOptions } from '../core/options.js';
import type { Transcript } from '../core/types.js';
import { isUnspacedLanguage } from '../text/language.js';
import type { Unit } from '../text/words.js';
import { type CutInput, type Resegmented, cutLines } from './cut-lines.js';
import { groupBy } from './group-by.js';
import { PAIRING_OPTIONS, type Paired, type PairingOptions, pairTranscripts } from './pairing.js';
import { type TranscriptInput, isTranscript } from './transcript.js';

export type { CutInput as ResegmentInput, Resegmented };

/** One reference, or an array with one for each. */
export type ReferenceInput = TranscriptInput | readonly TranscriptInput[];

export interface ResegmentTranscriptInput extends Omit<PairingOptions, 'resegment' | 'whole'> {
  reference: ReferenceInput;
  hypothesis: TranscriptInput;
  /** A code, or a pair such as 'zh-en'. One without spaces makes the unit 'mixed'. */
  language?: string;
}

export interface ResegmentedTranscript extends Resegmented, Pick<Paired, 'how' | 'read' | 'warnings'> {
  /** Each line's document, if there are any. */
  documents?: string[];
  /** Each line's utterance id, if the reference has them. */
  ids?: string[];
  /** The hypothesis in the reference's lines, with the reference's ids and the hypothesis's times and words. */
  transcript: Transcript;
}

export function referenceList(reference: ReferenceInput): readonly TranscriptInput[] {
  const several = Array.isArray(reference) && typeof reference[0] === 'object' && reference[0] !== null;
  return several ? reference : [reference as TranscriptInput];
}

export function cutUnit({ unit, language }: { unit?: Unit; language?: string }): Unit | undefined {
  return unit ?? (language && isUnspacedLanguage(language) ? 'mixed' : undefined);
}

function transcriptOf({ lines, hypothesis, cut, details }: Paired): Transcript {
  const groups = groupBy([...lines.keys()], (line) => lines[line].recording ?? '');
  const recordings = Array.from(groups, ([id, own]) => ({
    id: id || undefined,
    segments: own.map((line) => {
      const { id: utterance, speaker, channel } = lines[line];
      // A hypothesis without times takes the reference's.
      const span = cut!.times ? cut!.times[line] : lines[line];
      const heard = details![line];
      return {
        id: utterance,
        text: hypothesis[line],
        start: span?.start,
        end: span?.end,
        speaker: heard?.speaker ?? speaker,
        channel,
        words: heard?.words,
      };
    }),
  }));
  return { recordings };
}

/**
 * Finds a cut with the fewest errors. Among those it takes the one with most cuts at the recogniser's own
 * sentence ends, and then gives words to the earlier line. If either side is a Transcript, the result has one too.
 */
export function resegment(input: CutInput): Resegmented;
export function resegment(input: ResegmentTranscriptInput): ResegmentedTranscript;
export function resegment(input: CutInput | ResegmentTranscriptInput): Resegmented | ResegmentedTranscript {
  const references = referenceList(input?.reference);
  if (!isTranscript(input?.hypothesis) && !references.some(isTranscript)) return cutLines(input as CutInput);
  const { resegment: _, whole: _whole, ...types } = PAIRING_OPTIONS;
  const { reference: __, hypothesis, language, ...options } = input as ResegmentTranscriptInput;
  const paired = pairTranscripts(references, hypothesis, {
    ...checkOptions(options, types),
    unit: cutUnit({ ...options, language }),
    resegment: true,
  });
  const { cut, how, read, warnings, lines } = paired;
  const ids =
    lines.length > 0 && lines.every(({ id }) => id !== undefined) ? lines.map(({ id }) => id!) : undefined;
  return { ...cut!, ids, how, read, warnings, transcript: transcriptOf(paired) };
}
