// The words of English numbers, and what a reading of them is.

export type NumberKind =
  | 'cardinal'
  | 'decimal'
  | 'ordinal'
  | 'year'
  | 'decade'
  | 'quarter'
  | 'date'
  | 'time'
  | 'money'
  | 'percent'
  | 'digits';

export interface Reading {
  kind: NumberKind;
  /**
   * The same however the number was spoken or written. A quantity is an exact decimal ("1500000", "-0.9"), a time is
   * "9:05", and a date is "2020-03-31", or "03-31" with no year. A string of digits keeps its leading zeros.
   */
  value: string;
  /** A currency sign, "%", "am", "pm" or "o'clock". */
  unit?: string;
  /** As an editor would write it in digits: "$1.5 million". Digits in the input keep their form. */
  written: string;
}

export interface NumberSpan extends Reading {
  /** The index of the first word, and of the word after the last. */
  start: number;
  end: number;
  /** The words have another reading, as other numbers or as prose. This one is only the likeliest. */
  ambiguous: boolean;
}

const list = (words: string): string[] => words.split(' ');

/** The words for 0 to 19, then for the tens from 20 to 90. */
export const CARDINALS: readonly string[] = /* @__PURE__ */ list(
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
    'eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety',
);
/** The word at index i stands for 1000 to the power i + 1. */
export const SCALES: readonly string[] = /* @__PURE__ */ list('thousand million billion trillion');
export const MONTHS: readonly string[] = /* @__PURE__ */ list(
  'january february march april may june july august september october november december',
);
/** Each currency sign's name for one and for several. */
export const CURRENCIES: Readonly<Record<string, readonly [string, string]>> = {
  $: ['dollar', 'dollars'],
  '€': ['euro', 'euros'],
  '£': ['pound', 'pounds'],
  '¥': ['yen', 'yen'],
};

const IRREGULAR: Readonly<Record<string, string>> = {
  one: 'first',
  two: 'second',
  three: 'third',
  five: 'fifth',
  eight: 'eighth',
  nine: 'ninth',
  twelve: 'twelfth',
};

export function ordinalWord(cardinal: string): string {
  return IRREGULAR[cardinal] ?? `${cardinal.replace(/y$/, 'ie')}th`;
}

export function pluralWord(cardinal: string): string {
  return `${cardinal.replace(/y$/, 'ie')}s`;
}

export interface NumberWord {
  value: number;
  form: 'cardinal' | 'ordinal' | 'plural';
}

function numberWords(): Map<string, NumberWord> {
  const words = new Map<string, NumberWord>();
  const add = (word: string, value: number): void => {
    words.set(word, { value, form: 'cardinal' }).set(ordinalWord(word), { value, form: 'ordinal' });
    if (value < 100 && value >= 10 && value % 10 === 0)
      words.set(pluralWord(word), { value, form: 'plural' });
  };
  CARDINALS.forEach((word, i) => add(word, i < 20 ? i : 10 * (i - 18)));
  add('hundred', 100);
  SCALES.forEach((word, i) => add(word, 1000 ** (i + 1)));
  return words;
}

export const NUMBER_WORDS: ReadonlyMap<string, NumberWord> = /* @__PURE__ */ numberWords();
