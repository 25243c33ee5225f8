// Praat's TextGrid as text, long or short. Both are the same numbers and strings in the same order; the long
// form only adds names.

import { EarshotError, quote } from '../../core/errors.js';
import { parseNumber } from '../numbers.js';
import { lineError } from '../table.js';

export interface GridInterval {
  start: number;
  end: number;
  text: string;
  line?: number;
}

export interface Tier {
  name: string;
  intervals: GridInterval[];
}

interface Token {
  value: string | number;
  line: number;
}

export function looksLikeTextGrid(start: string): boolean {
  return /^\s*(File type\s*=\s*"ooTextFile|"ooTextFile)/i.test(start);
}

function* tokensOf(text: string): Generator<Token, void> {
  let line = 1;
  const pattern = /"|\n|![^\n]*|\[[^\]\n]{0,20}\]|[^\s"=]+/g;
  for (let match; (match = pattern.exec(text));) {
    if (match[0] === '\n') line++;
    else if (match[0] === '"') {
      // A quote inside a string is doubled.
      let end = text.indexOf('"', pattern.lastIndex);
      while (end >= 0 && text[end + 1] === '"') end = text.indexOf('"', end + 2);
      if (end < 0) throw lineError(line, 'opens a quote that is never closed; save the TextGrid again');
      const value = text.slice(pattern.lastIndex, end).replaceAll('""', '"');
      yield { value, line };
      line += value.split('\n').length - 1;
      pattern.lastIndex = end + 1;
    } else if (Number.isFinite(parseNumber(match[0]))) yield { value: parseNumber(match[0])!, line };
  }
}

/** The interval tiers. Point tiers mark no stretch of time, and are left out. */
export function readTextGrid(text: string): Tier[] {
  const tokens = tokensOf(text);
  let line = 1;
  function next<T extends 'string' | 'number'>(type: T, what: string): T extends 'string' ? string : number;
  function next(type: string, what: string): string | number {
    const { value: token } = tokens.next();
    if (!token) throw new EarshotError(`the TextGrid ends where ${what} should be; save it again`);
    line = token.line;
    if (typeof token.value === type) return token.value;
    throw lineError(line, `has ${quote(token.value)} where ${what} should be; save the TextGrid again`);
  }
  const span = (): { start: number; end: number } => ({
    start: next('number', 'a time'),
    end: next('number', 'a time'),
  });

  next('string', 'the file type');
  const kind = next('string', 'the object class');
  if (kind !== 'TextGrid') throw new EarshotError(`it holds a Praat ${quote(kind)}; give a TextGrid`);
  span();
  const tiers: Tier[] = [];
  for (
    let left =
      text.includes('<absent>') && !text.includes('<exists>') ? 0 : next('number', 'the number of tiers');
    left > 0;
    left--
  ) {
    const points = next('string', "a tier's class") !== 'IntervalTier';
    const tier: Tier = { name: next('string', "a tier's name"), intervals: [] };
    span();
    for (let count = next('number', "a tier's size"); count > 0; count--) {
      const times = points ? { start: next('number', 'a time'), end: 0 } : span();
      tier.intervals.push({ ...times, text: next('string', 'a text'), line });
    }
    if (!points) tiers.push(tier);
  }
  const { value: more } = tokens.next();
  if (more) throw lineError(more.line, "goes on after the last tier; mend the tiers' sizes");
  return tiers;
}

function quoted(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** The long form. Intervals must be in order; Praat needs the gaps between them as empty ones. */
export function* writeTextGrid(tiers: readonly Tier[], duration: number): Generator<string> {
  yield `File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = ${duration}\n`;
  yield `tiers? <exists>\nsize = ${tiers.length}\nitem []:\n`;
  for (const [i, { name, intervals }] of tiers.entries()) {
    const filled = [...intervals, { start: duration, end: duration, text: '' }]
      .flatMap((interval, at) => [
        { start: intervals[at - 1]?.end ?? 0, end: interval.start, text: '' },
        interval,
      ])
      .filter(({ start, end }) => end > start);
    yield `    item [${i + 1}]:\n        class = "IntervalTier"\n        name = ${quoted(name)}\n`;
    yield `        xmin = 0\n        xmax = ${duration}\n        intervals: size = ${filled.length}\n`;
    for (const [at, { start, end, text }] of filled.entries()) {
      yield `        intervals [${at + 1}]:\n            xmin = ${start}\n            xmax = ${end}\n`;
      yield `            text = ${quoted(text)}\n`;
    }
  }
}
