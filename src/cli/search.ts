import type { Command } from 'commander';
import { within } from '../core/errors.js';
import { writeNeighbours } from '../formats/results/neighbours.js';
import { displayName } from '../node/input.js';
import { loadIndex } from '../node/models.js';
import type { ShardRecord } from '../node/shard-record.js';
import { type ThreadOptions, threadsForSearch } from '../parallel/thread-count.js';
import type { PosteriorIndex, SearchOptions } from '../search/posterior-index.js';
import {
  MATRIX_FORMATS,
  addUtteranceOptions,
  amongOption,
  examples,
  inputOption,
  jsonOption,
  kOption,
  modeOption,
  threadsOption,
} from './options.js';
import { type PosteriorFileOptions, loadIds, loadPosteriors } from './posterior-files.js';
import { checkPaths, deliver, formatOf, isStandardOutput, neighbourFormat, printJson } from './print.js';
import { showProgress } from './progress.js';
import { jobOf, seal, shardOption } from './shards.js';

interface Options extends Omit<SearchOptions, 'among'>, ThreadOptions, PosteriorFileOptions {
  among?: string;
  output?: string;
  json?: boolean;
}

/** A search is a shard if its queries are, or its exemplars. */
function recordOf(
  { description: { shard } }: PosteriorIndex,
  model: string,
  files: Record<string, string | undefined>,
  options: Options,
): ShardRecord | undefined {
  if (!options.shard && (!shard || isStandardOutput(options.output))) return undefined;
  const job = jobOf('search', options, { ...files, model });
  return {
    kind: 'neighbours',
    format: formatOf(options.output),
    shard: options.shard ?? { index: 1, count: 1 },
    exemplars: shard && { index: shard.index, count: shard.count, model: job.model as string },
    job: shard ? { ...job, model: JSON.stringify(Object.entries(shard.job).toSorted()) } : job,
  };
}

async function run(modelPath: string, path: string, options: Options): Promise<void> {
  const { output } = options;
  const format = neighbourFormat(output);
  const files = { queries: path, utterances: options.utterances, among: options.among };
  checkPaths([modelPath, ...Object.values(files)], [output]);
  const index = loadIndex(modelPath);
  within(displayName(modelPath), () => index.toScope({ mode: options.mode }));
  const record = recordOf(index, modelPath, files, options);
  const among = options.among === undefined ? undefined : loadIds(options.among, index);
  const queries = loadPosteriors(path, { ...options, dim: index.dim });
  const start = performance.now();
  const threads = threadsForSearch(index, queries.data.length / queries.dim, options.mode!, options.threads);
  const settings = { ...options, among, threads, onProgress: showProgress('Searching') };
  const neighbours = await within(displayName(path), async () =>
    threads > 1
      ? (await import('../parallel/search.js')).search(index, queries, settings)
      : index.search(queries, settings),
  );
  const seconds = (performance.now() - start) / 1000;
  const { ids, distances, counts, k } = neighbours;

  const summary = {
    queries: counts.length,
    k,
    mode: options.mode,
    seconds,
    queriesPerSecond: counts.length / seconds,
  };
  if (options.json && isStandardOutput(output)) {
    const byQuery = (values: Int32Array | Float32Array): number[][] =>
      Array.from(counts, (count, query) => Array.from(values.subarray(query * k, query * k + count)));
    return printJson({ ...summary, ids: byQuery(ids), distances: byQuery(distances) });
  }
  const { firstRow = 0 } = queries;
  await deliver([output, writeNeighbours(neighbours, format, firstRow)]);
  if (record)
    await seal(output, { ...record, summary: { start: firstRow, end: firstRow + counts.length, k } });
  if (options.json) printJson(summary);
}

export function define(program: Command): void {
  addUtteranceOptions(program.command('search'))
    .description("find each query's nearest exemplars")
    .argument('<model>', 'from `earshot index`')
    .argument('<queries>', MATRIX_FORMATS)
    .addOption(kOption('neighbours for each query').default(20))
    .addOption(modeOption('how to search').default('exact'))
    .addOption(inputOption("what the values are; by default what the exemplars' were"))
    .option(
      '-o, --output <file>',
      '.tsv, .csv, or .npz with ids and distances; by default TSV on standard output',
    )
    .addOption(amongOption())
    .addOption(shardOption('queries'))
    .addOption(threadsOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot search phones.earshot queries.npy -k 20 -o neighbours.npz',
        'earshot search phones.earshot post.ark -k 11 --mode multi-level | head',
      ),
    )
    .action(run);
}
