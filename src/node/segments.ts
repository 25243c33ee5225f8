// Segments by path.

import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { EarshotError, within } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import { type SegmentOptions, readSegments } from '../formats/segments/read.js';
import { checkSegments } from '../frames/segments.js';
import type { Matrix, Segment } from '../core/types.js';
import { statsOf } from './file-use.js';
import { onPath, withFile } from './input.js';

const TEXTGRID = /\.textgrid(\.gz)?$/i;

/** An utterance's id as a file name that stays in its folder. */
export function fileNameOf(id: string): string {
  return id.replace(
    /^\.|[%/\\:*?"<>|\p{Cc}]/gu,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** Reads a table, a CTM, a TextGrid, or a folder of TextGrids. A TextGrid is named after its utterance. */
export function loadSegments(path: string, matrix: Matrix, options: SegmentOptions = {}): Segment<string>[] {
  const { frameShift = matrix.frameShift } = checkOptions(options, {
    tier: 'string',
    utterance: 'string',
    frameShift: 'number',
  });
  const ids = new Map(matrix.utterances?.map(({ id }) => [fileNameOf(id), id]));
  const load = (file: string): Segment<string>[] => {
    const stem = basename(file).replace(/\.\w+(\.gz)?$/, '');
    return withFile(file, (bytes) =>
      readSegments(bytes, matrix, { utterance: ids.get(stem) ?? stem, ...options, frameShift }),
    );
  };
  if (!statsOf(path)?.isDirectory()) return load(path);
  const names = onPath(path, () => readdirSync(path, { recursive: true, encoding: 'utf8' }))
    .filter((name) => TEXTGRID.test(name) && !basename(name).startsWith('._'))
    .toSorted();
  if (names.length === 0) throw new EarshotError(`${path}: the folder holds no TextGrid; name a file`);
  const files = names.map((name) => load(join(path, name)));
  const owners = files.flatMap((segments, file) => segments.map(() => names[file]));
  within(path, () => checkSegments(files.flat(), matrix, (i) => `a segment of ${owners[i]}`));
  return files.flat();
}
