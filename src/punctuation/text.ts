// Punctuates the text of a file in place, as it comes. All that is not speech passes as it is: white space, ids,
// speaker labels, sound tags, and the numbers, times and markup of subtitles.

import type { Word } from '../core/types.js';
import { CLOCK, clockSeconds } from '../formats/transcripts/reading.js';
import { SPEAKER_LABEL } from '../formats/transcripts/spoken.js';
import { type PunctuatedWord, PunctuationStream, type StreamOptions } from './stream.js';

export interface TextOptions extends StreamOptions {
  /** Default 'text'. */
  layout?: 'text' | 'kaldi' | 'subtitles';
  /** For 'text': a line for each sentence, in place of the text's own lines. */
  sentences?: boolean;
  /** Ends a sentence at the end of each line or cue. */
  separate?: boolean;
}

/** Group 1 of each is a word. Whatever else they match is not speech. */
const IN_TEXT = /\[[^[\]]{1,80}\](?!\S)|[♪♫]+(?!\S)|(\S+)/g;
const IN_CUE = /\[[^[\]]{1,80}\]|[♪♫]+|<(?!unk>)[^<>]{1,200}>|\{\\[^{}]{1,80}\}|(<unk>\S*|\S[^\s<]*)/gi;
/** The dash, name or voice that opens a new speaker's line of a cue. */
const TURN = /^(?:<[ibu]>)?(?:>>|&gt;&gt;|[-–—](?![-\d])|\p{Lu}[\p{Lu} .]{1,30}:(?!\S))/u;
const VOICE = /^<v[ .][^>]*>/;
const CUE_TIMES = /* @__PURE__ */ new RegExp(`^\\s*${CLOCK}\\s*-->\\s*${CLOCK}`);

/** Cues often touch whatever the speech does, so a shorter gap between them, in seconds, says nothing about a pause. */
export const TELLING_GAP = 0.25;

/** A long line goes to the stream in batches of this many words, whose objects then die young. */
const BATCH = 512;

export class TextPunctuator {
  private readonly stream: PunctuationStream;
  private readonly layout;
  private readonly sentences;
  private readonly separate;
  /** What stands before each word that waits, and after the last. `gaps[0]` is before word number `written`. */
  private readonly gaps: string[] = [''];
  private written = 0;
  private output = '';
  private afterSentence = true;
  /** Of the line that is being read: whether it has any text so far, or for subtitles all that it has. */
  private started = false;
  private line = '';
  private cue?: { start?: number; end: number };
  private lastCueEnd = -Infinity;
  private voice?: string;

  constructor({ model, layout = 'text', sentences = false, separate = false }: TextOptions = {}) {
    this.stream = new PunctuationStream({ model });
    this.layout = layout;
    this.sentences = sentences;
    this.separate = separate;
  }

  /** Takes text that does not stop inside a word, and gives what has become final. */
  push(text: string): string {
    for (const [at, part] of text.split('\n').entries()) {
      if (at > 0) this.endLine('\n');
      if (this.layout === 'subtitles') this.line += part;
      else this.readText(part);
    }
    return this.takeOutput();
  }

  end(): string {
    this.endLine('');
    this.endPassage();
    if (this.sentences) this.output += this.gaps[0].trim() && `${this.gaps[0].trim()}\n`;
    return this.takeOutput();
  }

  private takeOutput(): string {
    // Nothing that follows can change what stands before the next word.
    const text = this.sentences ? this.output : this.output + this.gaps[0];
    if (!this.sentences) this.gaps[0] = '';
    this.output = '';
    return text;
  }

  private pass(text: string): void {
    this.gaps[this.gaps.length - 1] += text;
  }

  private endPassage(): void {
    this.write(this.stream.end());
  }

  private endLine(ending: string): void {
    if (this.layout === 'subtitles') this.readCueLine(this.line);
    else if (this.layout === 'kaldi' || this.separate || !this.started) this.endPassage();
    if (!this.sentences) this.stream.endLine();
    this.pass(ending);
    [this.started, this.line] = [false, ''];
  }

  private readText(text: string): void {
    const opening = !this.started && (this.layout === 'kaldi' ? /^\s*\S+/ : SPEAKER_LABEL).exec(text)?.[0];
    this.started ||= /\S/.test(text);
    if (opening) this.endPassage();
    this.readSpeech(text, IN_TEXT, opening || '');
  }

  private readCueLine(line: string): void {
    const times = CUE_TIMES.exec(line);
    if (times) {
      const [start, end] = [1, 4].map((at) => clockSeconds(times[at], times[at + 1], times[at + 2]));
      this.cue = { start: start - this.lastCueEnd >= TELLING_GAP ? start : undefined, end };
      this.lastCueEnd = end;
      if (this.separate) this.endPassage();
    } else if (!line.trim()) this.cue = undefined;
    if (times || !this.cue) return this.pass(line);
    const voice = (VOICE.exec(line) ?? SPEAKER_LABEL.exec(line))?.[0];
    const opening = voice ?? TURN.exec(line)?.[0] ?? '';
    if (opening && opening !== this.voice) this.endPassage();
    this.voice = voice ?? this.voice;
    this.readSpeech(line, IN_CUE, opening);
  }

  /** `opening` is the start of the text if that names a speaker or utterance. */
  private readSpeech(text: string, pattern: RegExp, opening: string): void {
    let [words, reached]: [Word[], number] = [[], 0];
    pattern.lastIndex = opening.length;
    for (let match; (match = pattern.exec(text));) {
      if (!match[1]) continue;
      this.pass(text.slice(reached, match.index));
      // A number would swallow whatever stood between its words.
      const divided = this.gaps.at(-1) !== ' ' && /\S/.test(this.gaps.at(-1)!);
      if (divided || words.length === BATCH) {
        this.write(this.stream.push(words));
        if (divided) this.stream.endLine();
        words = [];
      }
      this.gaps.push('');
      reached = pattern.lastIndex;
      words.push({ text: match[1], start: this.cue?.start });
      if (this.cue) this.cue.start = undefined;
    }
    this.pass(text.slice(reached));
    if (this.cue && words.length > 0) words.at(-1)!.end = this.cue.end;
    this.write(this.stream.push(words));
  }

  private write(words: PunctuatedWord[]): void {
    for (const { text, from, endsSentence } of words) {
      const gap = this.gaps[from - this.written];
      if (!this.sentences) this.output += gap + text;
      else {
        const aside = gap === ' ' ? '' : gap.trim().replace(/\s+/g, ' ');
        this.output += `${this.afterSentence ? '' : ' '}${aside && `${aside} `}${text}${endsSentence ? '\n' : ''}`;
        this.afterSentence = endsSentence;
      }
    }
    const count = (words.at(-1)?.to ?? this.written) - this.written;
    this.gaps.splice(0, count);
    this.written += count;
  }
}
