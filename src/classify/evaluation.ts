// Scores predictions against known labels.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import type { Label, Matrix } from '../core/types.js';
import { argmax } from '../frames/matrix.js';
import type { LabelColumns } from './label-columns.js';
import { type EncodedLabels, compareLabels } from './labels.js';

/** A confusion matrix of this many labels takes 800 MB. */
const MOST_CONFUSED = 10_000;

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
  /** Built when first read: it grows with the square of the number of labels, of which it takes 10,000. */
  readonly confusion: Confusion<L>;
  predictions: L[];
}

export interface Truth<L extends Label> extends EncodedLabels<L> {
  /** The column of each true class, or -1; absent unless the labels stand for columns. */
  columns?: number[];
}

/**
 * The true labels in the model's own terms: 7 for "7", or a column's number for its name. `own` says how the model's
 * labels stand for columns, and `theirs` how the true ones do.
 */
export function matchTruth<L extends Label>(
  { classes: truth, codes }: EncodedLabels<Label>,
  classes: readonly L[],
  own?: LabelColumns,
  theirs?: () => LabelColumns | undefined,
): Truth<L> {
  const byText = new Map(classes.map((label) => [String(label), label]));
  if (truth.some((label) => byText.has(String(label)))) {
    const matched = truth.map((label) => byText.get(String(label)) ?? (label as L));
    return { classes: matched, codes, columns: own?.plausible ? matched.map(own.columnOf) : undefined };
  }
  const numbering = own?.plausible ? theirs?.() : undefined;
  if (!numbering?.plausible) {
    throw new EarshotError(
      `none of the labels, such as ${quote(truth[0])}, is among the model's, such as ${quote(classes[0])}; use the same names for both`,
    );
  }
  const byColumn = new Map(classes.map((label) => [own!.columnOf(label), label]));
  const columns = truth.map(numbering.columnOf);
  return { classes: columns.map((column, i) => byColumn.get(column) ?? (truth[i] as L)), codes, columns };
}

function emptyConfusion<L extends Label>(all: readonly L[]): Confusion<L> & { places: Map<L, number> } {
  const labels = [...new Set(all)].toSorted(compareLabels);
  if (labels.length > MOST_CONFUSED) {
    throw new EarshotError(
      `a confusion matrix may have ${formatCount(MOST_CONFUSED)} labels, but there are ${formatCount(labels.length)}; count the pairs of true and predicted labels instead`,
      { code: 'LIMIT_EXCEEDED' },
    );
  }
  const places = new Map(labels.map((label, place) => [label, place]));
  return { labels, counts: labels.map(() => labels.map(() => 0)), places };
}

export function confusionOf<L extends Label>(
  classes: readonly L[],
  truth: EncodedLabels<L>,
  predictions: readonly L[],
): Confusion<L> {
  const { labels, counts, places } = emptyConfusion([...classes, ...truth.classes]);
  for (const [row, label] of predictions.entries())
    counts[places.get(truth.classes[truth.codes[row]])!][places.get(label)!]++;
  return { labels, counts };
}

export function sumConfusions(confusions: readonly Confusion[]): Confusion {
  const { labels, counts, places } = emptyConfusion(confusions.flatMap((own) => own.labels));
  for (const own of confusions) {
    const at = own.labels.map((label) => places.get(label)!);
    own.counts.forEach((row, i) => row.forEach((count, j) => (counts[at[i]][at[j]] += count)));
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
