import type { Command } from 'commander';
import { compareModes } from '../../bench/own-data.js';
import { type FitOptions, KnnClassifier } from '../classify/classifier.js';
import { EarshotError, formatCount, within } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';
import { invalidOption } from '../core/options.js';
import { displayName } from '../node/input.js';
import { withPrefix } from '../node/jobs/job.js';
import { type PosteriorFileOptions, loadRows } from '../node/posteriorgram.js';
import { USUAL_K } from '../search/neighbours.js';
import { PosteriorIndex } from '../search/posterior-index.js';
import { addIndexOptions, addSpaceOptions } from './index.js';
import { MATRIX_FORMATS, examples, jsonOption, kOption } from './options.js';
import { formatTable, percent, print, printJson, printRead } from './print.js';
import { showProgress } from './progress.js';

interface Options
  extends PosteriorFileOptions, Pick<FitOptions, 'metric' | 'context' | 'bits' | 'minBucketSize'> {
  k: number;
  labels?: string;
  queryLabels?: string;
  queryUtterances?: string;
  queryLengths?: string;
  json?: boolean;
}

function run(exemplarPath: string, path: string, options: Options): void {
  const { k, labels, queryLabels, metric, context, bits, minBucketSize } = options;
  if (!labels !== !queryLabels)
    throw invalidOption('accuracy needs both --labels and --query-labels; give both, or neither');
  const given = loadRows(exemplarPath, options);
  const tables = { utterances: options.queryUtterances, lengths: options.queryLengths, dim: given.rows.dim };
  const asked = withPrefix('query', () => loadRows(path, { ...options, ...tables }));
  const [known, truth] = labels ? [given.labelsFrom(labels), asked.labelsFrom(queryLabels!)] : [];
  const [exemplars, read] = [
    given.rows.toProbabilities(),
    { exemplars: given.rows.source, queries: asked.rows.source },
  ];

  const settings = { metric, context, bits, minBucketSize, onProgress: showProgress('Indexing') };
  const start = performance.now();
  const model = within(displayName(exemplarPath), () =>
    known
      ? KnnClassifier.fit(exemplars, known, { ...settings, k })
      : PosteriorIndex.build(exemplars, settings),
  );
  const buildSeconds = (performance.now() - start) / 1000;
  const index = model instanceof KnnClassifier ? model.index : model;
  const modes = within(displayName(path), () => {
    const queries = index.toPosteriorgram(asked.rows).toProbabilities();
    if (queries.frames === 0) throw new EarshotError('there are no queries to time; give at least one');
    return Array.from(compareModes({ index, exemplars, queries, k, seconds: 1 }), (figures) => {
      const { mode } = figures;
      const scored = model instanceof KnnClassifier && mode !== 'exhaustive' && mode !== 'plain JavaScript';
      const onProgress = showProgress('Classifying');
      return {
        ...figures,
        accuracy: scored ? model.evaluate(queries, truth!, { mode, onProgress }).accuracy : undefined,
      };
    });
  });
  if (options.json)
    return printJson({ rows: index.size, k, buildSeconds, memoryBytes: index.byteLength, modes, read });
  const rows = modes.map(({ mode, queriesPerSecond, recall, accuracy }) => [
    mode,
    formatCount(Math.round(queriesPerSecond)),
    `${(queriesPerSecond / modes.at(-1)!.queriesPerSecond).toFixed(1)}×`,
    percent(recall),
    ...(truth ? [accuracy === undefined ? '' : percent(accuracy)] : []),
  ]);
  print(
    `${formatCount(index.size)} rows indexed in ${buildSeconds.toFixed(2)} s and ${formatBytes(index.byteLength)}; k = ${k}, one thread\n`,
  );
  print(
    formatTable([
      ['Mode', 'Queries a second', 'Against JavaScript', 'Recall', ...(truth ? ['Accuracy'] : [])],
      ...rows,
    ]),
  );
  printRead({ read });
}

export function define(program: Command): void {
  addSpaceOptions(addIndexOptions(program.command('bench')))
    .description('compare the modes and a plain JavaScript scan on your own posteriors')
    .argument('<queries>', MATRIX_FORMATS)
    .addOption(kOption('neighbours for each query').default(USUAL_K))
    .option('--query-utterances <tsv>', "the queries' --utterances")
    .option('--query-lengths <file>', "the queries' --lengths")
    .option('--labels <file>', "the exemplars' labels")
    .option('--query-labels <file>', "the queries' labels; adds each mode's accuracy")
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot bench exemplars.npy queries.npy -k 20',
        'earshot bench train.ark test.ark --context -6,-3,3,6 --labels train-ali.ark --query-labels test-ali.ark',
      ),
    )
    .action(run);
}
