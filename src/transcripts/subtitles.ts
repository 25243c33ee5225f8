// Lays a timed transcript out as subtitles. Dynamic programming picks the cheapest cuts that keep within the limits.

import { checkInteger, checkOptions, invalidOption, option } from '../core/options.js';
import type { Transcript, TranscriptSegment, Word } from '../core/types.js';
import { groupBy } from './group-by.js';
import { type Timed, timedSegments, timedWords } from './times.js';
import { toTranscript } from './transcript.js';

export interface SubtitleOptions {
  /** The most characters in a line. Default 42. A longer word has a line to itself. */
  lineLength?: number;
  /** The most lines in a cue: 1 or 2. Default 2. */
  lines?: number;
  /** The most seconds that a cue lasts. Default 7. */
  duration?: number;
}

type Limits = Required<SubtitleOptions>;
type Words = readonly Timed<Word>[];

/** In seconds: a silence that no cue spans, and the time that a cue stays if the next leaves room. */
const LONG_PAUSE = 1.5;
const SHORTEST_CUE = 1;

const SENTENCE_END = /(?<!^(?:Mrs?|Ms|Dr|Prof))[\p{Sentence_Terminal}…]["”»)]*$/u;
const CLAUSE_END = /[,;:—，、]["”»)]*$/;
/** English words that open a clause or phrase, and those that belong with the next word. */
const OPENS =
  /^(?:and|but|or|so|because|which|that|who|when|where|while|if|as|with|to|in|for|from|on|at|by|including)$/;
const LEANS =
  /^(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|but|our|your|my|their|its|i|we|very|mrs?\.|ms\.|dr\.)$/i;
const SCALE = /^(?:thousand|[mb]illion|trillion|cents|[ap]\.m\.)/;

/** How badly a break reads after each word: 0 at the end of a sentence. */
function breakCosts(words: Words): number[] {
  return words.map(({ text, end }, at) => {
    const next = words[at + 1];
    if (!next || SENTENCE_END.test(text)) return 0;
    if (/\d,?$/.test(text) && SCALE.test(next.text)) return 30;
    if (CLAUSE_END.test(text)) return 2;
    const cost = LEANS.test(text) ? 14 : OPENS.test(next.text) ? 5 : 9;
    return cost - 4 * Math.min(Math.max(next.start - end, 0), 0.5);
  });
}

/** Cuts one speaker's unbroken speech into cues. */
function cutRun(words: Words, { lineLength, lines, duration }: Limits): Timed<TranscriptSegment>[] {
  const costs = breakCosts(words);
  const offsets = [0];
  for (const { text } of words) offsets.push(offsets.at(-1)! + text.length + 1);
  const width = (from: number, to: number): number => offsets[to] - offsets[from] - 1;

  /** The best word to start a second line with: `to` if one line will do, and -1 if two will not. */
  const wrap = (from: number, to: number): { at: number; cost: number } => {
    if (to === from + 1 || width(from, to) <= lineLength) return { at: to, cost: 0 };
    let best = { at: -1, cost: Infinity };
    for (let at = from + 1; lines > 1 && at < to && width(from, at) <= lineLength; at++) {
      const cost = 0.4 * costs[at - 1] + 0.08 * Math.abs(width(from, at) - width(at, to));
      if (width(at, to) <= lineLength && cost < best.cost) best = { at, cost };
    }
    return best;
  };

  // `best[to]` is the cheapest layout of the words before `to`, with where its last cue starts and wraps.
  const best = [{ cost: 0, from: 0, wrapAt: 0 }];
  for (let to = 1; to <= words.length; to++) {
    best.push({ cost: Infinity, from: 0, wrapAt: 0 });
    let sentencesInside = 0;
    for (let from = to - 1; from >= 0; from--) {
      const seconds = words[to - 1].end - words[from].start;
      const line = wrap(from, to);
      if (from < to - 1 && (line.at < 0 || seconds > duration)) break;
      if (from < to - 1 && costs[from] === 0) sentencesInside++;
      // Whole sentences may share a cue, but a part of one should not share with another.
      const whole = costs[to - 1] === 0 && (from === 0 || costs[from - 1] === 0);
      const flash = 6 * Math.max(0, SHORTEST_CUE - seconds);
      const cost =
        best[from].cost + 2 + costs[to - 1] + line.cost + flash + sentencesInside * (whole ? 2.5 : 12);
      if (cost < best[to].cost) best[to] = { cost, from, wrapAt: line.at };
    }
  }

  const cues: Timed<TranscriptSegment>[] = [];
  const join = (from: number, to: number): string =>
    words
      .slice(from, to)
      .map(({ text }) => text)
      .join(' ');
  for (let to = words.length; to > 0; to = best[to].from) {
    const { from, wrapAt } = best[to];
    const { start, speaker, channel } = words[from];
    const text = join(from, wrapAt) + (wrapAt < to ? `\n${join(wrapAt, to)}` : '');
    const end = Math.min(Math.max(words[to - 1].end, start), start + duration);
    cues.push({ text, start, end, speaker, channel, words: words.slice(from, to) });
  }
  return cues.toReversed();
}

/** The cues for the timed words of one recording, in order of time. */
export function layOutCues(words: Words, options: SubtitleOptions = {}): Timed<TranscriptSegment>[] {
  const limits = {
    lineLength: options.lineLength ?? 42,
    lines: options.lines ?? 2,
    duration: options.duration ?? 7,
  };
  const runs: Timed<Word>[][] = [];
  for (const own of groupBy(words, ({ channel }) => channel ?? '').values()) {
    for (const [at, word] of own.entries()) {
      const last = own[at - 1];
      if (last && last.speaker === word.speaker && word.start - last.end < LONG_PAUSE)
        runs.at(-1)!.push(word);
      else runs.push([word]);
    }
  }
  const cues = runs.flatMap((run) => cutRun(run, limits)).toSorted((a, b) => a.start - b.start);
  for (const [at, cue] of cues.entries()) {
    const wanted = cue.start + Math.min(SHORTEST_CUE, limits.duration);
    cue.end = Math.max(cue.end, Math.min(wanted, cues[at + 1]?.start ?? cue.end));
  }
  return cues;
}

/**
 * The same words in segments that are readable cues, cut at sentences and clauses, and never across a long pause or a
 * change of speaker. A cue of two lines has "\n" in its text. Words with no times of their own share their segment's.
 */
export function toSubtitles(transcript: Transcript, options: SubtitleOptions = {}): Transcript {
  const { lineLength, lines, duration } = checkOptions(options, {
    lineLength: 'number',
    lines: 'number',
    duration: 'number',
  });
  checkInteger(option('lineLength'), lineLength ?? 42, 10, 200);
  checkInteger(option('lines'), lines ?? 2, 1, 2);
  if (!((duration ?? 7) > 0))
    throw invalidOption(`${option('duration')} must be above 0 seconds, not ${duration}`);
  const whole = toTranscript(transcript);
  const recordings = whole.recordings.map((recording) => ({
    ...recording,
    segments: layOutCues(timedSegments(recording.segments, 'a subtitle').flatMap(timedWords), options),
  }));
  return { ...whole, recordings };
}
