// Finds the numbers in English text. Every reader looks a bounded way past what it takes, so time is linear.

import { readDate, readPairedYear, readTime } from './calendar.js';
import {
  BEFORE_NOUN,
  UNIT_WORDS,
  continuesQuantity,
  extendQuantity,
  readFigure,
  readSpoken,
  spanOf,
} from './quantities.js';
import { MONTHS, NUMBER_WORDS, type NumberSpan } from './vocabulary.js';
import { type Words, cardinalAt, digitAt, readPair } from './whole.js';

const OPENERS: ReadonlySet<string> = /* @__PURE__ */ new Set(
  /* @__PURE__ */ 'a half point oh double triple q minus negative'.split(' ').concat(MONTHS),
);
const OTHERS: ReadonlySet<string> = /* @__PURE__ */ new Set(
  /* @__PURE__ */ "and at of o per quarter am pm a.m. p.m. p m o'clock oclock".split(' '),
);

/** Every span has such a word, so text without one need not be read. */
export function isNumberWord(word: string): boolean {
  return NUMBER_WORDS.has(word) || word === 'dollar' || /\d/.test(word);
}

export function mayStartNumber(word: string): boolean {
  return OPENERS.has(word) || isNumberWord(word);
}

/** Whether the grammar knows the word. Cutting text at any other word, bar a comma, changes no span. */
export function isGrammarWord(word: string): boolean {
  return isNumberWord(word) || [OPENERS, OTHERS, UNIT_WORDS, BEFORE_NOUN].some((known) => known.has(word));
}

/** Three or more digits said one by one: "four oh one", "double oh seven". */
function readDigits(words: Words, at: number): NumberSpan | undefined {
  let [value, end, named] = ['', at, false];
  // "Oh" alone is no number, so a long run of it is given up.
  while (named || value.length < 4) {
    const times = words[end] === 'double' ? 2 : words[end] === 'triple' ? 3 : 1;
    const next = times > 1 ? end + 2 : end + 1;
    const digit = digitAt(words, next - 1);
    // The last digit of "seven eight nine percent" belongs to the quantity.
    if (!(digit >= 0) || continuesQuantity(words, next)) break;
    value += String(digit).repeat(times);
    named ||= NUMBER_WORDS.has(words[next - 1]);
    end = next;
  }
  if (!named || value.length < (words[at] === 'zero' ? 2 : 3)) return undefined;
  // A short string may be counting or a stutter.
  return spanOf({ kind: 'digits', value, written: value }, at, end, value.length < 5 && !value.includes('0'));
}

/** "One twenty five" for 125, which may also be a time, a price or two numbers. */
function readShortHundreds(words: Words, at: number): NumberSpan | undefined {
  const hundreds = cardinalAt(words, at);
  const pair = hundreds > 0 && hundreds < 10 && readPair(words, at + 1);
  if (!pair || pair.form !== 'cardinal' || readPairedYear(words, at + 1)) return undefined;
  // "Five ten percent" is a range.
  if (words[pair.end] === 'hundred' || words[pair.end] === 'percent' || words[pair.end] === 'point')
    return undefined;
  const value = String(100 * hundreds + pair.value);
  return spanOf({ kind: 'cardinal', value, written: value }, at, pair.end, true);
}

function readQuantity(words: Words, at: number): NumberSpan | undefined {
  const span = readFigure(words, at) ?? readShortHundreds(words, at) ?? readSpoken(words, at);
  return span && extendQuantity(words, span);
}

function readNegative(words: Words, at: number): NumberSpan | undefined {
  const span = readQuantity(words, at + 1);
  if (!span || !['cardinal', 'decimal', 'money', 'percent'].includes(span.kind) || span.value[0] === '-')
    return undefined;
  // "Minus" may be a subtraction.
  const ambiguous = span.ambiguous || words[at] === 'minus';
  return spanOf({ ...span, value: `-${span.value}`, written: `-${span.written}` }, at, span.end, ambiguous);
}

/** The number that starts at a word, read with no regard to any number before it. */
export function readSpan(words: Words, at: number): NumberSpan | undefined {
  const word = words[at];
  if (!mayStartNumber(word)) return undefined;
  if (word === 'minus' || word === 'negative') return readNegative(words, at);
  if (word === 'q') {
    const value = /^\d$/.test(words[at + 1]) ? Number(words[at + 1]) : cardinalAt(words, at + 1);
    if (!(value >= 1 && value <= 4) || continuesQuantity(words, at + 2)) return undefined;
    return spanOf({ kind: 'quarter', value: String(value), written: `Q${value}` }, at, at + 2);
  }
  return (
    readDate(words, at) ??
    readTime(words, at) ??
    readPairedYear(words, at) ??
    readDigits(words, at) ??
    readQuantity(words, at)
  );
}

/**
 * The numbers in `words`, in order and with no overlap. Words are in lower case and split at hyphens. A mark of
 * punctuation is a word of its own, and ends a number; only a date goes on past a comma.
 */
export function readNumbers(words: Words): NumberSpan[] {
  const spans: NumberSpan[] = [];
  for (let at = 0; at < words.length;) {
    const span = readSpan(words, at);
    if (!span) {
      at++;
      continue;
    }
    // Where number words meet, the cut between them could lie elsewhere: "seven eight percent".
    const last = spans.at(-1);
    const meet = last?.end === at && NUMBER_WORDS.has(words[at - 1]) && NUMBER_WORDS.has(words[at]);
    if (meet && !(last.kind === 'quarter' && span.kind === 'year')) last.ambiguous = span.ambiguous = true;
    spans.push(span);
    at = span.end;
  }
  return spans;
}
