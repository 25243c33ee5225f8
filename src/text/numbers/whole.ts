// Whole numbers in words. Each reader takes the words and an index, and gives what starts there, if anything.

import { NUMBER_WORDS, type NumberWord } from './vocabulary.js';

export type Words = readonly string[];

export interface Whole extends NumberWord {
  end: number;
  ambiguous?: boolean;
}

/** The value of a cardinal word, or NaN, which fails every comparison. */
export function cardinalAt(words: Words, at: number): number {
  const word = NUMBER_WORDS.get(words[at]);
  return word?.form === 'cardinal' ? word.value : NaN;
}

export function digitAt(words: Words, at: number): number {
  const value = words[at] === 'oh' || words[at] === 'o' ? 0 : cardinalAt(words, at);
  return value < 10 ? value : NaN;
}

/** Whether the words are like "third quarter", whose ordinal is no part of a number before it. */
function isPeriod(words: Words, at: number): boolean {
  const word = NUMBER_WORDS.get(words[at]);
  return (
    word?.form === 'ordinal' && word.value <= 4 && (words[at + 1] === 'quarter' || words[at + 1] === 'half')
  );
}

/** 1 to 99. */
export function readTens(words: Words, at: number): Whole | undefined {
  const first = NUMBER_WORDS.get(words[at]);
  if (!first || first.value === 0 || first.value > 99) return undefined;
  const next = first.value >= 20 && first.form === 'cardinal' && NUMBER_WORDS.get(words[at + 1]);
  return next && next.value > 0 && next.value < 10 && !isPeriod(words, at + 1)
    ? { value: first.value + next.value, form: next.form, end: at + 2 }
    : { value: first.value, form: first.form, end: at + 1 };
}

/** The last two digits of a year or a time: "oh five", "nineteen", "eighties". */
export function readPair(words: Words, at: number): Whole | undefined {
  if (digitAt(words, at) === 0) {
    const value = digitAt(words, at + 1);
    return value > 0 ? { value, form: 'cardinal', end: at + 2 } : undefined;
  }
  const pair = readTens(words, at);
  if (!pair || pair.value < 10) return undefined;
  if (pair.form !== 'ordinal') return pair;
  // In "twenty twenty first of all" the year stops before the ordinal.
  return pair.end === at + 2 ? { value: cardinalAt(words, at), form: 'cardinal', end: at + 1 } : undefined;
}

/** 1 to 999, and hundreds up to "ninety nine hundred ninety nine". */
function readHundreds(words: Words, at: number, leading: boolean): Whole | undefined {
  let count = readTens(words, at);
  if (!count && leading) {
    if (words[at] === 'a' && cardinalAt(words, at + 1) >= 100)
      count = { value: 1, form: 'cardinal', end: at + 1 };
    else if (words[at] === 'hundred') count = { value: 1, form: 'cardinal', end: at };
  }
  const hundred = count?.form === 'cardinal' && NUMBER_WORDS.get(words[count.end]);
  if (!count || !hundred || hundred.value !== 100) return count;
  const [value, end] = [100 * count.value, count.end + 1];
  const from = words[end] === 'and' ? end + 1 : end;
  const rest = hundred.form === 'cardinal' && !isPeriod(words, from) && readTens(words, from);
  // In "one hundred and two hundred" the "two" starts the next number.
  return rest && rest.form !== 'plural' && words[rest.end] !== 'hundred'
    ? { value: value + rest.value, form: rest.form, end: rest.end }
    : { value, form: hundred.form, end };
}

/** A cardinal or ordinal below a thousand trillion, so exact as a double; or a plural such as "nineties". */
export function readWhole(words: Words, at: number): Whole | undefined {
  if (NUMBER_WORDS.get(words[at])?.value === 0) return { ...NUMBER_WORDS.get(words[at])!, end: at + 1 };
  let whole: Whole | undefined;
  // Each group with its scale must be less than the scale before it.
  for (let from = at, limit = 1e15; ;) {
    const group = whole && isPeriod(words, from) ? undefined : readHundreds(words, from, !whole);
    if (!group || (whole && group.form === 'plural')) return whole;
    const total = whole?.value ?? 0;
    const scale = group.form === 'cardinal' && NUMBER_WORDS.get(words[group.end]);
    if (!scale || scale.value < 1000) {
      if (group.value >= limit) return whole;
      // "Five million and two" is seldom one number, and "two million twenty nineteen" never is.
      const loose = limit > 1000 && limit < 1e15 && group.value < 100;
      if (loose && (words[from - 1] === 'and' || readPair(words, group.end)))
        return { ...whole!, ambiguous: true };
      return { value: total + group.value, form: group.form, end: group.end, ambiguous: loose };
    }
    if (group.value * scale.value >= limit) {
      // "Two thousand twenty two thousand twenty one" is two years.
      const years = total === 2000 && group.value > 20 && group.value < 100 && group.value % 10 === 2;
      return years ? { value: 1998 + group.value, form: 'cardinal', end: group.end - 1 } : whole;
    }
    whole = { value: total + group.value * scale.value, form: scale.form, end: group.end + 1 };
    if (scale.form === 'ordinal') return whole;
    limit = scale.value;
    from = words[whole.end] === 'and' ? whole.end + 1 : whole.end;
  }
}
