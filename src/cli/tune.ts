import { type Command, Option } from 'commander';
import type { TuningReport } from '../classify/tuning/tune.js';
import { MAX_SPREAD } from '../classify/vote.js';
import { formatCount } from '../core/errors.js';
import type { Context } from '../frames/context.js';
import { METRICS } from '../frames/row-buffer.js';
import { type TuneJobOptions, tune } from '../node/jobs/exemplars.js';
import { MAX_K } from '../search/neighbours.js';
import { addExemplarOptions } from './index.js';
import {
  type Flags,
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
import { describeFolds, formatContext, formatTable, percent, print, printJson, printRead } from './print.js';
import { stageProgress } from './progress.js';

function formatReport(report: TuningReport, options: TuneJobOptions): string {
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

async function run(
  path: string,
  { json, context, ...options }: Flags<TuneJobOptions & { context?: Context[] }>,
): Promise<void> {
  const report = await tune(path, { ...options, contexts: context, onProgress: stageProgress() });
  if (json) return printJson(report);
  print(formatReport(report, options));
  printRead(report);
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
