// Quantities: a number with its sign, fraction, scale and unit, each in words or in digits.

import { CURRENCIES, type NumberKind, type NumberSpan, type Reading, SCALES } from './vocabulary.js';
import { type Words, cardinalAt, digitAt, readTens, readWhole } from './whole.js';
import { isYear, ordinalSuffix, readWritten, shift, withCommas } from './written.js';

export function spanOf(reading: Reading, start: number, end: number, ambiguous = false): NumberSpan {
  const { kind, value, unit, written } = reading;
  return { kind, value, unit, written, start, end, ambiguous };
}

function unitWords(): Map<string, string> {
  const units = new Map(Object.entries({ percent: '%', '%': '%', cent: '¢', cents: '¢' }));
  for (const [sign, names] of Object.entries(CURRENCIES)) for (const name of names) units.set(name, sign);
  return units;
}

export const UNIT_WORDS: ReadonlyMap<string, string> = /* @__PURE__ */ unitWords();

function unitAt(words: Words, at: number): string | undefined {
  return words[at] === 'per' && words[at + 1] === 'cent' ? '%' : UNIT_WORDS.get(words[at]);
}

/** Whether the word makes a quantity of the number before it, which is then no year, day or string of digits. */
export function continuesQuantity(words: Words, at: number): boolean {
  return cardinalAt(words, at) >= 100 || !!unitAt(words, at) || !!readFraction(words, at);
}

/** The digits of "point oh five" or "point twenty five". */
function readFraction(words: Words, at: number): { digits: string; end: number } | undefined {
  if (words[at] !== 'point') return undefined;
  let [digits, end] = ['', at + 1];
  // In "one point five two thousand nineteen" the "two" starts a year.
  const startsYear = (): boolean =>
    words[end] === 'two' && words[end + 1] === 'thousand' && cardinalAt(words, end + 2) > 0;
  while (digitAt(words, end) >= 0 && !(digits && startsYear())) digits += digitAt(words, end++);
  if (digits) return { digits, end };
  const tens = readTens(words, end);
  return tens?.form === 'cardinal' ? { digits: String(tens.value), end: tens.end } : undefined;
}

/** After these, "point" is a noun. */
export const BEFORE_NOUN: ReadonlySet<string> = /* @__PURE__ */ new Set(
  /* @__PURE__ */ 'this that the some any which my your good basis percentage price'.split(' '),
);

function writeWhole(value: number): string {
  const scale = SCALES.findLastIndex((_, i) => value >= 1000 ** (i + 1));
  const size = 1000 ** (scale + 1);
  return scale > 0 && value % size === 0 ? `${value / size} ${SCALES[scale]}` : withCommas(value);
}

/** A number in words, up to its fraction. */
export function readSpoken(words: Words, at: number): NumberSpan | undefined {
  const span = (
    kind: NumberKind,
    value: string,
    written: string,
    end: number,
    ambiguous?: boolean,
  ): NumberSpan => spanOf({ kind, value, written }, at, end, ambiguous);
  if (words[at] === 'half' && words[at + 1] === 'a' && cardinalAt(words, at + 2) >= 1e6)
    return span('decimal', '0.5', '0.5', at + 2);
  const whole = readWhole(words, at);
  if (!whole) {
    const fraction = BEFORE_NOUN.has(words[at - 1]) ? undefined : readFraction(words, at);
    if (!fraction) return undefined;
    const decimal = `0.${fraction.digits}`;
    return span('decimal', shift(decimal, 0), decimal, fraction.end, !continuesQuantity(words, fraction.end));
  }
  const { value, form, end } = whole;
  const digits = String(value);
  if (form === 'plural') return span('decade', digits, `${digits}s`, end, true);
  if (form === 'ordinal') {
    // These may also be a unit of time ("a thirty second delay"), an adverb ("first") or a fraction ("a third").
    const prose = words[end - 1] === 'second' || (end === at + 1 && (value === 1 || words[at - 1] === 'a'));
    const period = end === at + 1 && (words[end] === 'quarter' || words[end] === 'half');
    return span('ordinal', digits, withCommas(value) + ordinalSuffix(digits), end, prose && !period);
  }
  const fraction = readFraction(words, end);
  if (fraction && value > 1000 && value % 1000 > 0 && cardinalAt(words, fraction.end) >= 1e6) {
    // In "five million one point two million" the "one" starts the next number.
    const cut = at + 1 + words.slice(at, end).findLastIndex((word) => SCALES.includes(word));
    if (cut > at) return spanOf(readSpoken(words.slice(at, cut), 0)!, at, cut, true);
  }
  if (fraction) {
    const decimal = `.${fraction.digits}`;
    // "At one point two people left" is prose, and "a billion point two" may mean 1.2 billion.
    const doubtful = value === 1 ? words[at - 1] === 'at' : SCALES.includes(words[end - 1]);
    const prose = doubtful && !continuesQuantity(words, fraction.end);
    return span('decimal', shift(digits + decimal, 0), withCommas(value) + decimal, fraction.end, prose);
  }
  if (words[at] === 'two' && value > 2000 && isYear(value) && !continuesQuantity(words, end))
    return span('year', digits, digits, end);
  const prose = words[at] === 'hundred' || (value === 1 && !continuesQuantity(words, end));
  return span('cardinal', digits, writeWhole(value), end, whole.ambiguous || prose);
}

function shiftSigned(value: string, power: number): string {
  return value[0] === '-' ? `-${shift(value.slice(1), power)}` : shift(value, power);
}

/** Adds the cents of "five dollars and ten cents" or "a dollar ten". */
function addCents(words: Words, span: NumberSpan): void {
  const from = words[span.end] === 'and' ? span.end + 1 : span.end;
  const spoken = readTens(words, from);
  const cents =
    spoken?.form === 'cardinal' ? spoken.value : /^\d\d?$/.test(words[from]) ? Number(words[from]) : 0;
  if (!cents || !/^-?.[\d,]+$/.test(span.written)) return;
  const end = spoken?.end ?? from + 1;
  const named = unitAt(words, end) === '¢';
  const implied = span.value === '1' && from === span.end && cents >= 10 && !continuesQuantity(words, end);
  if (!named && !(implied && spoken)) return;
  const fraction = `.${String(cents).padStart(2, '0')}`;
  // Cents settle "a dollar", but no other doubt.
  span.ambiguous = !named || (span.ambiguous && span.value !== '1');
  span.value = shiftSigned(span.value + fraction, 0);
  span.written += fraction;
  span.end = named ? end + 1 : end;
}

/** Extends a number over the half, scale and unit that follow it. */
export function extendQuantity(words: Words, span: NumberSpan): NumberSpan {
  if (!['cardinal', 'decimal', 'year', 'money'].includes(span.kind)) return span;
  const small = (): boolean => Math.abs(Number(span.value)) < 1000;
  const { end } = span;
  if (
    span.kind === 'cardinal' &&
    words[end] === 'and' &&
    words[end + 1] === 'a' &&
    words[end + 2] === 'half' &&
    small()
  ) {
    span = spanOf(
      { kind: 'decimal', value: `${span.value}.5`, written: `${span.written}.5` },
      span.start,
      end + 3,
    );
  }
  for (let last = 99; cardinalAt(words, span.end) > last; span.end++) {
    const scale = cardinalAt(words, span.end);
    // Words such as "two million" have taken their scale already, and digits may be "$1,200 million".
    if (last < 100 && !small() && !/\d$/.test(words[span.end - 1]) && span.kind !== 'decimal') break;
    span.value = shiftSigned(span.value, String(scale).length - 1);
    span.written += ` ${words[span.end]}`;
    if (!span.unit) span.kind = span.value.includes('.') ? 'decimal' : 'cardinal';
    last = scale;
  }
  const unit = unitAt(words, span.end);
  if (unit && (!span.unit || span.unit === unit)) {
    if (unit === '%') span.written += unit;
    else if (unit === '¢') span.written += ` ${words[span.end]}`;
    else if (!span.unit) span.written = span.written.replace(/^[-−]?/, (minus) => minus + unit);
    if (unit === '¢') span.value = shiftSigned(span.value, -2);
    // Pounds may be a weight.
    span.ambiguous ||= unit === '£' && !span.unit;
    span.kind = unit === '%' ? 'percent' : 'money';
    span.unit = unit === '¢' ? '$' : unit;
    span.end += words[span.end] === 'per' ? 2 : 1;
  }
  if (span.kind === 'money') addCents(words, span);
  return span;
}

/** A number in digits, or the "a" of "a dollar". */
export function readFigure(words: Words, at: number): NumberSpan | undefined {
  if (words[at] === 'a' && words[at + 1] === 'dollar')
    return spanOf({ kind: 'cardinal', value: '1', written: '1' }, at, at + 1, true);
  const reading = at < words.length && readWritten(words[at]);
  return reading ? spanOf(reading, at, at + 1) : undefined;
}
