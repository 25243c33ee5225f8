import type { Command } from 'commander';
import { lattice } from '../node/jobs/lattice.js';
import { DECODINGS } from '../transcripts/decode.js';
import { MOST_PATHS } from '../transcripts/lattice.js';
import { choiceOption, examples, integerOption } from './options.js';
import { scaleOption } from './transcript-files.js';

export function define(program: Command): void {
  program
    .command('lattice')
    .description('decode lattices, or list their best paths')
    .argument('<files...>', 'HTK SLF or PLF')
    .addOption(
      choiceOption(
        '--decode <how>',
        'a line for each lattice: its best path (the default), or its confusion network',
        DECODINGS,
      ),
    )
    .addOption(integerOption('--nbest <n>', 'distinct paths, as `number ||| words ||| score`', 1, MOST_PATHS))
    .option('--networks', 'each whole confusion network, as a line of JSON')
    .addOption(scaleOption())
    .option('-o, --output <file>', 'by default standard output')
    .addHelpText(
      'after',
      examples(
        'earshot lattice dev.plf.gz --decode cn -o dev.txt',
        'earshot lattice lattices/*.slf --nbest 20',
      ),
    )
    .action(lattice);
}
