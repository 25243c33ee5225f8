// Punctuates words as they come: the tagger proposes marks and case, and the writer decides what is written.

import { EarshotError, quote } from '../core/errors.js';
import { checkOptions, invalidOption, option } from '../core/options.js';
import type { Word } from '../core/types.js';
import { isEnglish } from '../text/language.js';
import { spokenForm } from '../text/written/token.js';
import { Writer, type WrittenWord } from '../text/written/writer.js';
import { splitAtSpaces } from '../transcripts/times.js';
import { englishTagger } from './english.js';
import { type TagStream, Tagger } from './tagger.js';

export interface StreamOptions {
  /** Default: the built-in English one. */
  model?: Tagger;
}

/** A number has the time of all the words that said it, and the lowest of their confidences. */
export interface PunctuatedWord extends Word, WrittenWord {}

/** Opened when it is first needed, and kept. */
let builtIn: Tagger | undefined;

function merge(written: WrittenWord, covered: Word[], offset: number): PunctuatedWord {
  const { text, from, to, endsSentence } = written;
  // A literal that spreads the word is several times as slow.
  const word: PunctuatedWord = Object.assign({}, covered[0], {
    text,
    from: from + offset,
    to: to + offset,
    endsSentence,
  });
  for (const { end, confidence } of covered.slice(1)) {
    if (end !== undefined) word.end = end;
    if (confidence !== undefined) word.confidence = Math.min(confidence, word.confidence ?? 1);
  }
  return word;
}

/** Gives each word back, final, within ten more words. It holds only the words that wait, and needs no freeing. */
export class PunctuationStream {
  private readonly model: Tagger;
  private readonly english: boolean;
  /** What has come since the last `end` or change of speaker. `offset` counts the words before it. */
  private passage?: { tags: TagStream; writer: Writer; offset: number };
  private readonly waiting: Word[] = [];
  private count = 0;
  private speaker?: string;
  private reached?: number;

  constructor(options: StreamOptions = {}) {
    const { model } = checkOptions(options, { model: 'object' });
    if (model && !(model instanceof Tagger))
      throw invalidOption(`${option('model')} must be a Tagger; open a model's bytes with Tagger.fromBytes`);
    this.model = model ?? (builtIn ??= englishTagger());
    this.english = !!this.model.language && isEnglish([], this.model.language);
  }

  /** Takes whole words: as text, or as objects with times, from which it learns the pauses. */
  push(input: string | Word | readonly (string | Word)[]): PunctuatedWord[] {
    const results: PunctuatedWord[][] = [];
    let words: Word[] = [];
    for (const item of [input].flat()) {
      const word = typeof item === 'string' ? { text: item } : item;
      if (typeof word?.text !== 'string')
        throw new EarshotError(`a word must be a string or { text, start, end }, not ${quote(word)}`);
      if (word.speaker !== undefined && word.speaker !== (this.speaker ??= word.speaker)) {
        results.push(this.take(words), this.end());
        [words, this.speaker] = [[], word.speaker];
      }
      const parts = splitAtSpaces(word.text);
      if (parts[0] === word.text) words.push(word);
      else for (const text of parts) words.push({ ...word, text });
    }
    return [...results, this.take(words)].flat();
  }

  /** Says that the last word ends a line or a cue. A sentence runs on, but no number takes words from both sides. */
  endLine(): void {
    this.passage?.writer.divide();
  }

  /** Ends the sentence, and gives all the words that wait. The stream can then take more. */
  end(): PunctuatedWord[] {
    if (!this.passage) return [];
    const words = this.timed(this.passage.writer.end([], this.passage.tags.end()));
    this.passage = this.reached = undefined;
    return words;
  }

  private take(words: Word[]): PunctuatedWord[] {
    if (words.length === 0) return [];
    const { english, model, count: offset } = this;
    const passage = (this.passage ??= { tags: model.stream(), writer: new Writer({ english }), offset });
    const pauses = words.map((word) => {
      const pause = Math.max((word.start ?? NaN) - (this.reached ?? NaN), 0);
      this.reached = word.end;
      this.waiting.push(word);
      return pause;
    });
    this.count += words.length;
    const texts = words.map(({ text }) => text);
    const tags = passage.tags.push(texts.map(spokenForm), pauses);
    return this.timed(passage.writer.push(texts, tags));
  }

  private timed(written: WrittenWord[]): PunctuatedWord[] {
    if (written.length === 0) return [];
    const first = written[0].from;
    const words = this.waiting.splice(0, written.at(-1)!.to - first);
    return written.map((word) =>
      merge(word, words.slice(word.from - first, word.to - first), this.passage!.offset),
    );
  }
}
