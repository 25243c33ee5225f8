import type { Command } from 'commander';
import { type SearchJobOptions, search } from '../node/jobs/search.js';
import {
  type Flags,
  MATRIX_FORMATS,
  addReadingFlags,
  amongOption,
  examples,
  jsonOption,
  kOption,
  modeOption,
  shardOption,
  threadsOption,
} from './options.js';
import { printJson, printRead } from './print.js';
import { stageProgress } from './progress.js';

async function run(
  model: string,
  path: string,
  { json, output = '-', ...options }: Flags<SearchJobOptions>,
): Promise<void> {
  const inJson = json && output === '-';
  const { neighbours, ...summary } = await search(model, path, {
    ...options,
    output: inJson ? undefined : output,
    onProgress: stageProgress(),
  });
  if (!json) return printRead(summary, true);
  const { ids, distances, counts, k } = neighbours;
  const byQuery = (values: Int32Array | Float32Array): number[][] =>
    Array.from(counts, (count, query) => Array.from(values.subarray(query * k, query * k + count)));
  printJson({ ...summary, k, ...(inJson && { ids: byQuery(ids), distances: byQuery(distances) }) });
}

export function define(program: Command): void {
  addReadingFlags(program.command('search'), true)
    .description("find each query's nearest exemplars")
    .argument('<model>', 'from `earshot index`')
    .argument('<queries>', MATRIX_FORMATS)
    .addOption(kOption('neighbours for each query; 20 by default'))
    .addOption(modeOption('how to search; exact by default'))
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
