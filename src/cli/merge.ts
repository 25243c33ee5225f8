import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { invalidOption } from '../core/options.js';
import { merge } from '../node/jobs/merge.js';
import { reportText } from './corpus-report.js';
import { examples, jsonOption } from './options.js';
import { accuracyRows, formatTable, print, printJson } from './print.js';

async function run(
  parts: string[],
  { output = '-', json }: { output?: string; json?: boolean },
): Promise<void> {
  if (json && output === '-') throw invalidOption('--json takes standard output; name the result after -o');
  const merged = await merge(parts, { output });
  if (json) printJson(merged);
  else if ('corpora' in merged) print(reportText(merged));
  else if ('accuracy' in merged) print(formatTable(accuracyRows(merged)), output === '-');
  else if (merged.rows !== undefined) print(`Merged ${formatCount(merged.rows)} rows in ${output}`);
}

export function define(program: Command): void {
  program
    .command('merge')
    .description("join the results of a job's shards into what one machine would give")
    .argument('<parts...>', 'what each run with --shard wrote, or each search of a shard, in any order')
    .option('-o, --output <file>', 'the result; by default standard output')
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot merge neighbours.*.npz -o neighbours.npz',
        'earshot merge corpora.* -o corpora',
        'earshot merge shard.*.earshot -o phones.earshot',
      ),
    )
    .action(run);
}
