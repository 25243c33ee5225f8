// Cross-validation, for frames and for segments. Neighbouring frames are nearly copies, so a fold takes long runs.

import type { EarshotError } from '../core/errors.js';
import { type OptionTypes, checkChoice, checkInteger, invalidOption, option } from '../core/options.js';
import type { RowRange, Utterance } from '../core/types.js';
import { lengthOf } from '../frames/segments.js';

export const FOLD_UNITS = ['speaker', 'utterance', 'block'] as const;
export type FoldUnit = (typeof FOLD_UNITS)[number];

const USUAL_FOLDS = 10;

export interface FoldOptions {
  /** Default 10, or one for each speaker or utterance if there are fewer. */
  folds?: number;
  /** What stays together. Default: the first of these that there are two of. A block is a run of rows. */
  foldBy?: FoldUnit;
}

export const FOLD_OPTIONS: OptionTypes<FoldOptions> = { folds: 'number', foldBy: 'string' };

export interface Fold {
  /** The items that it holds out, in order, and those of them that are classified. */
  held: RowRange[];
  tested: RowRange[];
}

export interface Folds {
  foldBy: FoldUnit;
  folds: Fold[];
  /** The items that are classified, in all folds. */
  sample: number;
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
    ...(groups > 1 ? [`ask for at most ${groups} with ${option('folds')}`] : []),
    ...(groups === 0 ? [`give each utterance's rows and speaker with ${option('utterances')}`] : []),
    foldBy === 'block'
      ? 'give more rows'
      : `set ${option('foldBy', FOLD_UNITS[FOLD_UNITS.indexOf(foldBy) + 1])}`,
  ];
  const count = groups === 1 ? `is 1 ${unit}` : `are ${groups || 'no'} ${unit}s`;
  return invalidOption(`there ${count}, too few for ${folds} folds; ${mends.join(', or ')}`);
}

/** Folds of `rows` items, which are frames or segments. `sample` chooses the items of a fold to classify. */
export function makeFolds(
  utterances: readonly Utterance[],
  rows: number,
  options: FoldOptions,
  sample: (held: RowRange[], foldBy: FoldUnit) => RowRange[],
): Folds {
  const asked = checkInteger('folds', options.folds ?? USUAL_FOLDS, 2, 1000);
  const foldBy = options.foldBy
    ? checkChoice('foldBy', options.foldBy, FOLD_UNITS)
    : (FOLD_UNITS.find((unit) => groupsOf(unit, utterances, rows, asked).length > 1) ?? 'block');
  const groups = groupsOf(foldBy, utterances, rows, asked);
  if (groups.length < (options.folds ?? 2)) throw tooFew(foldBy, groups.length, asked);
  const bins = Array.from({ length: Math.min(asked, groups.length) }, () => ({
    rows: 0,
    own: [] as RowRange[][],
  }));
  for (const group of groups.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    const lightest = bins.reduce((a, b) => (b.rows < a.rows ? b : a));
    lightest.rows += lengthOf(group);
    lightest.own.push(group);
  }
  const folds = bins.map(({ own }) => {
    const held = own.flat().toSorted((a, b) => a.start - b.start);
    return { held, tested: sample(held, foldBy) };
  });
  return { foldBy, folds, sample: lengthOf(folds.flatMap(({ tested }) => tested)) };
}

/** The items that a fold learns from, rising. */
export function itemsOutside({ held }: Fold, count: number): Int32Array {
  const kept = new Int32Array(count - lengthOf(held));
  let [at, item] = [0, 0];
  for (const { start, end } of [...held, { start: count, end: count }]) {
    while (item < start) kept[at++] = item++;
    item = end;
  }
  return kept;
}

/** Each candidate's accuracy, from the items that it got right in each fold, and the place of the first of the best. */
export function poolFolds(
  { sample }: Folds,
  right: ArrayLike<number>[],
): { accuracies: number[]; best: number } {
  const accuracies = Array.from(right[0], (_, i) => right.reduce((sum, own) => sum + own[i], 0) / sample);
  return {
    accuracies,
    best: accuracies.reduce((best, accuracy, i) => (accuracy > accuracies[best] ? i : best), 0),
  };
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

/** The ranges, cut into pieces of at most `most` items. */
export function inPieces(ranges: readonly RowRange[], most: number): RowRange[] {
  return ranges.flatMap(({ start, end }) =>
    Array.from({ length: Math.ceil((end - start) / most) }, (_, i) => ({
      start: start + i * most,
      end: Math.min(end, start + (i + 1) * most),
    })),
  );
}
