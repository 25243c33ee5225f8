// What an index knows besides its rows, and its sections in the model file.

import { EarshotError } from '../core/errors.js';
import { checkChoice, checkInteger } from '../core/options.js';
import { type ModelReader, type Section, damagedModel, jsonSection } from '../core/model-file.js';
import type { Shard, Utterance } from '../core/types.js';
import type { KeptBuckets, LevelStatistics } from './buckets.js';
import { toOffsets } from '../frames/context.js';
import type { Stacking } from './context/part.js';
import { MAX_DIM, checkColumns, checkUtterances } from '../frames/matrix.js';
import { checkShapes, layOutPart } from './parts.js';
import { INPUTS, type Input, METRICS } from '../frames/row-buffer.js';
import { type Part, type PartRange, endOf } from './searcher.js';

export const MAX_ROWS = 2 ** 31 - 1;

export interface ExemplarShard extends Shard {
  /** The id of its first row, and the rows of all shards. */
  firstId: number;
  total: number;
  /** What all shards of one job have in common, by name. */
  job: Record<string, unknown>;
}

export interface Description extends Stacking {
  minBucketSize: number;
  input: Input;
  levels: LevelStatistics[];
  columns?: string[];
  utterances?: Utterance[];
  /** Of an index that holds one shard of the exemplars. */
  shard?: ExemplarShard;
  /** Whether it is a shard, or was merged from shards. It then has no buckets. */
  exactOnly?: boolean;
}

function check(description: Description, shapes: PartRange[]): void {
  const { dim, input, metric, levels, context, utterances, columns, shard } = description;
  checkInteger('dim', dim, 2, MAX_DIM);
  checkInteger('bits', levels.length, 1, 4);
  for (const { buckets } of levels) checkInteger('buckets', buckets, 0, MAX_ROWS);
  checkChoice('input', input, INPUTS);
  checkChoice('metric', metric, METRICS);
  const rows = checkInteger('rows', endOf(shapes.at(-1)!), 1, MAX_ROWS);
  if (context.length > 1 || utterances !== undefined) checkUtterances(utterances!, rows);
  if (columns) checkColumns([...columns], dim);
  if (!shard) return;
  checkInteger('shard', shard.index, 1, checkInteger('shards', shard.count, 1, MAX_ROWS));
  checkInteger('firstId', shard.firstId, 0, checkInteger('total', shard.total, 1, MAX_ROWS) - rows);
}

/** Refuses at once a file that is too short for what it describes. */
function readDescription(reader: ModelReader): { description: Description; shapes: PartRange[] } {
  if (reader.next === 'translation')
    throw new EarshotError('it is a translation model; give one from `earshot index` or `earshot tune`');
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
  reader.expect(checkShapes(shapes, description) + 4 * bucketCount(description));
  return { description, shapes };
}

function bucketCount({ levels }: Description): number {
  return levels.reduce((sum, level) => sum + level.buckets, 0);
}

export interface Contents {
  description: Description;
  kept: KeptBuckets;
  parts: Part[];
}

export function sectionsOf({ description, kept, parts }: Contents): Section[] {
  return [
    jsonSection('index', { ...description, parts: parts.map((part) => part.shape) }),
    ['bucketSizes', kept.sizes],
    ['bucketKeys', kept.keys],
    ...parts.flatMap((part) => part.sections()),
  ];
}

export function readContents(reader: ModelReader): Contents {
  const { description, shapes } = readDescription(reader);
  const buckets = bucketCount(description);
  const kept = {
    sizes: reader.into('bucketSizes', new Int32Array(buckets)),
    keys: new Uint8Array(reader.bytes('bucketKeys')),
  };
  const parts = shapes.map((shape) => {
    const part = layOutPart(shape, description, buckets);
    try {
      part.read(reader, description.utterances);
    } catch (error) {
      part.workspace.release();
      throw error;
    }
    return part;
  });
  const { keyBytes } = parts[0].workspace.kernels;
  const { dim, levels } = description;
  if (kept.keys.length !== levels.reduce((sum, level, i) => sum + level.buckets * keyBytes(dim, i + 1), 0))
    throw damagedModel('its keys do not match its buckets');
  return { description, kept, parts };
}
