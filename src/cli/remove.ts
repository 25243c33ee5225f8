import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { remove } from '../node/jobs/exemplars.js';
import { type Flags, ID_FORMATS, changedModelOption, examples, jsonOption } from './options.js';
import { print, printJson } from './print.js';

async function run(model: string, ids: string, { json, output }: Flags<{ output: string }>): Promise<void> {
  const { removed, rows } = await remove(model, ids, { output });
  if (json) return printJson({ removed, rows });
  print(
    `Removed ${formatCount(removed)} ${removed === 1 ? 'row' : 'rows'}. ${output} has ${formatCount(rows)}`,
  );
}

export function define(program: Command): void {
  program
    .command('remove')
    .description('remove exemplars from a model; the others keep their ids')
    .argument('<model>')
    .argument('<ids>', ID_FORMATS)
    .addOption(changedModelOption())
    .addOption(jsonOption())
    .addHelpText('after', examples('seq 1000 1999 | earshot remove phones.earshot - -o phones.earshot'))
    .action(run);
}
