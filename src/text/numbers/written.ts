// Numbers in digits: reading one word of them, and writing values. Values are strings, so that no digit is rounded.

import type { Reading } from './vocabulary.js';

/** The decimal times ten to the power, with no needless zero at either end. */
export function shift(decimal: string, power: number): string {
  if (power === 0 && decimal[0] !== '0' && !decimal.includes('.')) return decimal;
  const [whole, fraction = ''] = decimal.split('.');
  const digits = '0'.repeat(Math.max(1, 1 - power)) + whole + fraction.padEnd(power, '0');
  const point = digits.length - Math.max(fraction.length, power) + power;
  let [start, end] = [0, digits.length];
  while (start < point - 1 && digits[start] === '0') start++;
  while (end > point && digits[end - 1] === '0') end--;
  return digits.slice(start, point) + (end > point ? `.${digits.slice(point, end)}` : '');
}

export function withCommas(whole: number): string {
  return whole < 1000 ? String(whole) : String(whole).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function ordinalSuffix(value: string): string {
  return /1\d$/.test(value) ? 'th' : (['th', 'st', 'nd', 'rd'][Number(value.at(-1))] ?? 'th');
}

/** Whether four digits with no comma are likelier to be a year than a count. */
export function isYear(value: number): boolean {
  return value >= 1300 && value < 2100;
}

const QUANTITY =
  /^([-−]?)([$€£¥]?)((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)(%|¢|st|nd|rd|th|'?s|k|mm?|bn?|tn)?$/;
/** The powers of ten that letters after an amount of money stand for. */
const POWERS: Readonly<Record<string, number>> = { k: 3, m: 6, mm: 6, b: 9, bn: 9, tn: 12 };

/** Reads one word in lower case, such as "$1.5", "3rd", "10:30", "1,200", "q3" or "1990s". */
export function readWritten(written: string): Reading | undefined {
  if (!/\d/.test(written)) return undefined;
  const match = QUANTITY.exec(written);
  if (!match) {
    if (/^q[1-4]$/.test(written))
      return { kind: 'quarter', value: written[1], written: written.toUpperCase() };
    if (!/^(?:[01]?\d|2[0-4]):[0-5]\d$/.test(written)) return undefined;
    return { kind: 'time', value: written.replace(/^0(?=\d)/, ''), written };
  }
  const [, minus, unit, figures, suffix = ''] = match;
  const digits = figures.replaceAll(',', '');
  const signed = (power: number): string => (minus && '-') + shift(digits, power);
  if (unit) {
    const power = suffix ? POWERS[suffix] : 0;
    return power === undefined ? undefined : { kind: 'money', value: signed(power), unit, written };
  }
  if (suffix === '%') return { kind: 'percent', value: signed(0), unit: '%', written };
  if (suffix === '¢') return { kind: 'money', value: signed(-2), unit: '$', written };
  const whole = !digits.includes('.');
  if (suffix) {
    if (minus || !whole || suffix in POWERS) return undefined;
    if (!suffix.endsWith('s')) return { kind: 'ordinal', value: signed(0), written };
    return digits.endsWith('0') ? { kind: 'decade', value: digits, written } : undefined;
  }
  if (/^0\d+$/.test(written)) return { kind: 'digits', value: written, written };
  const year = written.length === 4 && isYear(Number(written));
  return { kind: whole ? (year ? 'year' : 'cardinal') : 'decimal', value: signed(0), written };
}
