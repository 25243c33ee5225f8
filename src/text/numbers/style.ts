// Which spoken numbers an editor would write in digits: those that have one reading and are not small numbers in prose.

import { readSpan } from './read.js';
import { MONTHS, NUMBER_WORDS, type NumberSpan, SCALES } from './vocabulary.js';
import { type Words, cardinalAt, digitAt, readTens } from './whole.js';

/** A small number after one of these is a label, as in "slide 4". */
const LABEL = /^(?:slide|page|chapter|section|figure|table|exhibit|item|phase|tier|version|episode|star)$/;
const RANGE = /^(?:to|or|and|through)$/;

const isNumeral = (word = ''): boolean => NUMBER_WORDS.has(word) || /^\d/.test(word);

/** Whether the cut between this number and one beside it could lie elsewhere, as in "seven eight percent". */
function meetsAnother(words: Words, { start, end, kind, written }: NumberSpan): boolean {
  const dated = kind === 'year' || kind === 'date';
  const before = words[start - 1];
  // Nothing can be added to a quarter or an ordinal.
  const closed =
    NUMBER_WORDS.get(before)?.form === 'ordinal' ||
    (dated && (words[start - 2] === 'q' || /^[1-4]q$/.test(before)));
  if (isNumeral(before) && (isNumeral(words[start]) || words[start] === 'point') && !closed) return true;
  // This is the rest of a number that stayed in words.
  if (
    before === 'and' &&
    words[start - 2] === 'hundred' &&
    !words.slice(start, end).some((word) => /^(?:hundred|thousand)$/.test(word))
  )
    return true;
  // "Four point five four point six" is no 4.54, and "one point two eight hundred" no 1.28 hundred.
  if ((words[end] === 'point' && digitAt(words, end + 1) >= 0) || written.includes('hundred')) return true;
  // "Ninety five oh one" is one code.
  if (digitAt(words, end) === 0 && digitAt(words, end + 1) >= 0) return true;
  if (!isNumeral(words[end]) || !isNumeral(words[end - 1])) return false;
  if (kind === 'quarter') return readSpan(words, end)?.kind !== 'year';
  const whole = dated || cardinalAt(words, end - 1) >= 1e6;
  return !(whole && (words[end + 1] === 'quarter' || words[end + 1] === 'half'));
}

/** Whether the words around a number leave it only its likeliest reading. */
function isSettled(words: Words, { start, end, kind }: NumberSpan): boolean {
  if (kind === 'decade') return /^(?:low|mid|high|upper|early|late)$/.test(words[start - 1]);
  // "By twenty thirty we" has a year, but "in twenty thirty minutes" has none.
  return (
    kind === 'year' &&
    words[start] === 'twenty' &&
    /^(?:by|in|until|before|beyond)$/.test(words[start - 1]) &&
    /^(?:[.,]|an?|the|we|i|it|they|this|that|but|so|as|with|which|uh|um)$/.test(words[end] ?? '.')
  );
}

/** Whether the low end of a range borrows a scale that digits would hide: "two to three hundred" is not "2 to 300". */
function sharesScale(words: Words, low: NumberSpan, high: NumberSpan): boolean {
  const scale = words.slice(high.start, high.end).findIndex((word) => /^(?:hundred|thousand)$/.test(word));
  if (scale < 1 || high.kind === 'year' || high.kind === 'date' || low.unit || low.kind === 'year')
    return false;
  const own = words.slice(low.start, low.end);
  const thousands = words.slice(high.start, high.end).includes('thousand');
  if (thousands)
    return !own.some((_, at) => cardinalAt(own, at) >= 1000) && !high.written.includes('thousand');
  return Number(low.value) <= cardinalAt(words, high.start);
}

function isProse(words: Words, span: NumberSpan): boolean {
  const { start, end, kind, unit, value } = span;
  // "A million thanks" and "half a billion" are figures of speech as often as figures.
  if (words[start] === 'half' || (words[start] === 'a' && end === start + 2 && !unit && value !== '100'))
    return true;
  // "Fifteen hundred" is a number, but "twenty hundred" and "fifteen hundred thousand" are slips or ranges.
  const hundred = words.slice(start, end).indexOf('hundred');
  const count = hundred > 0 ? (readTens(words, start)?.value ?? 0) : 0;
  const scaled = words.slice(start + hundred, end).some((word) => SCALES.includes(word));
  if (count >= 10 && hundred <= 2 && !SCALES.includes(words[start + 1]) && (count % 10 === 0 || scaled))
    return true;
  if (kind === 'percent') return /[a-z]%/.test(span.written);
  if (kind === 'ordinal') return Number(value) < 10 || Number(value) >= 1000;
  if (kind === 'decimal') return words[end - 1] === 'half' && Number(value) < 10;
  return kind === 'cardinal' && Number(value) < 10;
}

export interface StyledNumber {
  /** The index after the last word that this choice covers. */
  end: number;
  /** Undefined if the words stay words. */
  written?: string;
}

/** How to write the number that starts at a word, if one does. The words are as `readNumbers` takes them. */
export function styleNumber(words: Words, at: number): StyledNumber | undefined {
  // A sign stays a word, since "minus" may be a subtraction.
  if (words[at] === 'minus' || words[at] === 'negative') return undefined;
  let span = readSpan(words, at);
  // Pounds may be a weight, so they stay a word too.
  if (span?.unit === '£') span = readSpan(words.slice(0, span.end - 1), at);
  if (!span) return undefined;
  const { end, written } = span;
  if (meetsAnother(words, span)) return { end };
  const high = RANGE.test(words[end]) && !MONTHS.includes(words[end + 1]) && readSpan(words, end + 1);
  if (high && sharesScale(words, span, high)) return { end: high.end };
  const small = span.kind === 'cardinal' && end === at + 1 && Number(span.value) < 10;
  if (small && LABEL.test(words[at - 1])) return { end, written };
  // Both ends of a range are written alike: "5 to 10%".
  const ranged = small && high && words[end] !== 'and' && high.kind !== 'year' && high.kind !== 'ordinal';
  if (ranged && !high.ambiguous && !isProse(words, high) && !meetsAnother(words, high))
    return { end, written };
  return (span.ambiguous && !isSettled(words, span)) || isProse(words, span) ? { end } : { end, written };
}
