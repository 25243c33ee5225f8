// Years, dates and times of day.

import { continuesQuantity, readFigure, readSpoken, spanOf } from './quantities.js';
import { MONTHS, type NumberSpan } from './vocabulary.js';
import { type Words, cardinalAt, readPair, readTens } from './whole.js';
import { isYear, ordinalSuffix } from './written.js';

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** A year or decade said in pairs: "nineteen oh five", "twenty twenty", "nineteen nineties". */
export function readPairedYear(words: Words, at: number): NumberSpan | undefined {
  const century = cardinalAt(words, at);
  const pair = isYear(100 * century) && readPair(words, at + 1);
  if (!pair) return undefined;
  let { value: rest, end } = pair;
  if (continuesQuantity(words, end)) {
    // "Twenty twenty five percent" is a range, but "twenty twenty two thousand nineteen" is two years.
    if (end !== at + 3 || readSpoken(words, end - 1)?.kind !== 'year') return undefined;
    [rest, end] = [rest - 2, end - 1];
  }
  const value = String(100 * century + rest);
  if (pair.form === 'plural') return spanOf({ kind: 'decade', value, written: `${value}s` }, at, end);
  // "Fifteen twenty" and "twenty thirty" may be rough counts.
  const rough = century < 19 || (century === 20 && rest >= 30);
  return spanOf({ kind: 'year', value, written: value }, at, end, rough);
}

function readYear(words: Words, at: number): NumberSpan | undefined {
  const span = readPairedYear(words, at) ?? readFigure(words, at) ?? readSpoken(words, at);
  const fits = span && (span.kind === 'year' || (span.kind === 'cardinal' && span.value === '2000'));
  return fits && !continuesQuantity(words, span.end) ? span : undefined;
}

function readDay(words: Words, at: number): { value: number; ordinal: boolean; end: number } | undefined {
  const spoken = readTens(words, at);
  const figure = spoken ? null : /^(\d\d?)(st|nd|rd|th)?$/.exec(words[at]);
  const [value, end] = spoken ? [spoken.value, spoken.end] : [Number(figure?.[1]), at + 1];
  if (!(value >= 1 && value <= 31) || spoken?.form === 'plural' || continuesQuantity(words, end))
    return undefined;
  return words[end] === 'quarter'
    ? undefined
    : { value, ordinal: spoken?.form === 'ordinal' || !!figure?.[2], end };
}

/** "March thirty first", "March 31" or "31st of March", with the year if one follows. */
export function readDate(words: Words, at: number): NumberSpan | undefined {
  let month = MONTHS.indexOf(words[at]);
  const monthFirst = month >= 0;
  const day = readDay(words, monthFirst ? at + 1 : at);
  if (!day) return undefined;
  let { end } = day;
  const of = !monthFirst && day.ordinal && words[end] === 'of';
  if (!monthFirst) {
    month = MONTHS.indexOf(words[of ? end + 1 : end]);
    end += of ? 2 : 1;
    if (month < 0 || readDay(words, end)?.ordinal) return undefined;
  }
  const year = readYear(words, words[end] === ',' ? end + 1 : end);
  // "March twenty twenty" has no day.
  if (monthFirst && !day.ordinal && !year && readPairedYear(words, at + 1)) return undefined;
  // "May" and "march" are verbs too.
  const verb = (month === 2 || month === 4) && !year && !of && (!monthFirst || day.value < 3);
  const name = MONTHS[month][0].toUpperCase() + MONTHS[month].slice(1);
  const figure = day.value + (day.ordinal ? ordinalSuffix(String(day.value)) : '');
  let written = monthFirst ? `${name} ${figure}` : `${figure}${of ? ' of' : ''} ${name}`;
  let value = `${twoDigits(month + 1)}-${twoDigits(day.value)}`;
  if (year) [written, value] = [`${written}${monthFirst ? ',' : ''} ${year.value}`, `${year.value}-${value}`];
  return spanOf({ kind: 'date', value, written }, at, year?.end ?? end, verb || year?.ambiguous);
}

function readClockUnit(words: Words, at: number): { unit: string; end: number } | undefined {
  const word = words[at];
  if (word === 'am' || word === 'pm') return { unit: word, end: at + 1 };
  if (word === 'a.m.' || word === 'p.m.') return { unit: `${word[0]}m`, end: at + 1 };
  if (word === "o'clock" || word === 'oclock') return { unit: "o'clock", end: at + 1 };
  return (word === 'a' || word === 'p') && words[at + 1] === 'm'
    ? { unit: `${word}m`, end: at + 2 }
    : undefined;
}

/** "Nine oh five pm", "ten o'clock", "10:30 am"; and "ten thirty" where a time is the likeliest reading. */
export function readTime(words: Words, at: number): NumberSpan | undefined {
  const figure = readFigure(words, at);
  const hour = figure ? (figure.kind === 'cardinal' ? Number(figure.value) : NaN) : cardinalAt(words, at);
  const inDigits = figure?.kind === 'time';
  if (!inDigits && !(hour >= 1 && hour <= 12)) return undefined;
  const pair = figure ? undefined : readPair(words, at + 1);
  if (pair && (pair.value > 59 || pair.form === 'plural')) return undefined;
  const end = pair?.end ?? at + 1;
  const clock = readClockUnit(words, end);
  const value = inDigits ? figure.value : `${hour}:${twoDigits(pair?.value ?? 0)}`;
  if (clock) {
    const { unit } = clock;
    const written = `${inDigits ? figure.written : pair ? value : hour} ${unit.replace(/^(.)m$/, '$1.m.')}`;
    return spanOf({ kind: 'time', value, unit, written }, at, clock.end);
  }
  const likely = pair && (pair.value === 30 || (words[at - 1] === 'at' && pair.value % 15 === 0));
  return likely && !continuesQuantity(words, end)
    ? spanOf({ kind: 'time', value, written: value }, at, end, true)
    : undefined;
}
