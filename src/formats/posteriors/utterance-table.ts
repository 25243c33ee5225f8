// Tables that say which rows of a matrix belong to which utterance.

import { quote } from '../../core/errors.js';
import type { Utterance } from '../../core/types.js';
import type { ByteReader, Bytes } from '../../core/byte-reader.js';
import { parseNumber } from '../numbers.js';
import { Table, lineError } from '../table.js';

export const UTTERANCE_NAMES = ['utterance', 'utt', 'utterance_id', 'utt_id', 'id', 'key'];

/** Finds the utterances of a table that names one on each row. */
export class UtteranceRuns {
  private readonly runs: Utterance[] = [];

  get current(): Utterance {
    return this.runs[this.runs.length - 1];
  }

  /** Counts a row, and returns whether it starts a run. */
  add(id: string): boolean {
    const start = this.current?.end ?? 0;
    const starts = this.current?.id !== id;
    if (starts) this.runs.push({ id, start, end: start + 1 });
    else this.current.end++;
    return starts;
  }

  /** Nothing if the rows are shuffled, or if each has a name of its own: then they are no runs of speech. */
  finish(): Utterance[] | undefined {
    const { runs } = this;
    const inOrder = new Set(runs.map(({ id }) => id)).size === runs.length && runs.every(({ id }) => id);
    return inOrder && runs.length < this.current?.end ? runs : undefined;
  }
}

/** A whole number, perhaps as a spreadsheet shows it: 1478, 1478.0, 1.478E+03, 1,478 or 1 478. */
export function parseRowNumber(cell: string, line: number, otherMend = ''): number {
  if (/e/i.test(cell) && Number.isSafeInteger(parseNumber(cell)) && cell[0] !== '-')
    return parseNumber(cell)!;
  const digits = /^(\d+|[1-9]\d{0,2}(?:[,.'’\s]\d{3})+)(?:[.,]0{1,2})?$/.exec(cell)?.[1];
  if (!digits)
    throw lineError(
      line,
      `has ${quote(cell)} for a row number; give whole numbers, counted from 0${otherMend}`,
    );
  return Number(digits.replace(/\D/g, ''));
}

/** Columns `utterance`, `start`, `end` and, if there is one, `speaker`. Rows may come in any order. */
export function readUtterances(input: Bytes | ByteReader): Utterance[] {
  const fields = {
    id: UTTERANCE_NAMES,
    start: ['start'],
    end: ['end'],
    speaker: ['speaker', 'spk', 'speaker_id'],
  };
  const utterances = Array.from(
    new Table(input).records(fields, ['id', 'start', 'end']),
    ({ id, start, end, speaker, line }) => ({
      id,
      start: parseRowNumber(start, line),
      end: parseRowNumber(end, line),
      ...(speaker && { speaker }),
    }),
  );
  return utterances.toSorted((a, b) => a.start - b.start || a.end - b.end);
}
