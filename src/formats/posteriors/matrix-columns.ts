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

export function findColumns(sample: Sample): Columns {
  const { header, rows } = sample;
  const width = rows[0].length;
  const numbers = rows.map((cells) => cells.map((cell) => parseNumber(cell) ?? NaN));
  const described = new Map<number, Column>();
  const column = (c: number): Column =>
    described.get(c) ?? described.set(c, describeColumn(sample, c)).get(c)!;
  const fractions = numbers.reduce((count, row) => count + row.filter((value) => value % 1).length, 0);
  const doubt = (c: number): never => {
    throw new EarshotError(
      `${columnName(header, c)} could be a class, or could describe the rows; rename it if it is a class, or else remove it`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  };

  let [first, end] = [0, width];
  /** Where the classes would start and end without the outer columns that pass `test`. */
  const trimmed = (test: (c: number) => boolean): [number, number] => {
    let [from, to] = [first, end];
    while (from < MOST_ASIDE && to - from > 1 && test(from)) from++;
    while (width - to < MOST_ASIDE && to - from > 1 && test(to - 1)) to--;
    return [from, to];
  };

  // The best evidence is a run of columns whose rows sum to 1. Of runs that do so as closely, the widest wins.
  const suspect = (c: number): boolean => {
    const { role, text, whole, step, values } = column(c);
    if (text || role) return true;
    return (
      rows.length > 1 &&
      (step !== undefined || (whole && (fractions > 0 || values.some((value) => value > 1))))
    );
  };
  const [left, right] = [0, width - 1].map((edge) => {
    let count = 0;
    while (count < Math.min(MOST_ASIDE, width - 2) && suspect(Math.abs(edge - count))) count++;
    return count;
  });
  const runs: { from: number; to: number; error: number }[] = [];
  for (let from = 0; from <= left; from++) {
    for (let to = width; to >= Math.max(width - right, from + 2); to--) {
      const error = sumError(numbers, from, to);
      if (error < ROUNDING) runs.push({ from, to, error });
    }
  }
  const least = Math.min(...runs.map(({ error }) => error));
  const [best] = runs
    .filter(({ error }) => error <= 4 * least + 1e-6)
    .toSorted((a, b) => b.to - b.from - (a.to - a.from));

  if (best) {
    [first, end] = [best.from, best.to];
    // A column of zeros, such as the number of the only speaker, changes no sum. Its spelling may tell.
    [first, end] = trimmed((c) => {
      const { role, values } = column(c);
      if (!role || values.some((value) => value !== 0)) return false;
      if (role === 'index' || role === 'time') return rows.length === 1;
      const zero = rows[0][c];
      const inClasses = rows.some((cells) =>
        cells.slice(best.from, best.to).some((cell, i) => cell === zero && !roleOf(header![best.from + i])),
      );
      return (zero === '0' && !inClasses) || doubt(c);
    });
  } else {
    // Logits and other scores have no sum, so each column must speak for itself.
    [first, end] = trimmed((c) => {
      const { role, text, whole, rising, step, values } = column(c);
      if (text || (role && rising && (whole || role === 'time' || role === 'index'))) return true;
      if (role && values.some((value) => value < 0) && !whole) return false;
      if (role && whole) return fractions > 0 || header![c] === '' || doubt(c);
      if (role) return (role === 'time' || role === 'measure') && doubt(c);
      if (step !== undefined && width > 2 && rows.length > (whole && fractions > 0 ? 3 : 7)) return true;
      const distinct = new Set(values).size;
      const amongFractions = fractions > 0.7 * rows.length * (end - first - 2) && fractions > 0;
      if (
        !whole ||
        width < 3 ||
        rows.length < 2 ||
        values.some((value) => value < 0 && value !== -1 && value !== -100)
      )
        return false;
      if (
        c === 0 &&
        distinct === rows.length &&
        (rising || rows.length > 3) &&
        values.some((value) => value > 1) &&
        fractions > 0
      )
        return true;
      return amongFractions && distinct > 1 && rows.length > 3;
    });
    const stray = strayColumn(numbers, first, end);
    if (stray !== undefined) {
      throw new EarshotError(
        `the rows sum to 1 without ${columnName(header, stray)}, so it may be no class; remove it, or make the rows sum to 1 with it`,
        { code: 'AMBIGUOUS_INPUT' },
      );
    }
  }

  const aside = [...Array(width).keys()].filter((c) => c < first || c >= end);
  const withRole = (role: Role): number | undefined => aside.find((c) => column(c).role === role);
  const time = aside.find(
    (c) => column(c).step && (column(c).role === 'time' || (!column(c).role && !column(c).whole)),
  );
  const shift =
    time === undefined ? NaN : column(time).step! / (/ms\W?$|milli/i.test(header?.[time] ?? '') ? 1000 : 1);
  // Words in the first column, with frame numbers or times next to them, name utterances.
  const keyed = first > 1 && column(0).text && column(1).rising && (column(0).role ?? 'index') === 'index';
  return {
    first,
    end,
    utterance: withRole('utterance') ?? (keyed ? 0 : undefined),
    speaker: withRole('speaker'),
    frameShift: shift >= 1e-5 && shift < 1 ? Number(shift.toPrecision(5)) : undefined,
  };
}
