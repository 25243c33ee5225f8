// Scores predictions against known labels.

import { EarshotError, quote } from '../core/errors.js';
import type { Label, Matrix } from '../core/types.js';
import { type EncodedLabels, columnsOfClasses, compareLabels } from './labels.js';

export interface Confusion<L extends Label = Label> {
  /** The model's classes and any others among the true labels, in rising order. */
  labels: L[];
  /** `counts[i][j]` rows have the true label `labels[i]` and were predicted `labels[j]`. */
  counts: number[][];
}

export interface Evaluation<L extends Label = Label> {
  /** A fraction. */
  accuracy: number;
  /** The accuracy of taking each row's likeliest class. Null unless the labels are column numbers or names. */
  argmaxAccuracy: number | null;
  /** Built when first read: it grows with the square of the number of classes. */
  readonly confusion: Confusion<L>;
  predictions: L[];
}

export interface Truth<L extends Label> extends EncodedLabels<L> {
  /** The column of each true class, or -1; absent unless the labels stand for columns. */
  columns?: number[];
}

export function argmax({ data, dim }: Matrix, row: number): number {
  const first = row * dim;
  let best = first;
  for (let at = first + 1; at < first + dim; at++) if (data[at] > data[best]) best = at;
  return best - first;
}

/** The true classes in the model's own terms: 7 for "7", or a column's number for its name. */
export function matchClasses<L extends Label>(
  truth: readonly Label[],
  classes: readonly L[],
  dim: number,
  columns?: readonly string[],
): L[] {
  const byText = new Map(classes.map((label) => [String(label), label]));
  if (truth.some((label) => byText.has(String(label))))
    return truth.map((label) => byText.get(String(label)) ?? (label as L));
  const byColumn = new Map(
    columnsOfClasses(classes, dim, columns)?.map((column, code) => [column, classes[code]]),
  );
  const truthColumns = columnsOfClasses(truth, dim, columns);
  if (truthColumns && byColumn.size > 0)
    return truthColumns.map((column, i) => byColumn.get(column) ?? (truth[i] as L));
  throw new EarshotError(
    `none of the labels, such as ${quote(truth[0])}, is among the model's, such as ${quote(classes[0])}; use the same names for both`,
  );
}

export function matchTruth<L extends Label>(
  given: EncodedLabels<Label>,
  classes: readonly L[],
  dim: number,
  names?: readonly string[],
): Truth<L> {
  if (given.codes.length === 0) throw new EarshotError('there are no queries to score; give at least one');
  const matched = matchClasses(given.classes, classes, dim, names);
  // A true class that no exemplar has may still name a column.
  const known = columnsOfClasses(classes, dim, names);
  const columns =
    known &&
    (columnsOfClasses(given.classes, dim, names) ??
      matched.map((label) => known[classes.indexOf(label)] ?? -1));
  return { classes: matched, codes: given.codes, columns };
}

export function confusionOf<L extends Label>(
  classes: readonly L[],
  truth: EncodedLabels<L>,
  predictions: readonly L[],
): Confusion<L> {
  const labels = [...new Set([...classes, ...truth.classes])].toSorted(compareLabels);
  const places = new Map(labels.map((label, place) => [label, place]));
  const counts = labels.map(() => labels.map(() => 0));
  for (const [row, label] of predictions.entries())
    counts[places.get(truth.classes[truth.codes[row]])!][places.get(label)!]++;
  return { labels, counts };
}

export function sumConfusions(confusions: readonly Confusion[]): Confusion {
  const labels = [...new Set(confusions.flatMap((own) => own.labels))].toSorted(compareLabels);
  const counts = labels.map(() => labels.map(() => 0));
  const placeOf = new Map(labels.map((label, place) => [label, place]));
  for (const own of confusions) {
    const places = own.labels.map((label) => placeOf.get(label)!);
    own.counts.forEach((row, i) => row.forEach((count, j) => (counts[places[i]][places[j]] += count)));
  }
  return { labels, counts };
}

export function evaluate<L extends Label>(
  queries: Matrix,
  predictions: L[],
  classes: readonly L[],
  truth: Truth<L>,
): Evaluation<L> {
  let right = 0;
  let argmaxRight = 0;
  for (let row = 0; row < predictions.length; row++) {
    if (predictions[row] === truth.classes[truth.codes[row]]) right++;
    if (truth.columns && argmax(queries, row) === truth.columns[truth.codes[row]]) argmaxRight++;
  }
  let confusion: Confusion<L> | undefined;
  return {
    accuracy: right / predictions.length,
    argmaxAccuracy: truth.columns ? argmaxRight / predictions.length : null,
    get confusion() {
      return (confusion ??= confusionOf(classes, truth, predictions));
    },
    predictions,
  };
}
