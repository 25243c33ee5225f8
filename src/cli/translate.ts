import type { Command } from 'commander';
import { translate } from '../node/jobs/translate.js';
import { examples, shardOption, threadsOption } from './options.js';
import { addSearchOptions } from './search-settings.js';

export function define(program: Command): void {
  addSearchOptions(program.command('translate'))
    .description('post-process or translate text, a line for each line')
    .argument('<models...>', 'from `earshot train`; several are applied in turn')
    .option('-i, --input <file>', 'the text', '-')
    .option('-o, --output <file>', 'by default standard output')
    .option('--running', 'any line may hold several sentences; by default only very long ones')
    .addOption(shardOption('lines'))
    .addOption(threadsOption())
    .addHelpText(
      'after',
      examples(
        'earshot translate post.earshot -i asr.txt -o clean.txt',
        'recognise call.wav | earshot translate post.earshot en-fr.earshot',
      ),
    )
    .action(translate);
}
