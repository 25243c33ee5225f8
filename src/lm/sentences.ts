// Text as people write it, as the sentences of bare words that a recogniser would give for it.

import { type OptionTypes, checkOptions } from '../core/options.js';
import { isEnglish, targetLanguage } from '../text/language.js';
import { readNumbers } from '../text/numbers/read.js';
import { speak, speakWritten } from '../text/numbers/speak.js';
import { checkLineArray } from '../text/references.js';
import { isUnspaced, toNfc } from '../text/words.js';
import { isAbbreviation, isTitle, toToken } from '../text/written/token.js';

export interface SentenceOptions {
  /** Numbers and titles are spoken only in English, which by default is told from the text. */
  language?: string;
  /** Gives capitals in place of lower case. */
  upperCase?: boolean;
}

export const SENTENCE_OPTIONS: OptionTypes<SentenceOptions> = { language: 'string', upperCase: 'boolean' };

/** Punctuated text ends a sentence at least once in this many characters. */
const SENTENCE_LENGTH = 1000;
/** In punctuated text, a line of this many characters that stops in mid-sentence was wrapped; a shorter one is a heading. */
const WRAPPED_LENGTH = 50;

const SAID = new Map([
  ['mr', ['mister']],
  ['mrs', ['missus']],
  ['dr', ['doctor']],
  ['prof', ['professor']],
  ['vs', ['versus']],
  ['etc', ['et', 'cetera']],
  ['&', ['and']],
  ['%', ['percent']],
]);

/** A terminal's colour codes, tags such as <unk> and [noise], web addresses and e-mail addresses. */
const UNSPOKEN =
  /\p{Cc}\[[\d;]*m|<[^<>\s]{1,40}>|\[[^[\]\s]{1,40}\]|(?:https?:\/\/|www\.|(?<!\S)[^\s@]+@)\S*[\p{L}\p{N}/]/gu;
/** A number with its signs, a word with its inner apostrophes, a spoken sign, or a sentence's end in an unspaced script. */
const PART =
  /(?:^-)?[$€£]?\d+(?:[.,:]\d+)*(?:%|(?:st|nd|rd|th|'?s)(?!\p{L}))?|[\p{L}\p{M}]+(?:['\u200c\u200d][\p{L}\p{M}]+)*|\p{N}+|[&%。？！]/gu;
const SENTENCE_END = /\p{Sentence_Terminal}[^\p{L}\p{N},;:]{0,8}$/u;
const LOWER_START = /^[^\p{L}\p{N}]{0,8}\p{Ll}/u;
/** Among a sentence's words, a mark that no number runs across, and among a token's, the end of a sentence. */
const [COMMA, STOP] = [',', '。'];

/** What one token between spaces says. */
interface Said {
  words: string[];
  ends: boolean;
  startsLower: boolean;
}

function sayToken(token: string, english: boolean, locale?: string): Said {
  const written = token.replace(UNSPOKEN, '').replaceAll('\u00ad', '').replace(/[’ʼ]/g, "'");
  const words = (written.toLocaleLowerCase(locale ?? 'en').match(PART) ?? []).flatMap((part) => {
    if (/^[。？！]$/.test(part)) return STOP;
    if (english && SAID.has(part)) return SAID.get(part)!;
    if (/^[&%]$/.test(part)) return [];
    return isUnspaced(part) ? part.match(/\p{Script=Latin}+|\P{M}\p{M}*/gu)! : part;
  });
  if (/[,;:)]$/.test(written)) words.push(COMMA);
  const parts = toToken(written);
  const shortened =
    parts.trail === '.' && (isTitle(parts) || (isAbbreviation(parts) && /^(.|st|vs)$/.test(parts.lower)));
  return { words, ends: SENTENCE_END.test(written) && !shortened, startsLower: LOWER_START.test(written) };
}

function hasDigit(word: string): boolean {
  return /\d/.test(word);
}

/** Digits that the grammar has no reading for, such as those of 1.2.3, are said a run at a time. */
function sayRuns(word: string): string[] {
  return (word.match(/\d+/g) ?? []).flatMap(
    (run) => speakWritten(run) ?? [...run].flatMap((digit) => speakWritten(digit)!),
  );
}

function sayNumbers(words: readonly string[]): string[] {
  const said = words.map((word) => (hasDigit(word) ? (speakWritten(word) ?? sayRuns(word)) : [word]));
  // Dates, times and sums such as "$5 million" take several words.
  for (const span of readNumbers(words)) {
    const { start, end } = span;
    if (end - start > 1 && words.slice(start, end).some(hasDigit))
      said.fill([], start, end)[start] = speak(span);
  }
  return said.flat();
}

/**
 * The words of each sentence, in one case and without punctuation. In text without punctuation, each line is a
 * sentence. docs/language-models.md has the rules.
 */
export function spokenSentences(text: string | readonly string[], options: SentenceOptions = {}): string[][] {
  const { language, upperCase } = checkOptions(options, SENTENCE_OPTIONS);
  const lines = typeof text === 'string' ? text.split(/\r\n?|\n/) : checkLineArray('the text', text);
  const [english, locale] = [isEnglish(lines, language), language && targetLanguage(language)];
  const sample = lines.filter((_, at) => at % Math.ceil(lines.length / 500) === 0).join('\n');
  const punctuated =
    sample.split(/\p{Sentence_Terminal}(?![\p{Ll}\d])/u).length - 1 > sample.length / SENTENCE_LENGTH;
  const cased = /\p{Lu}/u.test(sample);

  const known = new Map<string, Said>();
  const sentences: string[][] = [];
  let words: string[] = [];
  let ended = false;
  const close = (): void => {
    const bare = (english && words.some(hasDigit) ? sayNumbers(words) : words).filter(
      (word) => word !== COMMA,
    );
    if (bare.length > 0)
      sentences.push(upperCase ? bare.map((word) => word.toLocaleUpperCase(locale ?? 'en')) : bare);
    words = [];
  };
  for (const line of lines) {
    const tokens = toNfc(line).match(/\S+/g);
    if (!tokens || !punctuated) close();
    for (const token of tokens ?? []) {
      let said = known.get(token);
      if (!said) known.set(token, (said = sayToken(token, english, locale)));
      // A word in lower case goes on with the sentence, after an abbreviation, a quoted question or a line break.
      if (ended && !(cased && said.startsLower)) close();
      for (const word of said.words) {
        if (word === STOP) close();
        else words.push(word);
      }
      ended = said.ends;
    }
    ended ||= line.length < WRAPPED_LENGTH && words.at(-1) !== COMMA;
  }
  close();
  return sentences;
}
