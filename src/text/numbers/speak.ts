// The grammar backwards: from a number in digits to the words that say it.

import { readNumbers } from './read.js';
import {
  CARDINALS,
  CURRENCIES,
  MONTHS,
  type Reading,
  SCALES,
  ordinalWord,
  pluralWord,
} from './vocabulary.js';
import { shift } from './written.js';

function sayWhole(value: number): string[] {
  if (value < 20) return [CARDINALS[value]];
  if (value < 100)
    return [CARDINALS[18 + Math.floor(value / 10)], ...(value % 10 ? [CARDINALS[value % 10]] : [])];
  const scale = SCALES.findLastIndex((_, i) => value >= 1000 ** (i + 1));
  const size = scale < 0 ? 100 : 1000 ** (scale + 1);
  const rest = value % size;
  return [...sayWhole((value - rest) / size), SCALES[scale] ?? 'hundred', ...(rest ? sayWhole(rest) : [])];
}

function sayDigits(digits: string): string[] {
  return Array.from(digits, (digit) => CARDINALS[Number(digit)]);
}

function sayDecimal(decimal: string): string[] {
  const [whole, fraction] = decimal.split('.');
  const words = whole.length > 15 ? sayDigits(whole) : sayWhole(Number(whole));
  return fraction ? [...words, 'point', ...sayDigits(fraction)] : words;
}

function sayPair(value: number): string[] {
  return value < 10 ? ['oh', CARDINALS[value]] : sayWhole(value);
}

function sayYear(year: number): string[] {
  if (year < 1000 || year > 9999 || year % 1000 < 10) return sayDecimal(String(year));
  return [...sayWhole(Math.floor(year / 100)), ...(year % 100 ? sayPair(year % 100) : ['hundred'])];
}

function inflect(words: string[], ending: (word: string) => string): string[] {
  return words.with(-1, ending(words.at(-1)!));
}

function sayQuantity({ value, unit, written }: Reading): string[] {
  const size = value.replace('-', '');
  // "$1.5 million" is said as it is written, and "1,500,000" in full.
  const scale = SCALES.findLastIndex((word) => written.endsWith(word));
  const words = scale < 0 ? sayDecimal(size) : [...sayDecimal(shift(size, -3 * (scale + 1))), SCALES[scale]];
  if (!unit) return words;
  if (unit === '%') return [...words, 'percent'];
  const name = (amount: string): string => CURRENCIES[unit][amount === '1' ? 0 : 1];
  const [whole, fraction] = size.split('.');
  if (scale >= 0 || unit !== '$' || !fraction || fraction.length > 2) return [...words, name(size)];
  const cents = [...sayWhole(Number(fraction.padEnd(2, '0'))), fraction === '01' ? 'cent' : 'cents'];
  return whole === '0' ? cents : [...sayDecimal(whole), name(whole), 'and', ...cents];
}

/** The usual American way to say a number. */
export function speak(reading: Reading): string[] {
  const { kind, value, unit } = reading;
  switch (kind) {
    case 'digits':
      return sayDigits(value);
    case 'ordinal':
      return inflect(sayDecimal(value), ordinalWord);
    case 'year':
      return sayYear(Number(value));
    case 'decade':
      return inflect(sayYear(Number(value)), pluralWord);
    case 'quarter':
      return ['q', ...sayDigits(value)];
    case 'time': {
      const [hour, minute] = value.split(':').map(Number);
      return [
        ...sayWhole(hour),
        ...(minute ? sayPair(minute) : []),
        ...(unit ? [unit] : minute ? [] : ["o'clock"]),
      ];
    }
    case 'date': {
      const [day, month, year] = value.split('-').map(Number).toReversed();
      return [MONTHS[month - 1], ...inflect(sayWhole(day), ordinalWord), ...(year ? sayYear(year) : [])];
    }
    default:
      return [...(value[0] === '-' ? ['negative'] : []), ...sayQuantity(reading)];
  }
}

/** The words that say one written number, such as "$1.5 million"; undefined if the text is anything else. */
export function speakWritten(written: string): string[] | undefined {
  const words = written.toLowerCase().replaceAll(', ', ' , ').trim().split(/\s+/);
  const [span] = readNumbers(words);
  return span?.start === 0 && span.end === words.length ? speak(span) : undefined;
}
