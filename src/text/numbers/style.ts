// Which spoken numbers an editor would write in digits: those that have one reading and are not small numbers in prose.

import { readSpan } from './read.js';
import { MONTHS, NUMBER_WORDS, type NumberSpan } from './vocabulary.js';
import { type Words, cardinalAt } from './whole.js';

/** A small number after one of these is a label, as in "slide 4". */
const LABEL = /^(?:slide|page|chapter|section|figure|table|exhibit|item|phase|tier|version|episode)$/;
const RANGE = /^(?:to|or|and|through)$/;

const isNumeral = (word = ''): boolean => NUMBER_WORDS.has(word) || /^\d/.test(word);

/** Whether the cut between this number and one beside it could lie elsewhere, as in "seven eight percent". */
function meetsAnother(words: Words, { start, end, kind }: NumberSpan): boolean {
  const dated = kind === 'year' || kind === 'date';
  const afterQuarter = dated && (words[start - 2] === 'q' || /^[1-4]q$/.test(words[start - 1]));
  if (isNumeral(words[start - 1]) && (isNumeral(words[start]) || words[start] === 'point') && !afterQuarter)
    return true;
  if (!isNumeral(words[end]) || !isNumeral(words[end - 1])) return false;
  if (kind === 'quarter') return readSpan(words, end)?.kind !== 'year';
  return !(dated && (words[end + 1] === 'quarter' || words[end + 1] === 'half'));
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
  if (words[start] === 'half' || (words[start] === 'a' && end === start + 2 && !unit)) return true;
  if (kind === 'ordinal') return Number(value) < 10 || cardinalAt(words, end - 1) >= 100;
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
  return span.ambiguous || isProse(words, span) ? { end } : { end, written };
}
