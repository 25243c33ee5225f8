// What counts as a word.

import { isUnspacedLanguage } from './language.js';
import { ALONE, DOUBLED, DROP, MARK, SPACE, type Scheme, TERMINAL, defineScheme } from './scheme.js';

/** 'mixed' takes Chinese, Japanese, Thai and the like by character, and all else by word. */
export const UNITS = ['word', 'char', 'mixed'] as const;
export type Unit = (typeof UNITS)[number];

/** Thai, Lao, Myanmar, Khmer, kana and Han, by the first UTF-16 unit. */
const UNSPACED =
  '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff\\uff66-\\uff9f\\ud840-\\ud8bf';
const UNSPACED_CHAR = /* @__PURE__ */ new RegExp(`[${UNSPACED}]`);
const UNSPACED_RUN = /* @__PURE__ */ new RegExp(`[${UNSPACED}][${UNSPACED}\\udc00-\\udfff]*`, 'g');
/** Full-width and ideographic punctuation, without the ideographic space. */
const WIDE = '\\u3001-\\u303f\\uff01-\\uff0f\\uff1a-\\uff20\\uff5b-\\uff65';
const SPACELESS_CHAR = /* @__PURE__ */ new RegExp(`[${UNSPACED}${WIDE}]`);
const NEEDLESS_SPACE = /* @__PURE__ */ new RegExp(
  `(?<=[${UNSPACED}${WIDE}]|[\\ud840-\\ud8bf].)\\s|\\s(?=[${UNSPACED}${WIDE}])`,
  'g',
);
/** A long text is judged by this many stretches of this many characters, evenly spread. */
const [STRETCHES, STRETCH] = [100, 100];
/** Longer than nearly any word of those scripts, even with its marks. */
const LONG_RUN = 12;

/** Whether the text has a character of those scripts. */
export function isUnspaced(text: string): boolean {
  // One range is quicker to search for than many, and rules out most scripts.
  return /[\u0e00-\ufffd]/.test(text) && UNSPACED_CHAR.test(text);
}

export function sampleOf(lines: readonly string[]): string {
  const text = lines.join('\n');
  if (text.length <= STRETCHES * STRETCH) return text;
  const starts = Array.from({ length: STRETCHES }, (_, i) => Math.floor((i * text.length) / STRETCHES));
  return starts.map((start) => text.slice(start, start + STRETCH)).join('\n');
}

/**
 * 'mixed' if most of the text is in scripts written without spaces, even where a segmenter has put some in. Two of
 * their characters weigh as much as one other word. A `language` decides without the text.
 */
export function chooseUnit(lines: readonly string[], language?: string): 'word' | 'mixed' {
  if (language) return isUnspacedLanguage(language) ? 'mixed' : 'word';
  if (!lines.some(isUnspaced)) return 'word';
  let characters = 0;
  const rest = sampleOf(lines).replace(UNSPACED_RUN, (run) => {
    characters += run.length;
    return ' ';
  });
  const words = rest.match(/\p{L}\S*/gu)?.length ?? 0;
  return characters > 0 && characters >= 2 * words ? 'mixed' : 'word';
}

/** Whether splitting at white space would leave most of the text as whole phrases. */
export function lacksSpaces(lines: readonly string[]): boolean {
  if (chooseUnit(lines) === 'word') return false;
  const joined = sampleOf(lines);
  let [runs, letters, spacesBetween] = [0, 0, 0];
  for (const { 0: run, index } of joined.matchAll(UNSPACED_RUN)) {
    const size = run.length < 4 ? run.length : run.replace(/\p{M}/gu, '').length;
    if (size >= LONG_RUN) return true;
    runs++;
    letters += size;
    if (joined[index - 1] === ' ') spacesBetween++;
  }
  return 4 * letters > joined.length && letters / runs >= (spacesBetween > 0 ? 4 : 2);
}

/**
 * Text of only these is in NFC: all below U+0300, and the common letters of Cyrillic, Arabic, Devanagari, Chinese,
 * Japanese and Korean. The one mark with a combining class is the virama, so no marks can be out of order.
 */
const UNSETTLED =
  // oxlint-disable-next-line no-misleading-character-class -- These are ranges, not a letter and its mark.
  /[^\0-\u02ff\u0400-\u0482\u061b-\u064a\u060c\u0900-\u093b\u093d-\u0950\u0960-\u097f\u2010-\u2027\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff9f]/;

export function mayCompose(text: string): boolean {
  return UNSETTLED.test(text);
}

export function toNfc(text: string): string {
  return mayCompose(text) ? text.normalize() : text;
}

/** One call to the normaliser costs less than one for each line. */
export function linesToNfc(lines: readonly string[]): readonly string[] {
  const doubtful = lines.filter(mayCompose).join('\n');
  return doubtful.normalize() === doubtful ? lines : lines.map(toNfc);
}

function isSpace(char: string): boolean {
  return char === ' ' || /\p{White_Space}/u.test(char);
}

/** Hangul vowels and finals compose like marks, so a syllable is one character before NFC and after. */
function isMark(char: string): boolean {
  return /[\p{M}\u1160-\u11ff]/u.test(char);
}

/** Words as given. */
export function plainWords(): Scheme {
  return defineScheme('words', (char) => (isSpace(char) ? SPACE : 0));
}

/** Words as given, but each character of the unspaced scripts, and of their punctuation, by itself. */
export function mixedWords(): Scheme {
  return defineScheme('mixed', (char) =>
    isSpace(char) ? SPACE : isMark(char) ? MARK : SPACELESS_CHAR.test(char) ? ALONE : 0,
  );
}

/** Leaves one space between words, and none beside a character of the unspaced scripts. */
export function tidySpaces(line: string): string {
  if (!/[\s\x85]/.test(line)) return line;
  const text = line.replace(/\p{White_Space}{2,}/gu, ' ').trim();
  return isUnspaced(text) ? text.replace(NEEDLESS_SPACE, '') : text;
}

/** Every code point. White space is written as a line feed, since a space would part tokens. */
export function codePoints(): Scheme {
  return defineScheme('code points', (char) => ALONE | (isSpace(char) ? 10 : 0));
}

function foldCase(char: string): number {
  const lower = char.toLowerCase();
  if (lower === 'ß') return DOUBLED | 115;
  // Going by the capital joins final sigma to sigma, and Turkish dotless i to i.
  const upper = lower.toUpperCase();
  return (upper.length === lower.length ? upper.toLowerCase() : lower).codePointAt(0)!;
}

/** Words or mixed units without case. */
export function caselessWords(unit: 'word' | 'mixed'): Scheme {
  return defineScheme(`caseless ${unit}`, (char) => {
    if (isSpace(char)) return SPACE;
    if (unit === 'word') return foldCase(char);
    return isMark(char) ? MARK : foldCase(char) | (isUnspaced(char) ? ALONE : 0);
  });
}

/** Words or characters without case and punctuation. */
export function foldedWords(unit: Unit): Scheme {
  return defineScheme(`folded ${unit}`, (char) => {
    if (isSpace(char)) return SPACE;
    if (char < '\x80' && /[a-z\d]/i.test(char)) return foldCase(char) | (unit === 'char' ? ALONE : 0);
    if (/\p{P}/u.test(char)) return DROP | (/[\p{Sentence_Terminal}…]/u.test(char) ? TERMINAL : 0);
    if (unit !== 'word' && isMark(char)) return MARK;
    return foldCase(char) | (unit === 'char' || (unit === 'mixed' && isUnspaced(char)) ? ALONE : 0);
  });
}
