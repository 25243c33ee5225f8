// Reversible tokens. Where two tokens touch, the one that is not a word carries a joiner on that side, so
// "costs $5." is `costs`, `$￭`, `5` and `￭.`. Only NFC and the kind and amount of white space are lost.

import { escapeToken, unescapeToken } from '../lm/tokens.js';

export const JOINER = '￭';
export const UNSPACED =
  '[\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}]';
const LETTERS = `(?:(?!${UNSPACED})[\\p{L}\\p{N}][\\p{M}\\u200c\\u200d]{0,9}){1,99}`;
const WORD = `${LETTERS}(?:(?:['’´._-]|(?<=\\d)[,:](?=\\d))${LETTERS}){0,9}`;
const TAG = '</?[\\w-]{1,20}>';
const SYMBOL = '\\p{RI}{2}|[^](?:[\\p{M}\\p{EMod}\\u{e0020}-\\u{e007f}]|\\u200d\\p{ExtPict}){0,19}';

/** Chunks remembered at once. */
const MOST_REMEMBERED = 2 ** 16;

let pattern: RegExp | undefined;
const remembered = new Map<string, string[]>();

function splitChunk(chunk: string): string[] {
  pattern ??= new RegExp(`(${WORD}|${TAG})|${SYMBOL}`, 'gu');
  const tokens: string[] = [];
  let afterWord = false;
  for (const [text, word] of chunk.normalize().matchAll(pattern)) {
    const token = text[0] === JOINER ? `&joiner;${text.slice(1)}` : escapeToken(text);
    if (tokens.length > 0 && word && !afterWord) tokens[tokens.length - 1] += JOINER;
    tokens.push(tokens.length > 0 && (!word || afterWord) ? JOINER + token : token);
    afterWord = Boolean(word);
  }
  return tokens;
}

/** The tokens of a run of characters with no white space. */
export function tokensOfChunk(chunk: string): readonly string[] {
  let own = remembered.get(chunk);
  if (!own) {
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    own = splitChunk(chunk);
    // A string cut from a line would keep the whole line alive, unless it is short enough to be copied.
    if (chunk.length < 13) remembered.set(chunk, own);
  }
  return own;
}

export function tokenize(line: string): string[] {
  const tokens: string[] = [];
  for (const chunk of line.match(/\S+/g) ?? []) for (const token of tokensOfChunk(chunk)) tokens.push(token);
  return tokens;
}

export function joinsLeft(token: string): boolean {
  return token[0] === JOINER;
}

export function joinsRight(token: string): boolean {
  return token.endsWith(JOINER);
}

/** A token's own text. */
export function textOf(token: string): string {
  if (isPlainLetter(token) && !joinsRight(token)) return token;
  const bare = token.slice(Number(token[0] === JOINER), token.endsWith(JOINER) ? -1 : undefined);
  return bare[0] === '&' ? unescapeToken(bare).replace(/^&joiner;/, JOINER) : bare;
}

export function detokenize(tokens: readonly string[]): string {
  let text = '';
  for (let i = 0; i < tokens.length; i++)
    text +=
      i === 0 || joinsLeft(tokens[i]) || tokens[i - 1].endsWith(JOINER)
        ? textOf(tokens[i])
        : ` ${textOf(tokens[i])}`;
  return text;
}

function isPlainLetter(token: string): boolean {
  const code = token.charCodeAt(0) | 32;
  return code >= 97 && code <= 122;
}

export function isTerminal(token: string): boolean {
  return !isPlainLetter(token) && /^￭?[\p{Sentence_Terminal}…]￭?$/u.test(token);
}

/** Marks that nobody says aloud. */
export function isPunctuation(token: string): boolean {
  return !isPlainLetter(token) && /^￭?[^\P{P}%&#@]￭?$/u.test(token);
}
