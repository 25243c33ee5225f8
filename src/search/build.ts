// From checked rows to the contents of an index.

import { EarshotError, formatCount } from '../core/errors.js';
import { checkRoom } from '../core/memory.js';
import { type OptionTypes, checkChoice, checkInteger } from '../core/options.js';
import { counter } from '../core/progress.js';
import type { Progress } from '../core/types.js';
import { type Context, requireUtterances, toOffsets } from '../frames/context.js';
import { rowCount } from '../frames/matrix.js';
import { ROW_OPTIONS, type RowOptions } from '../frames/posteriorgram.js';
import { type CheckedRows, METRICS, type SearchMetric } from '../frames/row-buffer.js';
import type { Placement } from './buckets.js';
import { takeCensus } from './census.js';
import { type Contents, type ExemplarShard, MAX_ROWS } from './description.js';
import { kindOf, mostRows } from './kinds.js';
import type { Part, Space } from './part.js';

export interface BuildOptions extends RowOptions {
  /** 'hellinger' compares the rows' square roots. Default 'cosine'. */
  metric?: SearchMetric;
  /** The frames to stack, within each of the rows' utterances. Default 0: single frames. */
  context?: Context;
  /** Bits a class in the finest key, 1 to 4. Default 2. */
  bits?: number;
  /** The hashed modes search no smaller bucket. Default 500, unless that would lose classes. */
  minBucketSize?: number;
  /** The most rows in one WebAssembly memory. Default: as many as fit in 3 GiB. */
  partRows?: number;
  /** Says that the rows are one shard of the exemplars, whose ids they keep. */
  exemplarShard?: ExemplarShard;
  onProgress?: Progress;
}

export const BUILD_OPTIONS: OptionTypes<BuildOptions> = {
  ...ROW_OPTIONS,
  metric: 'string',
  context: ['number', 'object'],
  bits: 'number',
  minBucketSize: 'number',
  partRows: 'number',
  exemplarShard: 'object',
  onProgress: 'function',
};

/** Refuses rows that an index of this kind cannot take, before any work is done on them. */
export function checkNewRows(rows: CheckedRows, space: Space): void {
  const [kind, size] = [kindOf(space), rowCount(rows)];
  if (kind.needsUtterances) requireUtterances(rows);
  checkRoom(`an index of ${formatCount(size)} rows`, size * kind.bytesPerRow(space));
}

export function buildParts(
  rows: CheckedRows,
  space: Space,
  placement: Placement,
  advance: (rows: number) => void,
  most = mostRows(space),
): Part[] {
  const kind = kindOf(space);
  return kind.split(rows, most).map((range) => kind.build(rows, space, range, advance, placement));
}

export function buildContents(rows: CheckedRows, options: BuildOptions): Contents {
  const { dim, input, columns, frameShift, blank, utterances } = rows;
  const { minBucketSize, partRows, exemplarShard: shard } = options;
  const bits = checkInteger('bits', options.bits ?? 2, 1, 4);
  const metric = checkChoice('metric', options.metric ?? 'cosine', METRICS);
  const space = { dim, metric, context: toOffsets(options.context) };
  checkInteger('minBucketSize', minBucketSize ?? 1, 1, MAX_ROWS);
  checkInteger('partRows', partRows ?? 1, 1, mostRows(space));
  if (rows.data.length === 0) throw new EarshotError('there are no rows to index; give at least one');
  checkNewRows(rows, space);

  const advance = counter(2 * rowCount(rows), options.onProgress);
  const census = takeCensus(rows, bits, shard ? Infinity : minBucketSize, advance);
  const description = structuredClone({
    ...space,
    minBucketSize: minBucketSize ?? Math.min(census.minBucketSize, MAX_ROWS),
    input,
    levels: census.levels,
    columns,
    frameShift,
    blank,
    utterances,
    ...(shard && { shard, exactOnly: true }),
  });
  return {
    description,
    kept: census.kept,
    parts: buildParts(rows, space, census, advance, partRows ?? undefined),
  };
}
