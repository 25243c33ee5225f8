// The `english` normaliser. docs/normalizing.md says what it equates.

import { splitToken } from './english-words.js';
import { isGrammarWord, isNumberWord, readNumbers } from './numbers/read.js';
import { type NumberSpan, SCALES } from './numbers/vocabulary.js';
import { ordinalSuffix } from './numbers/written.js';

/** All that is known of a token, worked out once. */
interface Token {
  /** With punctuation, for the number grammar. */
  words: string[];
  /** The normal form, if the token is no part of a number. */
  text: string;
  /** The normal form of "it's" or "we'd" before a participle. */
  perfect?: string;
  participle: boolean;
  number: boolean;
  /** Whether the token may be part of a number beside it, or settle its reading. */
  grammar: boolean;
}

const TAGS =
  /<\/?\p{L}[^<>]{0,80}>|\[ ?\p{L}[^[\]]{0,80}\]|\((?:inaudible|unintelligible|indistinct|crosstalk|laugh|cough|sigh|applause|music|noise|silence)[^()]{0,40}\)|[♪♫]/giu;
/** The cache is emptied at this size, and holds no longer tokens than this, so its memory is bounded. */
const [MOST_TOKENS, LONGEST_TOKEN] = [200_000, 64];
const cache = new Map<string, Token>();

const isWord = (word: string): boolean => word !== ',' && word !== '.';

function learn(key: string): Token {
  const words = splitToken(key);
  const text = words.filter(isWord).join(' ');
  const token: Token = {
    words,
    text,
    perfect:
      /['’][sd]$/i.test(key) && / (?:is|would)$/.test(text)
        ? text.replace(/is$/, 'has').replace(/would$/, 'had')
        : undefined,
    participle: /^(?:been|got|gotten|had|become)$/.test(text),
    number: words.some(isNumberWord),
    grammar: text === '' || words.some(isGrammarWord),
  };
  if (cache.size >= MOST_TOKENS) cache.clear();
  // A slice would keep its whole line alive, so the key is a copy.
  if (key.length <= LONGEST_TOKEN) cache.set([...key].join(''), token);
  return token;
}

function normalForm({ kind, value, unit = '', written }: NumberSpan): string {
  switch (kind) {
    case 'ordinal':
      return value + ordinalSuffix(value);
    case 'decade':
      return `${value}s`;
    case 'quarter':
      return `q ${value}`;
    case 'date':
      return written.toLowerCase().replace(/(?<=\d)[a-z]+|,/g, '');
    case 'time':
      return unit ? `${value.replace(':00', '')} ${unit.replace("'", '')}` : value;
    default:
      return kind === 'money' ? unit + value : value + unit;
  }
}

function normalizeNumbers(tokens: readonly Token[], start: number, end: number): string {
  const words: string[] = [];
  for (let i = start; i < end; i++) {
    for (const word of tokens[i].words) words.push(word);
    // The comma of "two thousand, three hundred" ends no number.
    const spelt = words.at(-1) === ',' && SCALES.includes(words.at(-2)!) && !/\d/.test(words.at(-3)!);
    if (spelt && tokens[i + 2]?.words[0] === 'hundred') words.pop();
  }
  let [text, at] = ['', 0];
  const copyTo = (stop: number): void => {
    for (; at < stop; at++) if (isWord(words[at])) text += ` ${words[at]}`;
  };
  for (const span of readNumbers(words)) {
    copyTo(span.start);
    text += ` ${normalForm(span)}`;
    at = span.end;
  }
  copyTo(words.length);
  return text.slice(1);
}

/** The line's words in their normal forms, parted by single spaces. */
export function normalizeEnglish(line: string): string {
  const plain = /[<[(♪♫]|[$€£¥] /.test(line)
    ? line.replace(TAGS, ' ').replace(/([$€£¥]) (?=\d)/g, '$1')
    : line;
  const tokens = plain
    .split(/[^\S ]|\x85/.test(plain) ? /[\s\x85]/ : ' ')
    .map((key) => cache.get(key) ?? learn(key));
  const texts: string[] = [];
  // The grammar reads each run of its own words that has a number in it.
  for (let start = 0, end = 0; start < tokens.length; start = end) {
    let number = false;
    while (end < tokens.length && tokens[end].grammar && !tokens[end].perfect)
      number = tokens[end++].number || number;
    if (number) texts.push(normalizeNumbers(tokens, start, end));
    else if (end > start) {
      for (let i = start; i < end; i++) if (tokens[i].text) texts.push(tokens[i].text);
    } else {
      const { text, perfect } = tokens[end++];
      let next = end;
      if (perfect) while (tokens[next]?.text === '') next++;
      texts.push(perfect && tokens[next]?.participle ? perfect : text);
    }
  }
  return texts.join(' ');
}
