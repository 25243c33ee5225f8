import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { type AddJobOptions, add } from '../node/jobs/exemplars.js';
import {
  type Flags,
  MATRIX_FORMATS,
  addReadingFlags,
  changedModelOption,
  examples,
  jsonOption,
} from './options.js';
import { print, printJson, printRead } from './print.js';
import { stageProgress } from './progress.js';

async function run(model: string, path: string, { json, ...options }: Flags<AddJobOptions>): Promise<void> {
  const added = await add(model, path, { ...options, onProgress: stageProgress() });
  if (json) return printJson(added);
  const { start, end, rows } = added;
  print(
    `Added ${formatCount(end - start)} rows, with ids from ${start}. ${options.output} has ${formatCount(rows)}`,
  );
  printRead(added);
}

export function define(program: Command): void {
  addReadingFlags(program.command('add'), true)
    .description('add exemplars to a model, under the next ids')
    .argument('<model>')
    .argument('<exemplars>', MATRIX_FORMATS)
    .option('--labels <file>', 'a label for each row, if the model has labels')
    .addOption(changedModelOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples('earshot add phones.earshot more.ark --labels more-ali.ark -o phones.earshot'),
    )
    .action(run);
}
