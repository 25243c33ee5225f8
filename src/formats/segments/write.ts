// Writes segments in the formats that they are read from.

import { EarshotError, quote } from '../../core/errors.js';
import { checkChoice, checkOptions } from '../../core/options.js';
import { utteranceAt } from '../../frames/segments.js';
import type { Segment, Utterance } from '../../core/types.js';
import { TABLE_OPTIONS, type TableOptions, cellFormatter } from '../results/tables.js';
import { type FrameShift, checkFrameShift } from './read.js';
import { type Tier, writeTextGrid } from '../transcripts/textgrid.js';

export interface SegmentFileOptions extends TableOptions, FrameShift {
  format: 'table' | 'ctm' | 'textgrid';
  /** Those of the segments' matrix. Times count from the start of each. */
  utterances: readonly Utterance[];
}

function ctmField(text: string): string {
  if (/^\S+$/.test(text)) return text;
  throw new EarshotError(
    `a CTM field cannot be ${quote(text)}, since spaces part the fields; write a table or a TextGrid`,
  );
}

/** A table has both rows and times. A TextGrid has a tier for each utterance. */
export function* writeSegments(segments: readonly Segment[], options: SegmentFileOptions): Generator<string> {
  const { utterances, separator = '\t' } = checkOptions(options, {
    ...TABLE_OPTIONS,
    format: 'string',
    utterances: 'object',
    frameShift: 'number',
  });
  const format = checkChoice('format', options.format, ['table', 'ctm', 'textgrid']);
  const frameShift = checkFrameShift(options);
  const seconds = (frames: number): number => Number((frames * frameShift).toFixed(6));
  const cell = cellFormatter(separator);
  const tiers = utterances.map(({ id }): Tier => ({
    name: utterances.length > 1 ? id : 'label',
    intervals: [],
  }));
  if (format === 'table')
    yield `${['utterance', 'start', 'end', 'start_time', 'end_time', 'label'].join(separator)}\n`;
  for (const { start, end, label = '' } of format === 'table'
    ? segments
    : segments.toSorted((a, b) => a.start - b.start)) {
    const place = utteranceAt(utterances, start);
    const { id, start: first } = utterances[place];
    const [from, to] = [seconds(start - first), seconds(end - first)];
    const text = String(label);
    if (format === 'textgrid') tiers[place].intervals.push({ start: from, end: to, text });
    else if (format === 'table') yield `${[cell(id), start, end, from, to, cell(label)].join(separator)}\n`;
    else
      yield `${ctmField(id)} 1 ${from.toFixed(6).replace(/0{1,4}$/, '')} ${seconds(end - start)} ${ctmField(text)}\n`;
  }
  if (format === 'textgrid')
    yield* writeTextGrid(
      tiers,
      seconds(utterances.reduce((most, { start, end }) => Math.max(most, end - start), 1)),
    );
}
