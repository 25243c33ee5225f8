// Tells the classes of a table from the columns beside them: frame numbers, times, utterances and labels.
// A name only raises the question, since a class may be called "speaker" or "time". The values settle it.

import { EarshotError, quote } from '../../core/errors.js';
import { parseNumber } from '../numbers.js';
import { type Role, roleOf } from './column-names.js';

/** The most columns at either side that may be something other than a class. */
const MOST_ASIDE = 12;
/** How far from 1 the sum of a row of rounded probabilities may be. */
const ROUNDING = 0.03;
/** What a broken cell of numbers looks like: empty, missing, an error, or with a slip or a unit in it. */
const BROKEN_NUMBER = /^$|^#[A-Z#]|^(NA|N\/A|null|None)$|^[-\dO]*[.,]\d/;

/** A sample of a table. The first `run` rows follow each other in the file, and the rest lie further on. */
export interface Sample {
  header?: string[];
  rows: string[][];
  run: number;
}

export interface Columns {
  /** The classes are columns `first` up to, and without, `end`. */
  first: number;
  end: number;
  aside: number[];
  utterance?: number;
  speaker?: number;
  frameShift?: number;
}

interface Column {
  role?: Role;
  text: boolean;
  /** All its values are whole numbers, as labels and frame numbers are. */
  whole: boolean;
  /** None is negative, and each is above the one before, except where the count starts again. */
  rising: boolean;
  /** The step by which it rises, if that is always the same. */
  step?: number;
  values: number[];
}

export function columnName(header: string[] | undefined, column: number): string {
  return `column ${header?.[column] ? quote(header[column]) : column + 1}`;
}

function describeColumn({ header, rows, run }: Sample, column: number): Column {
  const cells = rows.map((row) => row[column]);
  const role = header && roleOf(header[column]);
  const parsed = cells.map(parseNumber);
  const values = parsed.filter((value) => value !== undefined);
  const words = cells.filter(
    (cell, i) => parsed[i] === undefined && (role || (column === 0 && !header) || !BROKEN_NUMBER.test(cell)),
  );
  const text =
    2 * words.length > cells.length ||
    (role !== undefined && words.length > 0 && values.every(Number.isInteger));
  const start = values.slice(0, run);
  const steps = start
    .slice(1)
    .flatMap((value, i) => (value <= start[0] && value < start[i] ? [] : value - start[i]));
  const rising =
    !text && start[0] >= 0 && 2 * steps.length >= start.length && steps.every((step) => step > 0);
  const step = steps.reduce((sum, one) => sum + one, 0) / steps.length;
  const whole = values.every(Number.isInteger);
  // A single letter, such as t or y, is more often a class than not.
  const letter =
    header?.[column].length === 1 &&
    !text &&
    !(rising && steps.length > 1) &&
    !(whole && values.some(Boolean));
  return {
    role: letter ? undefined : role,
    text,
    whole,
    rising,
    step: rising && steps.every((one) => Math.abs(one / step - 1) < 0.01) ? step : undefined,
    values,
  };
}

/** How far the rows' sums are from 1 on average, read as probabilities, percentages or logarithms. */
function sumError(rows: number[][], first: number, end: number): number {
  const errors = rows.flatMap((row) => {
    let [sum, exponentials] = [0, 0];
    for (let c = first; c < end; c++) {
      sum += row[c] < 0 ? Infinity : row[c];
      exponentials += Math.exp(row[c]);
    }
    // Rows of padding and broken rows say nothing.
    return sum > 0 ? Math.min(...[sum, sum / 100, exponentials].map((total) => Math.abs(total - 1))) : [];
  });
  return errors.reduce((sum, error) => sum + error, 0) / errors.length;
}

/** A column, perhaps among the classes, without which the rows would sum to 1. */
function strayColumn(rows: number[][], first: number, end: number): number | undefined {
  if (rows.length < 3 || end - first < 3) return undefined;
  const totals = rows.map((row) => row.slice(first, end).reduce((sum, value) => sum + value));
  for (let c = first; c < end; c++) {
    const fits = rows.every((row, i) => Math.abs(totals[i] - row[c] - 1) < ROUNDING / 10);
    if (fits && 2 * rows.filter((row) => row[c] !== 0).length > rows.length) return c;
  }
  return undefined;
}

/** The columns that may be classes: `first` up to, and without, `end`. */
type Span = [first: number, end: number];

/** A sample with its cells as numbers. Only the outer columns are ever described. */
class Evidence {
  readonly width: number;
  readonly numbers: number[][];
  /** How many of the cells are not whole numbers. */
  readonly fractions: number;
  private readonly described: Column[] = [];

  constructor(readonly sample: Sample) {
    this.width = sample.rows[0].length;
    this.numbers = sample.rows.map((cells) => cells.map((cell) => parseNumber(cell) ?? NaN));
    this.fractions = this.numbers.reduce((count, row) => count + row.filter((value) => value % 1).length, 0);
  }

  column(c: number): Column {
    return (this.described[c] ??= describeColumn(this.sample, c));
  }

  /** The span without the outer columns that pass `test`. */
  trim([first, end]: Span, test: (c: number) => boolean): Span {
    while (first < MOST_ASIDE && end - first > 1 && test(first)) first++;
    while (this.width - end < MOST_ASIDE && end - first > 1 && test(end - 1)) end--;
    return [first, end];
  }

  doubt(c: number): never {
    throw new EarshotError(
      `${columnName(this.sample.header, c)} could be a class, or could describe the rows; rename it if it is a class, or else remove it`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  }
}

/** The best evidence is a span of columns whose rows sum to 1. Of spans that do so as closely, the widest wins. */
function spanBySums(evidence: Evidence): Span | undefined {
  const { width, numbers, fractions } = evidence;
  const suspect = (c: number): boolean => {
    const { role, text, whole, step, values } = evidence.column(c);
    const counts = whole && (fractions > 0 || values.some((value) => value > 1));
    return text || role !== undefined || (numbers.length > 1 && (step !== undefined || counts));
  };
  const [left, right] = [0, width - 1].map((edge) => {
    let count = 0;
    while (count < Math.min(MOST_ASIDE, width - 2) && suspect(Math.abs(edge - count))) count++;
    return count;
  });
  const spans: { first: number; end: number; error: number }[] = [];
  for (let first = 0; first <= left; first++) {
    for (let end = width; end >= Math.max(width - right, first + 2); end--) {
      const error = sumError(numbers, first, end);
      if (error < ROUNDING) spans.push({ first, end, error });
    }
  }
  const least = Math.min(...spans.map(({ error }) => error));
  const [best] = spans
    .filter(({ error }) => error <= 4 * least + 1e-6)
    .toSorted((a, b) => b.end - b.first - (a.end - a.first));
  return best && [best.first, best.end];
}

/** A column of zeros, such as the number of the only speaker, changes no sum. Its name and spelling may tell. */
function isZeroAside(evidence: Evidence, c: number, [first, end]: Span): boolean {
  const { header = [], rows } = evidence.sample;
  const { role, values } = evidence.column(c);
  if (!role || values.some((value) => value !== 0)) return false;
  if (role === 'index' || role === 'time') return rows.length === 1;
  const classesSpellItSo = rows.some((cells) =>
    cells.some((cell, other) => cell === '0' && other >= first && other < end && !roleOf(header[other])),
  );
  return (rows[0][c] === '0' && !classesSpellItSo) || evidence.doubt(c);
}

/** Logits and other scores have no sum, so beside them each column must speak for itself. */
function isAsideByValues(evidence: Evidence, c: number): boolean {
  const { width, fractions, sample } = evidence;
  const { role, text, whole, rising, step, values } = evidence.column(c);
  if (text) return true;
  if (role) {
    if (rising && (whole || role === 'time' || role === 'index')) return true;
    if (whole) return fractions > 0 || sample.header![c] === '' || evidence.doubt(c);
    return (
      (role === 'time' || role === 'measure') && values.every((value) => value >= 0) && evidence.doubt(c)
    );
  }
  const rows = sample.rows.length;
  if (width < 3 || rows < 2) return false;
  // The fewer the rows, the more easily a class rises evenly by chance.
  if (step !== undefined && rows > (whole && fractions > 0 ? 3 : 7)) return true;
  // Labels are never negative, except for -1 and -100, which mark padding.
  if (!whole || fractions === 0 || values.some((value) => value < 0 && value !== -1 && value !== -100))
    return false;
  const distinct = new Set(values).size;
  const numbersRows =
    c === 0 && distinct === rows && (rising || rows > 3) && values.some((value) => value > 1);
  return numbersRows || (rows > 3 && distinct > 1 && fractions > 0.7 * rows * (width - 2));
}

function findClasses(evidence: Evidence): Span {
  const summing = spanBySums(evidence);
  if (summing) return evidence.trim(summing, (c) => isZeroAside(evidence, c, summing));
  const span = evidence.trim([0, evidence.width], (c) => isAsideByValues(evidence, c));
  const stray = strayColumn(evidence.numbers, ...span);
  if (stray === undefined) return span;
  throw new EarshotError(
    `the rows sum to 1 without ${columnName(evidence.sample.header, stray)}, so it may be no class; remove it, or make the rows sum to 1 with it`,
    { code: 'AMBIGUOUS_INPUT' },
  );
}

export function findColumns(sample: Sample): Columns {
  const evidence = new Evidence(sample);
  const [first, end] = findClasses(evidence);
  const aside = [...Array(evidence.width).keys()].filter((c) => c < first || c >= end);
  const find = (test: (column: Column) => boolean): number | undefined =>
    aside.find((c) => test(evidence.column(c)));
  const time = find(({ role, step, whole }) => step !== undefined && (role ? role === 'time' : !whole));
  const perSecond = /ms\W?$/i.test(sample.header?.[time ?? -1] ?? '') ? 1000 : 1;
  const shift = time === undefined ? NaN : evidence.column(time).step! / perSecond;
  // Words in the first column, with frame numbers or times next to them, name utterances.
  const { text, role: firstRole = 'index' } = evidence.column(0);
  const keyed = first > 1 && text && firstRole === 'index' && evidence.column(1).rising;
  return {
    first,
    end,
    aside,
    utterance: find(({ role }) => role === 'utterance') ?? (keyed ? 0 : undefined),
    speaker: find(({ role }) => role === 'speaker'),
    frameShift: shift >= 1e-5 && shift < 1 ? Number(shift.toPrecision(5)) : undefined,
  };
}
