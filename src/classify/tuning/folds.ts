// Folds for cross-validation. Neighbouring frames are nearly copies, so a fold takes long runs of rows.

import { EarshotError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import type { RowRange, Utterance } from '../../core/types.js';

export const FOLD_UNITS = ['speaker', 'utterance', 'block'] as const;
export type FoldUnit = (typeof FOLD_UNITS)[number];

const USUAL_FOLDS = 10;

export interface FoldOptions {
  /** Default 10, or one for each speaker or utterance if there are fewer. */
  folds?: number;
  /** What stays together. Default: the first of these that there are two of. A block is a run of rows. */
  foldBy?: FoldUnit;
}

export interface Folds {
  foldBy: FoldUnit;
  /** The rows of each fold, in order. */
  ranges: RowRange[][];
}

export function lengthOf(ranges: readonly RowRange[]): number {
  return ranges.reduce((sum, { start, end }) => sum + end - start, 0);
}

function groupsOf(
  foldBy: FoldUnit,
  utterances: readonly Utterance[],
  rows: number,
  folds: number,
): RowRange[][] {
  if (foldBy === 'block') {
    const count = Math.min(folds, rows);
    const edge = (i: number): number => Math.floor((i * rows) / count);
    return Array.from({ length: count }, (_, i) => [{ start: edge(i), end: edge(i + 1) }]);
  }
  const groups = new Map<string, RowRange[]>();
  for (const { id, speaker, start, end } of utterances) {
    const name = foldBy === 'speaker' ? speaker : id;
    if (name === undefined) return [];
    if (end > start) (groups.get(name) ?? groups.set(name, []).get(name)!).push({ start, end });
  }
  return [...groups.values()];
}

function tooFew(foldBy: FoldUnit, groups: number, folds: number): EarshotError {
  const unit = foldBy === 'block' ? 'row' : foldBy;
  const mends = [
    ...(groups > 1 ? [`ask for at most ${groups} (--folds)`] : []),
    ...(groups === 0 ? [`give each utterance's rows and speaker (--utterances)`] : []),
    foldBy === 'block'
      ? 'give more rows'
      : `fold by ${FOLD_UNITS[FOLD_UNITS.indexOf(foldBy) + 1]} (--fold-by)`,
  ];
  const count = groups === 1 ? `is 1 ${unit}` : `are ${groups || 'no'} ${unit}s`;
  return new EarshotError(`there ${count}, too few for ${folds} folds; ${mends.join(', or ')}`);
}

export function makeFolds(utterances: readonly Utterance[], rows: number, options: FoldOptions): Folds {
  const asked = checkInteger('folds', options.folds ?? USUAL_FOLDS, 2, 1000);
  const foldBy = options.foldBy
    ? checkChoice('foldBy', options.foldBy, FOLD_UNITS)
    : (FOLD_UNITS.find((unit) => groupsOf(unit, utterances, rows, asked).length > 1) ?? 'block');
  const groups = groupsOf(foldBy, utterances, rows, asked);
  if (groups.length < (options.folds ?? 2)) throw tooFew(foldBy, groups.length, asked);
  const folds = Array.from({ length: Math.min(asked, groups.length) }, () => ({
    rows: 0,
    own: [] as RowRange[][],
  }));
  for (const group of groups.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    const lightest = folds.reduce((a, b) => (b.rows < a.rows ? b : a));
    lightest.rows += lengthOf(group);
    lightest.own.push(group);
  }
  return { foldBy, ranges: folds.map(({ own }) => own.flat().toSorted((a, b) => a.start - b.start)) };
}

/** Evenly spaced ranges that hold about `share` of the rows, and at least one. */
export function sampleRanges<R extends RowRange>(ranges: readonly R[], share: number): R[] {
  let owed = 0;
  const taken = ranges.filter(({ start, end }) => {
    owed += share * (end - start);
    if (owed < (end - start) / 2) return false;
    owed -= end - start;
    return true;
  });
  return taken.length > 0 ? taken : ranges.slice(ranges.length >> 1, (ranges.length >> 1) + 1);
}
