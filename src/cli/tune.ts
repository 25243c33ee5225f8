import { type Command, Option } from 'commander';
import { formatCount, within } from '../core/errors.js';
import { displayName } from '../node/input.js';
import { saveModel } from '../node/models.js';
import { loadLabels } from '../node/posteriors.js';
import { type ThreadOptions, threadsForTuning } from '../parallel/thread-count.js';
import type { Context } from '../frames/context.js';
import { MAX_K } from '../search/neighbours.js';
import { METRICS } from '../frames/row-buffer.js';
import { type TuneOptions, type TuningReport, tune } from '../classify/tuning/tune.js';
import { MAX_SPREAD } from '../classify/vote.js';
import { addExemplarOptions, checkExemplarPaths, type ExemplarOptions } from './index.js';
import {
  addFoldOptions,
  examples,
  integerOption,
  jsonOption,
  listOption,
  parseChoice,
  parseContext,
  parseFraction,
  parseInteger,
  threadsOption,
} from './options.js';
import { loadPosteriors } from './posterior-files.js';
import { formatTable, percent, print, printJson } from './print.js';
import { showProgress } from './progress.js';
import { describeFolds, formatContext } from './settings-text.js';

interface Options extends TuneOptions, ThreadOptions, ExemplarOptions {
  labels: string;
  context?: Context[];
}

function formatReport(report: TuningReport, options: Options): string {
  const { candidates, chosen, sample, argmaxAccuracy } = report;
  const rows = candidates.map((one) => [
    one === chosen ? '*' : '',
    one.metric,
    formatContext(one.context),
    one.mode,
    one.k,
    one.spread,
    one.mix,
    percent(one.accuracy),
    formatCount(Math.round(one.rowsScanned)),
  ]);
  const header = ['', 'Metric', 'Context', 'Mode', 'k', 'Spread', 'Mix', 'Accuracy', 'Rows scanned'];
  const argmax = argmaxAccuracy === null ? '' : `; argmax labels ${percent(argmaxAccuracy)} of them right`;
  return [
    `${describeFolds(report, options.folds)}, ${formatCount(sample)} rows${argmax}\n`,
    formatTable([header, ...rows], 4),
    `\nWrote the model marked * to ${options.output}`,
  ].join('\n');
}

async function run(path: string, options: Options): Promise<void> {
  checkExemplarPaths(path, options);
  const exemplars = loadPosteriors(path, options);
  const labels = loadLabels(options.labels, exemplars);
  const settings = { ...options, contexts: options.context, onProgress: showProgress('Tuning') };
  const threaded = threadsForTuning(labels.length, options.threads) > 1;
  const tuner = threaded ? (await import('../parallel/tune.js')).tune : tune;
  const { classifier, ...report } = await within(displayName(path), () => tuner(exemplars, labels, settings));
  await saveModel(options.output, classifier);
  if (options.json) printJson(report);
  else print(formatReport(report, options));
}

export function define(program: Command): void {
  const command = program
    .command('tune')
    .description('choose settings by cross-validation on the exemplars, and build that model')
    .requiredOption('--labels <file>', 'a label for each row: .npy, text or ark');
  addFoldOptions(addExemplarOptions(command))
    .addOption(integerOption('--sample <n>', 'about how many rows to classify; 30,000 by default', 1))
    .addOption(listOption('--metrics <list>', 'the metrics to try', parseChoice(METRICS)))
    .addOption(
      new Option('--context <offsets>', 'a context to try, as for `index`; may be repeated').argParser(
        (text, earlier: Context[] = []) => [...earlier, parseContext(text)],
      ),
    )
    .addOption(listOption('--ks <list>', 'the values of k to try', parseInteger(1, MAX_K)))
    .addOption(listOption('--spreads <list>', 'the spreads to try', parseInteger(0, MAX_SPREAD)))
    .addOption(listOption('--mixes <list>', 'the mixes to try', parseFraction))
    .addOption(threadsOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot tune exemplars.npy --labels labels.npy --utterances utterances.tsv -o phones.earshot',
        'earshot tune post.ark --labels ali.ark --context 0 --context -6,-3,3,6 --ks 10,50 -o phones.earshot',
      ),
    )
    .action(run);
}
