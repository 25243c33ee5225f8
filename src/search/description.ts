// What an index knows besides its rows, and its sections in the model file.

import { EarshotError } from '../core/errors.js';
import { type ModelReader, type Section, damagedModel, jsonSection } from '../core/model-file.js';
import { checkChoice, checkInteger } from '../core/options.js';
import type { Input, Shard, Utterance } from '../core/types.js';
import { toOffsets } from '../frames/context.js';
import { checkColumns, checkUtterances } from '../frames/matrix.js';
import { MAX_DIM, checkFrameShift } from '../frames/posteriorgram.js';
import { INPUTS, METRICS } from '../frames/row-buffer.js';
import type { KeptBuckets, LevelStatistics } from './buckets.js';
import { kindOf } from './kinds.js';
import { type Part, type PartRange, type Space, areCounts, endOf } from './part.js';

export const MAX_ROWS = 2 ** 31 - 1;

export interface ExemplarShard extends Shard {
  /** The id of its first row, and the rows of all shards. */
  firstId: number;
  total: number;
  /** What all shards of one job have in common, by name. */
  job: Record<string, unknown>;
}

export interface Description extends Space {
  minBucketSize: number;
  input: Input;
  levels: LevelStatistics[];
  columns?: string[];
  frameShift?: number;
  blank?: number;
  utterances?: Utterance[];
  /** Of an index that holds one shard of the exemplars. */
  shard?: ExemplarShard;
  /** Whether it is a shard, or was merged from shards. It then has no buckets. */
  exactOnly?: boolean;
}

export interface Contents {
  description: Description;
  kept: KeptBuckets;
  parts: Part[];
}

function check(description: Description, shapes: PartRange[]): void {
  const { dim, input, metric, levels, utterances, columns, frameShift, blank, shard } = description;
  checkInteger('dim', dim, 2, MAX_DIM);
  checkInteger('bits', levels.length, 1, 4);
  for (const { buckets } of levels) checkInteger('buckets', buckets, 0, MAX_ROWS);
  checkChoice('input', input, INPUTS);
  checkChoice('metric', metric, METRICS);
  checkFrameShift(frameShift ?? 1);
  checkInteger('blank', blank ?? 0, 0, dim - 1);
  const rows = checkInteger('rows', endOf(shapes.at(-1)!), 1, MAX_ROWS);
  if (kindOf(description).needsUtterances || utterances !== undefined) checkUtterances(utterances!, rows);
  if (columns) checkColumns([...columns], dim);
  if (!shard) return;
  checkInteger('shard', shard.index, 1, checkInteger('shards', shard.count, 1, MAX_ROWS));
  checkInteger('firstId', shard.firstId, 0, checkInteger('total', shard.total, 1, MAX_ROWS) - rows);
}

/** Checks what a model file says of its parts, and returns the least bytes that they take there. */
function storedBytes(shapes: PartRange[], space: Space): number {
  let [rows, bytes] = [0, 0];
  for (const shape of shapes) {
    const { firstId, size, removed = 0 } = shape ?? {};
    const sound = firstId === rows && areCounts(size, size - 1, removed, size - removed);
    bytes += sound ? kindOf(space).storedBytes(shape, space) : NaN;
    rows += size;
  }
  if (Number.isNaN(bytes)) throw damagedModel('its parts are malformed');
  return bytes;
}

function readDescription(reader: ModelReader): { description: Description; shapes: PartRange[] } {
  reader.expectKind('index', 'an index or a classifier of posteriors');
  const { parts: shapes, ...stored } = reader.json<Description & { parts: PartRange[] }>('index') ?? {};
  // Version 1 had neither a metric nor context.
  const description = { ...stored, metric: stored.metric ?? 'cosine' };
  try {
    description.context = toOffsets(stored.context);
    check(description, shapes);
  } catch (error) {
    if (error instanceof EarshotError || error instanceof TypeError)
      throw damagedModel('its description is malformed');
    throw error;
  }
  return { description, shapes };
}

export function sectionsOf({ description, kept, parts }: Contents): Section[] {
  return [
    jsonSection('index', { ...description, parts: parts.map((part) => part.shape) }),
    ['bucketSizes', kept.sizes],
    ['bucketKeys', kept.keys],
    ...parts.flatMap((part) => part.sections()),
  ];
}

/** A file that is too short for what it describes is refused before any memory is taken for it. */
export function readContents(reader: ModelReader): Contents {
  const { description, shapes } = readDescription(reader);
  const { dim, levels, utterances } = description;
  const buckets = levels.reduce((sum, level) => sum + level.buckets, 0);
  reader.expect(storedBytes(shapes, description) + 4 * buckets);
  const kept = {
    sizes: reader.into('bucketSizes', new Int32Array(buckets)),
    keys: new Uint8Array(reader.bytes('bucketKeys')),
  };
  const parts: Part[] = [];
  try {
    for (const shape of shapes) {
      parts.push(kindOf(description).layOut(shape, description, buckets));
      parts.at(-1)!.read(reader, utterances);
    }
    const { keyBytes } = parts[0].workspace.kernels;
    if (kept.keys.length !== levels.reduce((sum, level, i) => sum + level.buckets * keyBytes(dim, i + 1), 0))
      throw damagedModel('its keys do not match its buckets');
  } catch (error) {
    for (const { workspace } of parts) workspace.release();
    throw error;
  }
  return { description, kept, parts };
}
