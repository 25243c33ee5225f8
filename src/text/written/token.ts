// One input word, taken apart into what may change and what may not.

import { NUMBER_WORDS } from '../numbers/vocabulary.js';

export interface Token {
  /** The word as it came is `lead + core + trail`, where `lead` and `trail` are punctuation. */
  lead: string;
  core: string;
  trail: string;
  /** `core` in lower case. */
  lower: string;
  /** A URL, address, code, id, figure or tag such as `<unk>`, which must pass byte for byte. */
  verbatim: boolean;
  /** How `core` is cased. A verbatim word, or one in a script with no case, says nothing about its text. */
  letters: 'none' | 'lower' | 'upper' | 'mixed';
  endsLine?: boolean;
}

const PLAIN = /^[a-z']*[a-z]$/;
const LEAD = /^["“‘„«‹(¿¡]*/;
const TRAILING = /[.,?!;:…"”»›)—–。，、？！؟،।-]/;
const WORD = /^['’]?[\p{L}\p{M}]+(?:['’&‐-][\p{L}\p{M}]+)*['’]?$|^\p{L}(?:\.\p{L})+$/u;
/** Terms with a digit that recognisers write in lower case, and everyone else in capitals. */
const TERM = /^(?:q[1-4]|[1-4]q|h[12]|fy\d\d(?:\d\d)?|covid-19|co2|[345]g|3d|b2[bc]|(?:10|8)-[kq])$/;
const ABBREVIATION = /^(?:mrs?|ms|dr|prof|st|vs|etc|inc|corp|ltd|jr|sr|\p{L}(?:\.\p{L})+|[^\P{L}i])$/u;

export function toToken(word: string): Token {
  if (word[0] !== "'" && PLAIN.test(word))
    return { lead: '', core: word, trail: '', lower: word, verbatim: false, letters: 'lower' };
  const lead = LEAD.exec(word)![0];
  let end = word.length;
  while (end > lead.length && TRAILING.test(word[end - 1])) end--;
  const core = word.slice(lead.length, end);
  const lower = core.toLowerCase();
  const verbatim = core.length > 100 || !(WORD.test(core) || TERM.test(lower));
  const upper = core.toUpperCase();
  const cased = core === lower ? 'lower' : core === upper ? 'upper' : 'mixed';
  return {
    lead,
    core,
    trail: word.slice(end),
    lower,
    verbatim,
    letters: verbatim || lower === upper ? 'none' : cased,
  };
}

/** The word as a tagger takes it: in lower case, without the punctuation around it. */
export function spokenForm(word: string): string {
  return toToken(word).lower || word;
}

export function isTerm({ lower }: Token): boolean {
  return lower.length < 9 && TERM.test(lower);
}

/** Whether a full stop after the word need not end a sentence. */
export function isAbbreviation({ lower }: Token): boolean {
  return ABBREVIATION.test(lower);
}

export function isTitle({ lower }: Token): boolean {
  return /^(?:mrs?|ms|dr|prof)$/.test(lower);
}

/** The word as the number grammar takes it: "twenty-five," is three words. */
export function grammarWords({ lead, lower, trail }: Token): string[] {
  const parts = lower.includes('-') ? lower.split('-') : [lower];
  const words = parts.every((part) => NUMBER_WORDS.has(part)) ? parts : [lower];
  if (lead) words.unshift('.');
  if (trail) words.push(trail === ',' ? ',' : '.');
  return words;
}
