// Padded batches, as networks give them: batch × frames × classes, and batch × frames of labels.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import type { Label, Labels, Matrix, RowRange } from '../../core/types.js';
import { type Lengths, batchUtterances, rowCount } from '../../frames/matrix.js';
import { option } from '../../core/options.js';
import type { RowChoice } from './matrix-builder.js';

export const ONE_LABEL_A_ROW = 'give one label for each row, as with .argmax(axis=1)';

export interface BatchOptions extends RowChoice {
  /** The frames in each item of a padded batch. The padding is cut off, and the items become utterances. */
  lengths?: Lengths;
}

/** Which of an array's rows to read, and what the matrix of them is to say of itself. */
interface ChosenRows extends Pick<Matrix, 'dims' | 'utterances' | 'paddedLength' | 'totalRows'> {
  ranges: RowRange[];
  notes: string[];
  lengths?: Lengths;
}

export function sumOf(lengths: Lengths): number {
  return Array.from(lengths, Number).reduce((sum, length) => sum + length, 0);
}

/** `shape` has two axes or three. With two, `lengths` add up to the rows, or the rows are a flattened batch. */
export function chooseRows(shape: readonly number[], { only, lengths }: BatchOptions): ChosenRows {
  const batch = shape.length === 3;
  const rows = batch ? shape[0] * shape[1] : shape[0];
  const chosen = ({ start, end }: RowRange, shift = 0): RowRange[] => {
    const [from, to] = [Math.max(start, only?.start ?? 0), Math.min(end, only?.end ?? end)];
    return from < to ? [{ start: from + shift, end: to + shift }] : [];
  };
  const whole = { ranges: chosen({ start: 0, end: rows }), notes: [], ...(only && { totalRows: rows }) };
  if (!lengths && !batch) return whole;
  // A batch whose frames may lie along the last axis is left whole, for a Posteriorgram to turn and then cut.
  const longest = lengths && Array.from(lengths, Number).reduce((most, length) => Math.max(most, length), 0);
  const turned =
    batch && longest !== shape[1] && (longest === shape[2] || (longest! > shape[1] && longest! < shape[2]));
  if (!only && (!lengths || turned)) return { ...whole, dims: shape, ...(lengths && { lengths }) };

  const items = batch ? shape[0] : lengths!.length;
  if (!batch && sumOf(lengths!) === rows)
    return { ...whole, utterances: batchUtterances(items, rows, lengths) };
  const frames = batch ? shape[1] : rows / items;
  if (!Number.isInteger(frames)) {
    throw new EarshotError(
      `${option('lengths')} do not add up to its ${formatCount(rows)} rows, and those are no batch of ${formatCount(items)} equal items; give the lengths made for it`,
    );
  }
  const utterances = batchUtterances(items, frames, lengths);
  const kept = utterances.at(-1)?.end ?? 0;
  return {
    ranges: utterances.flatMap((own, item) => chosen(own, item * frames - own.start)),
    notes:
      kept < rows ? [`cut ${formatCount(rows - kept)} ${rows - kept > 1 ? 'rows' : 'row'} of padding`] : [],
    utterances,
    paddedLength: frames,
    ...(only && { totalRows: kept }),
  };
}

/** Labels that are padded as a batch is, cut to the matrix's utterances. Any others are returned as they are. */
export function cutLabels({ values, dims }: Labels, matrix: Matrix): ArrayLike<Label> {
  const { utterances, paddedLength, totalRows = rowCount(matrix) } = matrix;
  const [items, frames] = dims ?? [values.length / paddedLength!, paddedLength!];
  const mismatch = (): EarshotError =>
    new EarshotError(
      `its shape is (${items}, ${frames}), which is not the posteriors' batch × frames; ${ONE_LABEL_A_ROW}`,
    );
  if (!dims && (values.length === totalRows || !Number.isInteger(items))) return values;
  if (matrix.dims?.length === 3) {
    if (items === matrix.dims[0] && matrix.dims.includes(frames, 1)) return values;
    throw mismatch();
  }
  if (frames !== (paddedLength ?? frames)) throw mismatch();
  // A shard has only some of the items, and knows them by their numbers.
  const numbered =
    totalRows !== rowCount(matrix) && utterances?.every(({ id }) => /^\d+$/.test(id) && Number(id) < items);
  if (!numbered && utterances?.length !== items) {
    if (!dims || values.length === totalRows) return values;
    throw mismatch();
  }
  const cut: Label[] = [];
  for (const [place, { id, start, end }] of utterances!.entries()) {
    if (end - start > frames)
      throw new EarshotError(
        `utterance ${quote(id)} has ${formatCount(frames)} labels for ${formatCount(end - start)} frames; ${ONE_LABEL_A_ROW}`,
      );
    const first = (numbered ? Number(id) : place) * frames;
    for (let at = first; at < first + end - start; at++) cut.push(values[at]);
  }
  return cut;
}
