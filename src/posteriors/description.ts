// What the model file says of an index, besides its arrays.

import { EarshotError, checkChoice, checkInteger } from '../errors.js';
import { type ModelReader, damagedModel } from '../formats/model-file.js';
import type { Utterance } from '../types.js';
import type { LevelStatistics } from './buckets.js';
import { toOffsets } from './context/offsets.js';
import type { Stacking } from './context/part.js';
import { MAX_DIM, checkUtterances } from './matrix.js';
import { checkShapes } from './parts.js';
import { INPUTS, type Input, METRICS } from './row-buffer.js';
import type { PartRange } from './searcher.js';

export const MAX_ROWS = 2 ** 31 - 1;

export interface Description extends Stacking {
  minBucketSize: number;
  input: Input;
  levels: LevelStatistics[];
  columns?: string[];
  utterances?: Utterance[];
}

function check({ dim, input, metric, levels, context, utterances }: Description, shapes: PartRange[]): void {
  checkInteger('dim', dim, 2, MAX_DIM);
  checkInteger('bits', levels.length, 1, 4);
  for (const { buckets } of levels) checkInteger('buckets', buckets, 0, MAX_ROWS);
  checkChoice('input', input, INPUTS);
  checkChoice('metric', metric, METRICS);
  const last = shapes.at(-1)!;
  if (context.length > 1 || utterances) checkUtterances(utterances!, last.firstId + last.size);
}

/** Refuses at once a file that is too short for what it describes. */
export function readDescription(reader: ModelReader): { description: Description; shapes: PartRange[] } {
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

export function bucketCount({ levels }: Description): number {
  return levels.reduce((sum, level) => sum + level.buckets, 0);
}
