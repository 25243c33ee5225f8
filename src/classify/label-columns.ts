// Whether labels stand for the posteriors' columns, and for which. Argmax accuracy and `mix` depend on it.

import { quote } from '../core/errors.js';
import { invalidOption, option } from '../core/options.js';
import type { Label, Matrix } from '../core/types.js';
import { argmax, rowCount, takeRows } from '../frames/matrix.js';
import type { EncodedLabels } from './labels.js';
import { Tally } from './tally.js';

const SAMPLE = 1000;
/** With fewer sampled rows a class than this, any labels could be made to fit the columns. */
const LEAST_EVIDENCE = 5;

export interface LabelColumns {
  /** A label's column, or -1. */
  columnOf(label: Label): number;
  /** False for numbers that fit the width but not the values, such as the ids of another phone table. */
  plausible: boolean;
}

/** Up to `count` rising rows, evenly spread. Each is moved a little, so that no period in the rows aliases. */
export function evenSample(rows: number, count = SAMPLE): Int32Array {
  const step = Math.max(1, rows / count);
  return Int32Array.from({ length: Math.min(rows, count) }, (_, i) => (i + ((i * Math.SQRT2) % 1)) * step);
}

/** Some rows, and the class of each. */
export type LabelledSample = () => { rows: Matrix; codes: ArrayLike<number> };

export function sampleOf(rows: Matrix, { codes }: EncodedLabels<Label>): LabelledSample {
  const sample = evenSample(rowCount(rows));
  return () => ({ rows: takeRows(rows, sample), codes: sample.map((row) => codes[row]) });
}

/**
 * Labels are columns if all are column names, or all are column numbers. Numbers count from 0 or, as Kaldi's phone
 * ids do, from 1; the rows' likeliest classes decide which.
 */
export function findLabelColumns(
  classes: readonly Label[],
  dim: number,
  names: readonly string[] | undefined,
  sample: LabelledSample,
): LabelColumns | undefined {
  const places = new Map(names?.map((name, column) => [name, column]));
  const byName = (label: Label): number => places.get(String(label)) ?? -1;
  const [fromZero, fromOne] = [0, 1].map((first) => (label: Label): number => {
    const column = /^\d+$/.test(String(label)) ? Number(label) - first : -1;
    return column < dim ? column : -1;
  });
  const fits = (columnOf: (label: Label) => number): boolean =>
    classes.every((label) => columnOf(label) >= 0);
  if (fits(byName) && (typeof classes[0] === 'string' || !fits(fromZero)))
    return { columnOf: byName, plausible: true };
  if (!fits(fromZero) && !fits(fromOne)) return undefined;

  const { rows, codes } = sample();
  const likeliest = new Map<number, number[]>();
  for (let i = 0; i < codes.length; i++)
    (likeliest.get(codes[i]) ?? likeliest.set(codes[i], []).get(codes[i])!).push(argmax(rows, i));
  // How many rows agree with their label under each numbering, and under the best of all possible ones.
  let [zero, one, best] = [0, 0, 0];
  const tally = new Tally(dim);
  for (const [code, columns] of likeliest) {
    tally.clear();
    for (const column of columns) tally.add(column, 1);
    zero += tally.votes[fromZero(classes[code])] ?? 0;
    one += tally.votes[fromOne(classes[code])] ?? 0;
    best += tally.votes[tally.winner()];
  }
  if (fits(fromOne) && one > zero && 2 * one > best) return { columnOf: fromOne, plausible: true };
  const plausible = 2 * zero >= best || codes.length < LEAST_EVIDENCE * likeliest.size;
  return fits(fromZero) ? { columnOf: fromZero, plausible } : undefined;
}

/** The column of each class, for `mix`. */
export function requireColumns(classes: readonly Label[], found?: LabelColumns): number[] {
  const columns = classes.map((label) => found?.columnOf(label) ?? -1);
  if (!columns.includes(-1)) return columns;
  throw invalidOption(
    `mix needs each label's column, but labels such as ${quote(classes[columns.indexOf(-1)])} are not all column numbers or names; name the columns with ${option('columns')}, or leave ${option('mix')} at 0`,
  );
}
