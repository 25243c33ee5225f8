import type { Command } from 'commander';
import { EarshotError, formatCount, quote, within } from '../core/errors.js';
import { displayName } from '../node/input.js';
import { outsideJob } from '../node/file-use.js';
import { loadModel, saveModel } from '../node/models.js';
import { loadLabels } from '../node/posteriors.js';
import { KnnClassifier, indexOf } from '../classify/classifier.js';
import type { AddOptions } from '../search/posterior-index.js';
import type { Label } from '../core/types.js';
import { type ExemplarOptions, checkExemplarPaths } from './index.js';
import {
  MATRIX_FORMATS,
  addUtteranceOptions,
  changedModelOption,
  examples,
  inputOption,
  jsonOption,
} from './options.js';
import { loadPosteriors } from './posterior-files.js';
import { print, printJson } from './print.js';
import { showProgress } from './progress.js';

/** Case may tell labels apart, as in SAMPA. In a model where it never has, it is more likely a slip. */
function checkCase(labels: ArrayLike<Label>, classes: readonly Label[]): void {
  const known = new Map(classes.map((label) => [String(label).toLowerCase(), String(label)]));
  for (const label of known.size < classes.length ? [] : new Set(Array.from(labels))) {
    const own = known.get(String(label).toLowerCase()) ?? String(label);
    if (own !== String(label))
      throw new EarshotError(
        `the label ${quote(label)} differs from the model's ${quote(own)} only in case; spell them alike`,
      );
  }
}

async function run(modelPath: string, path: string, options: AddOptions & ExemplarOptions): Promise<void> {
  checkExemplarPaths(path, options);
  const model = outsideJob(() => loadModel(modelPath));
  if (model instanceof KnnClassifier !== Boolean(options.labels)) {
    const fault = options.labels
      ? 'has no labels; leave out --labels'
      : 'has labels; give the new rows theirs with --labels';
    throw new EarshotError(`${displayName(modelPath)}: the model ${fault}`);
  }
  const rows = loadPosteriors(path, { ...options, dim: indexOf(model).dim });
  const labels = options.labels ? loadLabels(options.labels, rows) : [];
  if (model instanceof KnnClassifier)
    within(displayName(options.labels!), () => checkCase(labels, model.classes));
  const settings = { ...options, onProgress: showProgress('Indexing') };
  const { start, end } = within(displayName(path), () => {
    if (!(model instanceof KnnClassifier)) return model.add(rows, settings);
    // A file of labels reads as numbers if it happens to hold no other.
    return model.add(
      rows,
      typeof model.classes[0] === 'string' ? Array.from(labels, String) : labels,
      settings,
    );
  });
  await saveModel(options.output, model);
  const { size } = indexOf(model);
  if (options.json) printJson({ start, end, rows: size });
  else
    print(
      `Added ${formatCount(end - start)} rows, with ids from ${start}. ${options.output} has ${formatCount(size)}`,
    );
}

export function define(program: Command): void {
  addUtteranceOptions(program.command('add'))
    .description('add exemplars to a model, under the next ids')
    .argument('<model>')
    .argument('<exemplars>', MATRIX_FORMATS)
    .option('--labels <file>', 'a label for each row, if the model has labels')
    .addOption(inputOption("what the values are; by default what the exemplars' were"))
    .addOption(changedModelOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples('earshot add phones.earshot more.ark --labels more-ali.ark -o phones.earshot'),
    )
    .action(run);
}
