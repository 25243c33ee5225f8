// Labels as callers give them, and as the small numbers that votes use.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import type { Label } from '../core/types.js';

export type LabelList<L extends Label = Label> = ArrayLike<L> | BigInt64Array | BigUint64Array;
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

export function checkLabelCount(labels: LabelList, rows: number): void {
  if (typeof labels === 'object' && labels?.length === rows) return;
  const count =
    typeof labels === 'object' && labels?.length !== undefined ? formatCount(labels.length) : 'no';
  throw new EarshotError(
    `there are ${count} labels for ${formatCount(rows)} rows; give exactly one label for each row`,
  );
}

export function encodeLabels<L extends Label>(labels: LabelList<L>, rows: number): EncodedLabels<L> {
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

/** The column that each class stands for, if all are column names or all are column numbers. */
export function columnsOfClasses(
  classes: readonly Label[],
  dim: number,
  columns?: readonly string[],
): number[] | undefined {
  const numberOf = new Map(columns?.map((name, column) => [name, column]));
  const byName = classes.map((label) => numberOf.get(String(label)) ?? -1);
  const byNumber = classes.map((label) =>
    /^\d+$/.test(String(label)) && Number(label) < dim ? Number(label) : -1,
  );
  return (typeof classes[0] === 'string' ? [byName, byNumber] : [byNumber, byName]).find(
    (found) => !found.includes(-1),
  );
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
