// Segments as a job's result.

import { invalidOption } from '../core/options.js';
import type { Matrix, Segment, Utterance } from '../core/types.js';
import { inPieces } from '../formats/results/tables.js';
import { type SegmentFileOptions, writeSegments } from '../formats/segments/write.js';
import { utteranceAt } from '../frames/segments.js';
import { wholeUtterance } from './posteriorgram.js';
import { type Result, extensionOf, separatorFor } from './results.js';
import { fileNameOf } from './segments.js';

export const EACH = '{utterance}';
const FORMATS: Record<string, SegmentFileOptions['format']> = { '.ctm': 'ctm', '.textgrid': 'textgrid' };

export function isTimedFormat(path?: string): boolean {
  return extensionOf(path) in FORMATS;
}

/** The posteriors that segments lie in. Without utterances they are one, named after `path`. */
interface Source extends Pick<Matrix, 'utterances' | 'frameShift'> {
  path: string;
  totalRows: number;
}

export function segmentResults(path: string, segments: Segment[], source: Source): Result[] {
  if (/^\.np[yz]$/.test(extensionOf(path)))
    throw invalidOption(`${path}: segments go to .tsv, .csv, .ctm or .TextGrid`);
  const named = new Set(segments.map(({ utterance }) => utterance));
  const whole = wholeUtterance(source.path, source.totalRows);
  const {
    frameShift,
    utterances = [{ ...whole, id: (named.size === 1 && segments[0].utterance) || whole.id }],
  } = source;
  const options = {
    format: FORMATS[extensionOf(path)] ?? 'table',
    separator: separatorFor(path),
    frameShift,
  };
  // Formatted whole, so that a label which the format cannot hold stops the job before any output.
  const format = (own: Segment[], within: Utterance[]): string[] => [
    ...inPieces(writeSegments(own, { ...options, utterances: within })),
  ];
  if (!path.includes(EACH)) return [[path, format(segments, utterances)]];
  const groups = utterances.map((): Segment[] => []);
  for (const segment of segments) groups[utteranceAt(utterances, segment.start)].push(segment);
  return utterances.map((own, i): Result => [
    path.replaceAll(EACH, () => fileNameOf(own.id)),
    format(groups[i], [own]),
  ]);
}
