import type { Command } from 'commander';
import { EarshotError, formatCount, within } from '../errors.js';
import { displayName } from '../node/input.js';
import { saveModel } from '../node/models.js';
import { loadLabels } from '../node/posteriors.js';
import { type FitOptions, KnnClassifier } from '../posteriors/classifier.js';
import { MAX_DIM } from '../posteriors/matrix.js';
import { PosteriorIndex } from '../posteriors/posterior-index.js';
import { describeModel } from './info.js';
import {
  MATRIX_FORMATS,
  examples,
  inputOption,
  integerOption,
  jsonOption,
  kOption,
  modeOption,
  utterancesOption,
  weightsOption,
} from './options.js';
import { type PosteriorFileOptions, loadPosteriors } from './posterior-files.js';
import { checkPaths, print, printJson } from './print.js';
import { showProgress } from './progress.js';

interface Options extends FitOptions, PosteriorFileOptions {
  labels?: string;
  output: string;
  json?: boolean;
}

async function run(path: string, options: Options): Promise<void> {
  if (options.output === '-') throw new EarshotError('a model goes to a file; name one after -o');
  if (!options.labels && (options.k || options.mode || options.weights)) {
    throw new EarshotError(
      '-k, --mode and --weights set how a classifier votes; add --labels, or give them to `earshot search`',
    );
  }
  checkPaths([path, options.labels, options.utterances, options.classes], [options.output]);
  const exemplars = loadPosteriors(path, options);
  const labels = options.labels && loadLabels(options.labels, exemplars);
  const settings = { ...options, onProgress: showProgress('Indexing') };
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

export function indexCommand(program: Command): void {
  program
    .command('index')
    .description('build a model from exemplar posteriors')
    .argument('<exemplars>', MATRIX_FORMATS)
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option('--labels <file>', 'a label for each row, which `classify` needs: .npy, text or ark')
    .option('--classes <file>', "the columns' names, one a line")
    .addOption(utterancesOption())
    .addOption(inputOption('what the values are; probabilities by default'))
    .addOption(integerOption('--bits <n>', 'bits a class in the finest key', 1, 4).default(2))
    .addOption(
      integerOption('--min-bucket-size <n>', "the smallest bucket that the paper's modes search", 1).default(
        500,
      ),
    )
    .addOption(integerOption('--dim <n>', 'the number of classes, for sparse Kaldi posteriors', 2, MAX_DIM))
    .addOption(kOption("neighbours that vote; by default the paper's for the mode"))
    .addOption(modeOption('how `classify` searches; exact by default'))
    .addOption(weightsOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot index exemplars.npy --labels labels.npy -o phones.earshot',
        'earshot index post.scp --labels ali.ark --input log-probabilities -o phones.earshot',
        'copy-matrix scp:post.scp ark:- | earshot index - --bits 1 -o frames.earshot',
      ),
    )
    .action(run);
}
