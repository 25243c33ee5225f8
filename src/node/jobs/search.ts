import { within } from '../../core/errors.js';
import type { Shard } from '../../core/types.js';
import { writeNeighbours } from '../../formats/results/neighbours.js';
import { threadsForSearch } from '../../parallel/thread-count.js';
import { checkMode } from '../../search/modes.js';
import { type Neighbours, USUAL_K } from '../../search/neighbours.js';
import type { PosteriorIndex, SearchOptions } from '../../search/posterior-index.js';
import { displayName } from '../input.js';
import { loadIndex, withModel } from '../models.js';
import {
  POSTERIOR_FILE_OPTIONS,
  type PosteriorFileOptions,
  filesBeside,
  loadRows,
} from '../posteriorgram.js';
import { loadIds } from '../posteriors.js';
import { deliver, formatOf, isFile, neighbourFormat } from '../results.js';
import { type ShardRecord, jobOf, recordPart } from '../shard-record.js';
import { type JobOptions, type Read, ofType, runJob, stage } from './job.js';

export interface SearchJobOptions
  extends JobOptions, PosteriorFileOptions, Pick<SearchOptions, 'k' | 'mode'> {
  /** A file of the only ids that may be found. */
  among?: string;
  shard?: Shard;
  threads?: number;
}

export const SEARCH_JOB_OPTIONS = {
  ...POSTERIOR_FILE_OPTIONS,
  ...ofType('string', 'output', 'mode', 'among'),
  ...ofType('number', 'k', 'threads'),
  shard: 'object',
} as const;

/** The search alone, without reading and writing. */
export interface Speed extends Read, Pick<SearchOptions, 'mode'> {
  queries: number;
  seconds: number;
  queriesPerSecond: number;
}

export function speedSince(start: number, queries: number): Omit<Speed, 'read'> {
  const seconds = (performance.now() - start) / 1000;
  return { queries, seconds, queriesPerSecond: queries / seconds };
}

/** A search is a shard if its queries are, or its exemplars. */
function recordOf(
  { shard }: PosteriorIndex,
  model: string,
  queries: string,
  options: SearchJobOptions,
): ShardRecord | undefined {
  if (!options.shard && !(shard && isFile(options.output))) return undefined;
  const job = jobOf('search', options, { queries, ...filesBeside(options), among: options.among, model });
  return {
    kind: 'neighbours',
    format: formatOf(options.output),
    shard: options.shard ?? { index: 1, count: 1 },
    exemplars: shard && { index: shard.index, count: shard.count, model: job.model as string },
    job: shard ? { ...job, model: JSON.stringify(Object.entries(shard.job).toSorted()) } : job,
  };
}

/** Finds the nearest exemplars of each query in a file. */
export function search(
  model: string,
  path: string,
  options: SearchJobOptions = {},
): Promise<Speed & { neighbours: Neighbours }> {
  return runJob(options, SEARCH_JOB_OPTIONS, () =>
    withModel(loadIndex(model), async (index) => {
      const { output, k = USUAL_K, mode = 'exact' } = options;
      const format = neighbourFormat(output);
      within(displayName(model), () => checkMode(mode, index.modes));
      const record = recordOf(index, model, path, { ...options, k, mode });
      const among = options.among === undefined ? undefined : loadIds(options.among, index);
      const { rows, firstRow } = loadRows(path, options, index);
      const [start, queries] = [performance.now(), rows.frames];
      const threads = threadsForSearch(index, queries, mode, options.threads);
      const settings = { k, mode, among, onProgress: stage(options, 'Searching') };
      const neighbours = await within(displayName(path), async () =>
        threads > 1
          ? (await import('../../parallel/search.js')).search(index, rows, { ...settings, threads })
          : index.search(rows, settings),
      );
      const speed = speedSince(start, queries);
      await deliver([[output, writeNeighbours(neighbours, format, firstRow)]]);
      const summary = { start: firstRow, end: firstRow + queries, k: neighbours.k };
      if (record) await recordPart(output, { ...record, summary });
      return { ...speed, mode, read: { queries: rows.source }, neighbours };
    }),
  );
}
