// Labels as callers give them, and as the small numbers that votes use.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { option } from '../core/options.js';
import type { Label, Matrix } from '../core/types.js';
import { isList, rowCount } from '../frames/matrix.js';
import { PADDING } from '../frames/values.js';

type FlatLabels<L extends Label> = ArrayLike<L> | BigInt64Array | BigUint64Array;
/** A label for each row. For a batch they may also be batch × frames, nested or as a tensor, padding included. */
export type LabelList<L extends Label = Label> =
  FlatLabels<L> | readonly FlatLabels<L>[] | { data: FlatLabels<L> };
export type Codes = Uint8Array | Uint16Array | Uint32Array;

export interface EncodedLabels<L extends Label> {
  /** The distinct labels, in rising order. */
  classes: L[];
  /** For each row, its label's place in `classes`. */
  codes: Codes;
}

export function allocateCodes(classes: number, rows: number): Codes {
  return new (classes <= 2 ** 8 ? Uint8Array : classes <= 2 ** 16 ? Uint16Array : Uint32Array)(rows);
}

export function compareLabels(a: Label, b: Label): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function checkLabelCount(labels: FlatLabels<Label>, rows: number): void {
  if (typeof labels === 'object' && labels?.length === rows) return;
  const count =
    typeof labels === 'object' && labels?.length !== undefined ? formatCount(labels.length) : 'no';
  throw new EarshotError(
    `there are ${count} labels for ${formatCount(rows)} rows; give exactly one label for each row`,
  );
}

export function encodeLabels<L extends Label>(labels: FlatLabels<L>, rows: number): EncodedLabels<L> {
  checkLabelCount(labels, rows);
  const places = new Map<unknown, number>();
  const arrivals = new Uint32Array(rows);
  const distinct: L[] = [];
  for (let row = 0; row < rows; row++) {
    const given = labels[row];
    let place = row > 0 && given === labels[row - 1] ? arrivals[row - 1] : places.get(given);
    if (place === undefined) {
      const label = (
        typeof given === 'bigint' && Number.isSafeInteger(Number(given)) ? Number(given) : given
      ) as L;
      if (
        (typeof label !== 'string' && !Number.isFinite(label)) ||
        typeof label !== typeof (distinct[0] ?? label)
      ) {
        throw new EarshotError(
          `the label of row ${row} is ${quote(given)}; use finite numbers throughout, or strings throughout`,
        );
      }
      places.set(given, (place = distinct.push(label) - 1));
    }
    arrivals[row] = place;
  }
  const classes = distinct.toSorted(compareLabels);
  const ranks = new Map(classes.map((label, code) => [label, code]));
  const codeOf = distinct.map((label) => ranks.get(label)!);
  const codes = allocateCodes(classes.length, rows);
  for (let row = 0; row < rows; row++) codes[row] = codeOf[arrivals[row]];
  return { classes, codes };
}

/** The labels of a matrix's frames, without those of any padding that was cut from it. */
export function encodeFrameLabels<L extends Label>(given: LabelList<L>, rows: Matrix): EncodedLabels<L> {
  const { utterances = [], paddedLength = 0 } = rows;
  let labels = ((given as { data?: unknown })?.data ?? given) as ArrayLike<L>;
  if (isList(labels?.[0])) labels = (given as ArrayLike<L>[]).flatMap((item) => Array.from(item));
  if (labels?.length === utterances.length * paddedLength && labels.length > rowCount(rows)) {
    const padded = labels;
    labels = utterances.flatMap(({ start, end }, item) =>
      Array.from({ length: end - start }, (_, frame) => padded[item * paddedLength + frame]),
    );
  }
  if (labels?.length === rows.dim && rows.dim !== rowCount(rows)) {
    throw new EarshotError(
      `there are ${formatCount(rows.dim)} labels for ${formatCount(rowCount(rows))} rows; give exactly one label for each row or, if the array is classes × frames, set ${option('transpose', true)}`,
    );
  }
  const { classes, codes } = encodeLabels(labels, rowCount(rows));
  if (classes[0] === PADDING && (classes[1] as number) >= 0) {
    throw new EarshotError(
      `the label of row ${codes.indexOf(0)} is ${PADDING}, which marks padding; cut such rows off, or give the frames in each item of the batch with ${option('lengths')}`,
      { code: 'AMBIGUOUS_INPUT' },
    );
  }
  return { classes, codes };
}

/** The labels of several runs of rows, one after another. */
export function joinLabels<L extends Label>(runs: readonly Readonly<EncodedLabels<L>>[]): EncodedLabels<L> {
  const classes = [...new Set(runs.flatMap((run) => run.classes))].toSorted(compareLabels);
  const ranks = new Map(classes.map((label, code) => [label, code]));
  const codes = allocateCodes(
    classes.length,
    runs.reduce((sum, run) => sum + run.codes.length, 0),
  );
  let first = 0;
  for (const run of runs) {
    const codeOf = run.classes.map((label) => ranks.get(label)!);
    if (codeOf.every((code, i) => code === i)) codes.set(run.codes, first);
    else for (let row = 0; row < run.codes.length; row++) codes[first + row] = codeOf[run.codes[row]];
    first += run.codes.length;
  }
  return { classes, codes };
}
