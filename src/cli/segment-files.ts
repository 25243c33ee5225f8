// Segments as a command's result.

import { EarshotError } from '../core/errors.js';
import { inPieces } from '../formats/results/tables.js';
import { type SegmentFileOptions, writeSegments } from '../formats/segments/write.js';
import { fileNameOf } from '../node/segments.js';
import { utteranceAt } from '../frames/segments.js';
import type { Matrix, Segment } from '../core/types.js';
import { wholeUtterance } from './posterior-files.js';
import { type Result, checkOverwrites, extensionOf, separatorFor } from './print.js';

export const EACH = '{utterance}';
const FORMATS: Record<string, SegmentFileOptions['format']> = { '.ctm': 'ctm', '.textgrid': 'textgrid' };

export const SEGMENT_OUTPUTS = `.tsv, .csv, .ctm or .TextGrid; ${EACH} in the name makes a file for each`;

export function isTimedFormat(path?: string): boolean {
  return extensionOf(path) in FORMATS;
}

interface Source {
  matrix: Matrix;
  /** The matrix's file, which names it if it has no utterances, and the command's other inputs. */
  inputs: [string, ...(string | undefined)[]];
  frameShift?: number;
}

export function segmentResults(
  path: string | undefined,
  segments: Segment[],
  { matrix, inputs, frameShift }: Source,
): Result[] {
  if (/^\.np[yz]$/.test(extensionOf(path)))
    throw new EarshotError(`${path}: segments go to ${SEGMENT_OUTPUTS.split(';')[0]}`);
  const named = new Set(segments.map(({ utterance }) => utterance));
  const whole = wholeUtterance(inputs[0], matrix);
  const utterances = matrix.utterances ?? [
    { ...whole, id: (named.size === 1 && segments[0].utterance) || whole.id },
  ];
  const options = {
    format: FORMATS[extensionOf(path)] ?? 'table',
    separator: separatorFor(path),
    frameShift,
  };
  // Formatted whole, so that a label which the format cannot hold stops the command before any output.
  const format = (own: Segment[], within: typeof utterances): string[] => [
    ...inPieces(writeSegments(own, { ...options, utterances: within })),
  ];
  if (!path?.includes(EACH)) return [[path, format(segments, utterances)]];
  const groups = utterances.map((): Segment[] => []);
  for (const segment of segments) groups[utteranceAt(utterances, segment.start)].push(segment);
  const results = utterances.map((own, i): Result => [
    path.replaceAll(EACH, () => fileNameOf(own.id)),
    format(groups[i], [own]),
  ]);
  checkOverwrites(
    inputs,
    results.map(([file]) => file),
  );
  return results;
}
