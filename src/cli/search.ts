import type { Command } from 'commander';
import { EarshotError, within } from '../errors.js';
import { writeNpz } from '../formats/npz.js';
import { inPieces, neighbourTable } from '../formats/results.js';
import { displayName } from '../node/input.js';
import { loadIndex } from '../node/models.js';
import type { ThreadOptions } from '../parallel/pool.js';
import type { SearchOptions } from '../posteriors/posterior-index.js';
import {
  MATRIX_FORMATS,
  addUtteranceOptions,
  examples,
  inputOption,
  jsonOption,
  kOption,
  modeOption,
  threadsOption,
} from './options.js';
import { type PosteriorFileOptions, loadPosteriors } from './posterior-files.js';
import { checkPaths, deliver, extensionOf, isStandardOutput, printJson, separatorFor } from './print.js';
import { showProgress } from './progress.js';
import { threadsFor } from './threads.js';

interface Options extends SearchOptions, ThreadOptions, PosteriorFileOptions {
  output?: string;
  json?: boolean;
}

async function run(modelPath: string, path: string, options: Options): Promise<void> {
  const { output } = options;
  if (extensionOf(output) === '.npy')
    throw new EarshotError(`${output}: ids and distances are two arrays; write .npz or .tsv`);
  checkPaths([modelPath, path, options.utterances], [output]);
  const index = loadIndex(modelPath);
  const queries = loadPosteriors(path, { ...options, dim: index.dim });
  const start = performance.now();
  const threads = threadsFor(index, queries, options.mode!, options);
  const settings = { ...options, threads, onProgress: showProgress('Searching') };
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
  const shape = [counts.length, k];
  await deliver([
    output,
    extensionOf(output) === '.npz'
      ? writeNpz({ ids: [ids, shape], distances: [distances, shape] })
      : inPieces(neighbourTable(neighbours, { separator: separatorFor(output) })),
  ]);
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
