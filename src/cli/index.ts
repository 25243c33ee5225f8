import type { Command } from 'commander';
import { EarshotError, formatCount, within } from '../core/errors.js';
import { displayName } from '../node/input.js';
import { saveModel } from '../node/models.js';
import { loadLabels } from '../node/posteriors.js';
import { type FitOptions, KnnClassifier } from '../classify/classifier.js';
import { MAX_ROWS } from '../search/description.js';
import { MAX_DIM } from '../frames/matrix.js';
import { PosteriorIndex } from '../search/posterior-index.js';
import { METRICS } from '../frames/row-buffer.js';
import { describeModel } from './info.js';
import {
  MATRIX_FORMATS,
  addUtteranceOptions,
  addVoteOptions,
  choiceOption,
  contextOption,
  examples,
  inputOption,
  integerOption,
  jsonOption,
  kOption,
  modeOption,
} from './options.js';
import { type PosteriorFileOptions, loadPosteriors } from './posterior-files.js';
import { checkModelPath, checkPaths, print, printJson } from './print.js';
import { showProgress } from './progress.js';
import { jobOf, shardOption } from './shards.js';

export interface ExemplarOptions extends PosteriorFileOptions {
  labels?: string;
  output: string;
  json?: boolean;
}

export function checkExemplarPaths(path: string, options: ExemplarOptions): void {
  checkModelPath(options.output);
  checkPaths([path, options.labels, options.utterances, options.classes], [options.output]);
}

export function addSpaceOptions(command: Command): Command {
  return command
    .addOption(choiceOption('--metric <name>', 'cosine by default', METRICS))
    .addOption(contextOption());
}

export function addExemplarOptions(command: Command): Command {
  return addIndexOptions(command).requiredOption('-o, --output <model>', 'the model file to write');
}

/** What every command that builds an index takes. */
export function addIndexOptions(command: Command): Command {
  return addUtteranceOptions(command)
    .argument('<exemplars>', MATRIX_FORMATS)
    .option('--classes <file>', "the columns' names, one a line")
    .addOption(inputOption('what the values are; probabilities by default'))
    .addOption(integerOption('--bits <n>', 'bits a class in the finest key', 1, 4).default(2))
    .addOption(
      integerOption('--min-bucket-size <n>', "the smallest bucket that the paper's modes search", 1).default(
        500,
      ),
    )
    .addOption(integerOption('--dim <n>', 'the number of classes, for sparse Kaldi posteriors', 2, MAX_DIM));
}

async function run(path: string, options: FitOptions & ExemplarOptions): Promise<void> {
  if (!options.labels && (options.k || options.mode || options.weights || options.mix || options.spread)) {
    throw new EarshotError(
      '-k, --mode, --weights, --mix and --spread set how a classifier votes; add --labels, or give -k and --mode to `earshot search`',
    );
  }
  checkExemplarPaths(path, options);
  const { utterances, classes } = options;
  const job =
    options.shard &&
    jobOf('index', options, { exemplars: path, labels: options.labels, utterances, classes });
  const exemplars = loadPosteriors(path, options);
  const { firstRow: firstId = 0, totalRows: total = 0 } = exemplars;
  if (job && (exemplars.data.length === 0 || total > MAX_ROWS)) {
    const fault =
      total > MAX_ROWS
        ? `it has more rows than the ${formatCount(MAX_ROWS)} ids; split it`
        : 'it has fewer utterances or rows than there are shards; use fewer';
    throw new EarshotError(`${path}: ${fault}`);
  }
  const labels = options.labels && loadLabels(options.labels, exemplars);
  const settings = {
    ...options,
    exemplarShard: job && { ...options.shard!, firstId, total, job },
    onProgress: showProgress('Indexing'),
  };
  const model = within(displayName(path), () =>
    labels ? KnnClassifier.fit(exemplars, labels, settings) : PosteriorIndex.build(exemplars, settings),
  );
  await saveModel(options.output, model);
  const description = describeModel(model);
  if (options.json) printJson(description);
  else
    print(
      `Indexed ${formatCount(description.rows)} rows of ${formatCount(description.dim)} classes in ${options.output}`,
    );
}

export function define(program: Command): void {
  const command = program
    .command('index')
    .description('build a model from exemplar posteriors')
    .option('--labels <file>', 'a label for each row, which `classify` needs: .npy, text or ark');
  addSpaceOptions(addExemplarOptions(command))
    .addOption(kOption("neighbours that vote; by default the paper's for the mode"))
    .addOption(modeOption('how `classify` searches; exact by default'));
  addVoteOptions(command)
    .addOption(shardOption('exemplars'))
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot index exemplars.npy --labels labels.npy -o phones.earshot',
        'earshot index post.scp --labels ali.ark --input log-probabilities -o phones.earshot',
        'earshot index post.ark --labels ali.ark --metric hellinger --context -6,-3,0,3,6 -k 20 -o phones.earshot',
        'copy-matrix scp:post.scp ark:- | earshot index - --bits 1 -o frames.earshot',
      ),
    )
    .action(run);
}
