// Turns spoken words, and a tag for each, into written text. No tag can add, drop or change a word: an output word is
// an input word in another case with a mark after it, or the digits that the number grammar gives for several.

import { mayStartNumber } from '../numbers/read.js';
import { styleNumber } from '../numbers/style.js';
import { type Token, grammarWords, isAbbreviation, isTerm, isTitle, toToken } from './token.js';

export interface WordTag {
  /** The punctuation after the word, or "". Anything else is ignored. */
  mark: string;
  /** The word in its right case. It is ignored if it differs from the word in more than case. */
  cased: string;
}

export interface WrittenWord {
  /** With its marks. A number may hold spaces, as "$1.5 million" does. */
  text: string;
  /** The index of the first input word that it covers, and of the word after the last. */
  from: number;
  to: number;
  endsSentence: boolean;
}

export interface WriterOptions {
  /** Whether the text is English, the only language whose numbers are written in digits. */
  english: boolean;
  /** Whether the first word starts a sentence, and so has a capital whatever its tag says. Default true. */
  startsSentence?: boolean;
}

/** A word is written once this many more have come, which is as far as the number grammar is let to look. */
const LOOKAHEAD = 9;
/** No number is longer, so a recital of digits is not held back for ever. */
const LONGEST_NUMBER = 60;
/** Text counts as written already for this many words on either side of the evidence. */
const REACH = 60;
/** Capitals are meant if a word this near has small letters. */
const NEAR = 4;

const MARK = /^[.,?!;:…。，、？！؟،।]{1,3}$/;
const SENTENCE_END = /[.?!…。？！؟।]/;

/** In English "I" is a capital, and so are letters that are spelt out, as in "u s". */
function isInitial(tokens: readonly Token[], at: number): boolean {
  const isLetter = (i: number): boolean => /^[b-z]$/.test(tokens[i]?.lower ?? '');
  const { lower } = tokens[at];
  return lower.length === 1 && isLetter(at) && (lower === 'i' || isLetter(at - 1) || isLetter(at + 1));
}

function capitalise(word: string): string {
  const capital = word[0].toUpperCase();
  // "iPhone" keeps its form, and "ß" has no capital of one letter.
  const plain = word.length === 1 || word[1] === word[1].toLowerCase();
  return plain && capital.toLowerCase() === word[0] ? capital + word.slice(1) : word;
}

/** Takes words and their tags as they come. Words may run ahead of tags. It holds only the words not yet written. */
export class Writer {
  /** The last few words written, then those that wait. `tokens[0]` is input word number `dropped`. */
  private tokens: Token[] = [];
  private tags: WordTag[] = [];
  private dropped = 0;
  private next = 0;
  /** The words before this index belong to a number that stays in words. */
  private spelledUntil = 0;
  /** How far the search for evidence has got, and the last capitalised and the last punctuated word that it found. */
  private searched = 0;
  private lastCapital = -Infinity;
  private lastMark = -Infinity;
  private startsSentence: boolean;
  private readonly english: boolean;

  constructor({ english, startsSentence = true }: WriterOptions) {
    this.english = english;
    this.startsSentence = startsSentence;
  }

  /** Adds words, and tags for the earliest words that have none. Gives the words that have become final. */
  push(words: readonly string[], tags: readonly WordTag[]): WrittenWord[] {
    return this.write(words, tags, false);
  }

  /** Like `push`, for the last words and tags. Gives all that is left. */
  end(words: readonly string[], tags: readonly WordTag[]): WrittenWord[] {
    return this.write(words, tags, true);
  }

  /** Keeps any number from taking words on both sides of the last word pushed, as at the end of a line. */
  divide(): void {
    if (this.tokens.length > 0) this.tokens.at(-1)!.endsLine = true;
  }

  private write(words: readonly string[], tags: readonly WordTag[], ended: boolean): WrittenWord[] {
    const { tokens } = this;
    for (const word of words) tokens.push(toToken(word));
    for (const tag of tags) this.tags.push(tag);
    while (ended && this.tags.length < tokens.length) this.tags.push({ mark: '', cased: '' });
    const written: WrittenWord[] = [];
    while (this.next < Math.min(this.tags.length, tokens.length - (ended ? 0 : LOOKAHEAD))) {
      const word = this.writeNext(ended);
      if (!word) break;
      written.push(word);
      this.next = word.to - this.dropped;
      // A dash or a tag such as "[music]" is not the first word of a sentence.
      if (word.endsSentence || /^[^[<]*[\p{L}\p{N}]|^<unk>/iu.test(word.text))
        this.startsSentence = word.endsSentence;
    }
    const spent = Math.max(0, this.next - NEAR);
    tokens.splice(0, spent);
    this.tags.splice(0, spent);
    this.next -= spent;
    this.dropped += spent;
    return written;
  }

  /** Whether the text here has capitals and marks of its own, which a tagger would only make worse. */
  private isWritten(ended: boolean): boolean {
    const { tokens, dropped } = this;
    const at = dropped + this.next;
    for (; this.searched < Math.min(dropped + tokens.length, at + REACH); this.searched++) {
      const token = tokens[this.searched - dropped];
      if (
        token.letters === 'mixed' ||
        (token.core === 'I' && tokens[this.searched - dropped + 1]?.letters === 'lower')
      )
        this.lastCapital = this.searched;
      if (token.trail && /[.,?!;]/.test(token.trail) && !(token.trail === '.' && isAbbreviation(token)))
        this.lastMark = this.searched;
      // Live text that opens with a capital is trusted until its first mark is due.
      if (this.searched === 0 && this.lastCapital === 0 && !ended && tokens.length < REACH)
        this.lastMark = -REACH / 2;
    }
    // Capitals may be absent from a whole long sentence, so they count for longer than marks do.
    return at - this.lastCapital < 3 * REACH && at - this.lastMark < REACH;
  }

  private isShouted(at: number): boolean {
    if (this.tokens[at].letters !== 'upper') return false;
    const near = this.tokens.slice(Math.max(0, at - NEAR), at + NEAR + 1);
    return near.every(({ letters }) => letters === 'upper' || letters === 'none');
  }

  /** Undefined if it must wait for more words or tags. */
  private writeNext(ended: boolean): WrittenWord | undefined {
    const { tokens, next: at, dropped } = this;
    const written = this.isWritten(ended);
    let [last, text] = [at, ''];
    const { lower } = tokens[at];
    if (
      this.english &&
      !written &&
      dropped + at >= this.spelledUntil &&
      mayStartNumber(lower.split('-', 1)[0])
    ) {
      const number = this.readNumber(ended);
      if (!number) return undefined;
      if (number.text) [last, text] = [number.end - 1, number.text];
      else this.spelledUntil = dropped + number.end;
    }
    text ||= written ? tokens[at].core : this.cased(at);
    const token = tokens[last];
    const tagged = this.tags[last].mark;
    const hasMark =
      written ||
      !token.core ||
      token.trail ||
      (tokens[last + 1] && !tokens[last + 1].core && !tokens[last + 1].lead);
    const mark = hasMark || !MARK.test(tagged) ? '' : tagged;
    let endsSentence = SENTENCE_END.test(token.trail + mark) && !isTitle(token);
    if (endsSentence && token.trail === '.' && isAbbreviation(token))
      endsSentence = SENTENCE_END.test(tagged) && !(written && tokens[last + 1]?.letters === 'lower');
    // The stop of "p.m." serves for the sentence too.
    const after = text.endsWith('.') ? (token.trail + mark).replace(/^\./, '') : token.trail + mark;
    return { text: tokens[at].lead + text + after, from: dropped + at, to: dropped + last + 1, endsSentence };
  }

  private cased(at: number): string {
    const token = this.tokens[at];
    const { core, lower, letters } = token;
    if (letters === 'none' || (letters !== 'lower' && !this.isShouted(at))) return core;
    if (isTerm(token) || (this.english && isInitial(this.tokens, at))) return lower.toUpperCase();
    const { cased } = this.tags[at];
    // The tags ended a sentence where the text has a comma of its own, so their capital is wrong too.
    const before = this.tokens[at - 1];
    if (before?.trail === ',' && SENTENCE_END.test(this.tags[at - 1].mark) && !/^i(?:'|$)/.test(lower))
      return lower;
    const word = cased === lower || cased.toLowerCase() === lower ? cased : lower;
    return this.startsSentence ? capitalise(word) : word;
  }

  /** Where the number at the next word ends, with its digits if it is to have them. Undefined if it must wait. */
  private readNumber(ended: boolean): { end: number; text?: string } | undefined {
    const { tokens, tags, next: at } = this;
    const words = tokens.slice(Math.max(0, at - NEAR), at).flatMap(grammarWords);
    const start = words.length + (tokens[at].lead ? 1 : 0);
    const owners = words.map(() => -1);
    // The grammar sees a fixed way past the number, so the result does not depend on how the words were pushed.
    let [seen, end] = [at, at + 1];
    let number;
    while (seen < Math.min(end + LOOKAHEAD, tokens.length) && end - at <= LONGEST_NUMBER) {
      for (; seen < Math.min(end + LOOKAHEAD, tokens.length); seen++)
        for (const word of grammarWords(tokens[seen])) owners[words.push(word) - 1] = seen;
      number = styleNumber(words, start);
      end = number ? owners[number.end - 1] + 1 : at + 1;
    }
    if (end - at > LONGEST_NUMBER) return { end };
    if (!ended && (end + LOOKAHEAD > tokens.length || end > tags.length)) return undefined;
    if (!number?.written) return { end };
    const splitsWord = owners[number.end] === end - 1 && !/^[.,]$/.test(words[number.end]);
    const isDoubtful = (token: Token, i: number): boolean =>
      token.verbatim ||
      // A capital makes a name or the start of a sentence.
      (token.letters === 'mixed' && !number.written!.includes(token.core)) ||
      (at + i < end - 1 && !!token.endsLine) ||
      // A sentence that ends inside the number is a second reading of it: "in twenty twenty. One of them".
      (at + i < end - 1 && SENTENCE_END.test(tags[at + i].mark));
    return splitsWord || tokens.slice(at, end).some(isDoubtful) ? { end } : { end, text: number.written };
  }
}

/**
 * Writes a whole text at once: `tags[i]` is the mark and case proposed for `words[i]`, a run of characters with no
 * white space. Join the results' `text` with spaces. Whatever the tags are:
 *
 * - every word is in the result, in order, and only its case, the mark after it and the writing of numbers change;
 * - URLs, addresses, codes, figures and tags such as `<unk>` keep their bytes, though a mark may follow them;
 * - a word keeps its own marks and capitals, and text that has both is left as it is;
 * - text all in capitals gives what it would in lower case.
 *
 * Make the tags from `spokenForm(word)`, so that they too are the same in either case.
 */
export function writeWords(
  words: readonly string[],
  tags: readonly WordTag[],
  options: WriterOptions,
): WrittenWord[] {
  return new Writer(options).end(words, tags);
}
