import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { MAX_DIM } from '../frames/posteriorgram.js';
import { METRICS } from '../frames/row-buffer.js';
import { type IndexJobOptions, index } from '../node/jobs/exemplars.js';
import {
  type Flags,
  MATRIX_FORMATS,
  addReadingFlags,
  addVoteOptions,
  choiceOption,
  contextOption,
  examples,
  frameShiftOption,
  integerOption,
  jsonOption,
  kOption,
  modeOption,
  shardOption,
} from './options.js';
import { print, printJson, printRead } from './print.js';
import { stageProgress } from './progress.js';

export function addSpaceOptions(command: Command): Command {
  return command
    .addOption(choiceOption('--metric <name>', 'cosine by default', METRICS))
    .addOption(contextOption());
}

export function addExemplarOptions(command: Command): Command {
  return addIndexOptions(command)
    .addOption(frameShiftOption())
    .requiredOption('-o, --output <model>', 'the model file to write');
}

/** What every command that builds an index takes. */
export function addIndexOptions(command: Command): Command {
  return addReadingFlags(command)
    .argument('<exemplars>', MATRIX_FORMATS)
    .option('--classes <file>', "the columns' names, one a line")
    .addOption(integerOption('--bits <n>', 'bits a class in the finest key; 2 by default', 1, 4))
    .addOption(
      integerOption(
        '--min-bucket-size <n>',
        'the smallest bucket that the hashed modes search; by default up to 500',
        1,
      ),
    )
    .addOption(integerOption('--dim <n>', 'the number of classes, for sparse Kaldi posteriors', 2, MAX_DIM));
}

async function run(path: string, { json, ...options }: Flags<IndexJobOptions>): Promise<void> {
  const model = await index(path, { ...options, onProgress: stageProgress() });
  if (json) return printJson(model);
  print(`Indexed ${formatCount(model.rows)} rows of ${formatCount(model.dim)} classes in ${options.output}`);
  printRead(model);
}

export function define(program: Command): void {
  const command = program
    .command('index')
    .description('build a model from exemplar posteriors')
    .option('--labels <file>', 'a label for each row, which `classify` needs: .npy, text or ark');
  addSpaceOptions(addExemplarOptions(command))
    .addOption(kOption('neighbours that vote; by default chosen from the exemplars'))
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
