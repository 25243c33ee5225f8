// Forced alignment: the times at which a given transcript was said. docs/alignment.md describes the method.

import { EarshotError, quote, within } from '../core/errors.js';
import { type OptionTypes, checkOptions, pickOptions } from '../core/options.js';
import type { Transcript, TranscriptSegment, Word } from '../core/types.js';
import type { Rows } from '../frames/matrix.js';
import {
  POSTERIORGRAM_OPTIONS,
  type PosteriorgramOptions,
  toPosteriorgram,
} from '../frames/posteriorgram.js';
import { isEnglish } from '../text/language.js';
import { type TranscriptInput, segmentsOf, toTranscript } from '../transcripts/transcript.js';
import { forcedAlignModule } from '../wasm/forced-align.js';
import { type Pairing, pairUp } from './align-pairing.js';
import { type TextWord, findPath } from './align-path.js';
import { type ReadSettings, type TimedWord, readPath, roundConfidence } from './align-read.js';
import { Speller, moveCurrencies } from './align-spelling.js';
import { CtcVocabulary } from './vocabulary.js';
import { DEFAULT_FRAME_SHIFT } from './word-times.js';

export interface ForcedAlignOptions extends PosteriorgramOptions {
  /** Gives each word its `letters`. */
  letters?: boolean;
  /** Gives the alignment its `frameLabels`. */
  frameLabels?: boolean;
  /** Whether speech may lack text, and text speech. Default: true. With false, the path is the plain CTC one. */
  gaps?: boolean;
  /** Numbers and symbols are spelt out for English. Default: English if the text or the model's alphabet is. */
  language?: string;
}

export const FORCED_ALIGN_OPTIONS: OptionTypes<ForcedAlignOptions> = {
  ...POSTERIORGRAM_OPTIONS,
  letters: 'boolean',
  frameLabels: 'boolean',
  gaps: 'boolean',
  language: 'string',
};

/** The ids of the transcript's recording and of the posteriors' utterance, where they have them. */
interface Place {
  recording?: string;
  utterance?: string;
}

/** Speech that the transcript lacks. `text` is the model's greedy reading of it. */
export interface Untranscribed extends Place {
  start: number;
  end: number;
  text: string;
}

/** Words of one segment that the audio lacks. */
export interface Unspoken extends Place {
  /** The segment's number in its recording, and that of the first such word in the segment, both from 0. */
  segment: number;
  word: number;
  text: string;
  /** Whether they are all of the segment. */
  whole: boolean;
  /** Where they would have been. */
  time: number;
}

export interface Alignment {
  /** In seconds from the start of each utterance. Unspoken words take no time, and have confidence 0. */
  transcript: Transcript;
  /** The column that the path takes in each row. Where the text does not say, it is the model's likeliest. */
  frameLabels?: Int32Array;
  untranscribed: Untranscribed[];
  unspoken: Unspoken[];
  /** How the transcript was matched to the posteriors' utterances. */
  pairing: Pairing;
}

const SENTENCE_END = /[.!?…。！？]\p{P}*$/u;

function wordsOf({ text }: TranscriptSegment): string[] {
  return text.match(/\S+/g) ?? [];
}

function spellSegment(written: readonly string[], speller: Speller): TextWord[] {
  let startsSentence = true;
  return (speller.english ? moveCurrencies(written) : written).map((text, i) => {
    const word = { spelt: speller.spell(text), startsSentence };
    startsSentence = SENTENCE_END.test(written[i]) || (startsSentence && word.spelt.labels.length === 0);
    return word;
  });
}

/** A few foreign words are placed by their neighbours. Where they are most of the text, nothing holds them in place. */
function checkAlphabet(words: readonly TextWord[], vocabulary: CtcVocabulary): void {
  if (words.reduce((sum, { spelt }) => sum + 2 * spelt.unknown - spelt.length, 0) <= 0) return;
  const lacking = [...new Set(words.flatMap(({ spelt }) => spelt.lacks ?? []))].slice(0, 5);
  const labels = vocabulary.labels.flatMap(({ text }) => text || []).join(' ');
  throw new EarshotError(
    `most of the text is in letters that the model lacks, such as ${lacking.map(quote).join(', ')}; use a model for its language, or write it in this model's labels: ${quote(labels)}`,
  );
}

/** The segment with new times, and its runs of unspoken words. `reached` is where the speech before it ends. */
function retime(
  segment: TranscriptSegment,
  written: readonly string[],
  spelt: readonly TextWord[],
  timed: readonly (TimedWord | undefined)[],
  reached: number,
): { segment: TranscriptSegment; missing: Pick<Unspoken, 'word' | 'text' | 'whole' | 'time'>[] } {
  const spoken = timed.filter((word) => word !== undefined);
  const start = spoken[0]?.start ?? reached;
  const given = segment.words?.length === written.length ? segment.words : undefined;
  const missing: ReturnType<typeof retime>['missing'] = [];
  let [time, sounded, isMissing] = [start, 0, false];
  const words = written.map((text, i): Word => {
    const { letters: _letters, confidence: _confidence, ...kept }: Partial<Word> = given?.[i] ?? {};
    const hasSound = spelt[i].spelt.labels.length > 0;
    sounded += Number(hasSound);
    if (timed[i]) {
      [time, isMissing] = [timed[i].end, false];
      return { ...kept, text, ...timed[i] };
    }
    if (isMissing) missing.at(-1)!.text += ` ${text}`;
    else if ((isMissing = hasSound)) missing.push({ word: i, text, whole: spoken.length === 0, time });
    return { ...kept, text, start: time, end: time, ...(hasSound && { confidence: 0 }) };
  });
  const retimed = { ...segment, start, end: time, words };
  if (sounded > 0)
    retimed.confidence = roundConfidence(spoken.reduce((sum, word) => sum + word.confidence, 0) / sounded);
  return { segment: retimed, missing };
}

/** Finds when each segment, word and letter of a transcript was said. Any times that it has are replaced. */
export function forcedAlign(
  rows: Rows,
  transcript: TranscriptInput,
  options: ForcedAlignOptions = {},
): Alignment {
  const { gaps, letters, language } = checkOptions(options, FORCED_ALIGN_OPTIONS);
  const posteriors = toPosteriorgram(rows, pickOptions(options, POSTERIORGRAM_OPTIONS));
  const vocabulary = new CtcVocabulary(posteriors);
  const given = toTranscript(transcript);
  const { pairs, pairing } = pairUp(posteriors, given);
  const hasEnglishAlphabet = vocabulary.labels.every(({ text }) => /^\p{ASCII}*$/u.test(text));
  const english =
    (!language && hasEnglishAlphabet) ||
    isEnglish(
      segmentsOf(given).map(({ text }) => text),
      language,
    );
  const speller = new Speller(vocabulary, english);
  const settings: ReadSettings = {
    rows: posteriors,
    vocabulary,
    frameShift: posteriors.frameShift ?? DEFAULT_FRAME_SHIFT,
    letters: letters ?? false,
    frameLabels: options.frameLabels ? new Int32Array(posteriors.frames).fill(vocabulary.blank) : undefined,
  };
  const recordings = given.recordings.map((recording) => ({
    ...recording,
    segments: [...recording.segments],
  }));
  const alignment: Alignment = {
    transcript: { ...given, recordings },
    untranscribed: [],
    unspoken: [],
    pairing,
  };
  if (settings.frameLabels) alignment.frameLabels = settings.frameLabels;

  for (const pair of pairs) {
    const { id, segments } = recordings[pair.recording ?? -1] ?? { segments: [] };
    const place: Place = {};
    if (id !== undefined) place.recording = id;
    if (pair.utterance !== undefined) place.utterance = pair.utterance;
    const numbers = pair.segments.filter((number) => !segments[number].ignored);
    const written = numbers.map((number) => wordsOf(segments[number]));
    const spelt = written.map((words) => spellSegment(words, speller));
    const words = spelt.flat();
    const search = (): ReturnType<typeof findPath> => {
      checkAlphabet(words, vocabulary);
      return forcedAlignModule().borrow((workspace) =>
        findPath(workspace, posteriors, pair, words, vocabulary, (gaps ?? true) || words.length === 0),
      );
    };
    const path = pairs.length > 1 ? within(`utterance ${quote(pair.utterance)}`, search) : search();
    const reading = readPath(path, pair, words, settings);
    for (const stretch of reading.untranscribed) alignment.untranscribed.push({ ...place, ...stretch });
    let [first, reached] = [0, 0];
    for (const [i, number] of numbers.entries()) {
      const timed = reading.words.slice(first, (first += written[i].length));
      const { segment, missing } = retime(segments[number], written[i], spelt[i], timed, reached);
      segments[number] = segment;
      reached = segment.end!;
      for (const run of missing) alignment.unspoken.push({ ...place, segment: number, ...run });
    }
  }
  return alignment;
}
