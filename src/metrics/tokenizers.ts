// The tokenisers of BLEU, TER and chrF. They must split exactly as sacreBLEU's do, oddities included.

import { type OptionTypes, checkChoice } from '../core/options.js';
import { isChinese } from '../text/language.js';
import { ALONE, CLITIC, DASH, DIGIT, DROP, POINT, SPACE, type Scheme, defineScheme } from '../text/scheme.js';
import { UNITS, type Unit, chooseUnit, sampleOf } from '../text/words.js';

export const TOKENIZERS = ['13a', 'intl', 'zh', 'char', 'none'] as const;
export type Tokenizer = (typeof TOKENIZERS)[number];

/** What decides the defaults for text without spaces, where sacreBLEU would take each phrase as one word. */
export interface ScriptOptions {
  /** A code, or a pair such as 'zh-en', whose target counts. By default the first reference's script decides. */
  language?: string;
  /** 'word' keeps sacreBLEU's defaults in any script. */
  unit?: Unit;
}

export const SCRIPT_OPTIONS: OptionTypes<ScriptOptions> = { language: 'string', unit: 'string' };

export function takesCharacters(reference: readonly string[], { language, unit }: ScriptOptions): boolean {
  return (
    checkChoice('unit', unit ?? 'mixed', UNITS) !== 'word' && chooseUnit(reference, language) === 'mixed'
  );
}

/** 'zh' splits only Han characters, so text with a twentieth or more of kana, Thai and the like gets 'char'. */
export function chooseTokenizer(reference: readonly string[], options: ScriptOptions = {}): Tokenizer {
  if (!takesCharacters(reference, options)) return '13a';
  if (options.language) return isChinese(options.language) ? 'zh' : 'char';
  const sample = sampleOf(reference);
  const others = sample.match(/[\u0e00-\u17ff\u3041-\u30fa\uff66-\uff9f]/g)?.length ?? 0;
  return 20 * others < sample.length ? 'zh' : 'char';
}

export interface TercomOptions {
  /** Splits off punctuation and 's. */
  normalized?: boolean;
  /** Removes the commonest punctuation. */
  noPunct?: boolean;
  /** Extends both to Chinese and Japanese. */
  asianSupport?: boolean;
}

/** Python also splits at the four separator controls. */
function isSpace(char: string): boolean {
  return (char >= '\x1c' && char <= ' ') || /\p{White_Space}/u.test(char);
}

function mteval(char: string): number {
  if (char > '~' || char < '!' || /[a-z']/i.test(char)) return 0;
  return char === '-' ? DASH : /[.,]/.test(char) ? POINT : /\d/.test(char) ? DIGIT : ALONE;
}

/** sacreBLEU's range for the second plane is misspelt, and takes in U+2001 to U+2A6D in its place. */
const CHINESE =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/;
const ASIAN_LETTER = /[\u2e80-\u2eff\u31c0-\u31ef\u3200-\u4dbf\u4e00-\u9fff\uf900-\ufaff\ufe30-\ufe4f]/;
const ASIAN_PUNCTUATION =
  /[\u3001\u3002\u3008-\u3011\u3014-\u301f\u30fb\uff01\uff02\uff08\uff09\uff0c\uff0e\uff1a\uff1b\uff1f\uff61-\uff65]/;

const ROLES: Record<Tokenizer, (char: string) => number> = {
  '13a': mteval,
  intl: (char) =>
    /\p{P}/u.test(char) ? POINT : /\p{N}/u.test(char) ? DIGIT : /\p{S}/u.test(char) ? ALONE : 0,
  zh: (char) => (CHINESE.test(char) ? ALONE : mteval(char)),
  char: () => ALONE,
  none: () => 0,
};

export function tokenizerScheme(name: Tokenizer): Scheme {
  const edges = name === '13a' ? 'padded' : name === 'zh' ? 'stripped' : 'bare';
  return defineScheme(name, (char) => (isSpace(char) ? SPACE : ROLES[name](char)), edges);
}

export function tercomScheme({ normalized, noPunct, asianSupport }: TercomOptions): Scheme {
  const roleOf = (char: string): number => {
    if (isSpace(char)) return SPACE;
    const asian = asianSupport && ASIAN_PUNCTUATION.test(char);
    const dropped = noPunct && (asian || /[.,?:;!"()]/.test(char)) ? DROP : 0;
    if (!normalized) return dropped;
    return (
      dropped |
      (asian || (asianSupport && ASIAN_LETTER.test(char)) ? ALONE : char === "'" ? CLITIC : mteval(char))
    );
  };
  return defineScheme(`tercom ${[normalized, noPunct, asianSupport].map(Boolean).join()}`, roleOf, 'padded');
}

/** Undoes the SGML of old evaluation files. `hyphenation` is how a word broken over two lines looks. */
export function unescapeSgml(line: string, hyphenation: string): string {
  if (!line.includes('&') && !line.includes('\n')) return line;
  // JavaScript's trimEnd() would also strip U+FEFF, which Python keeps.
  let end = line.length;
  while (end > 0 && isSpace(line[end - 1])) end--;
  const joined = line.slice(0, end).replaceAll(hyphenation, '').replaceAll('\n', ' ');
  return joined
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
}
