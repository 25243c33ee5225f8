import type { Command } from 'commander';
import { MOST_BEAM, MOST_DISTORTION } from '../translation/decoder.js';
import { integerOption } from './options.js';

export function addSearchOptions(command: Command): Command {
  return command
    .addOption(integerOption('--beam <n>', 'hypotheses kept at each step', 1, MOST_BEAM))
    .addOption(integerOption('--threshold <n>', 'how far behind the best one a hypothesis may be', 1, 1000))
    .addOption(
      integerOption(
        '--distortion-limit <n>',
        "how far phrases may move; 0 keeps the source's order",
        0,
        MOST_DISTORTION,
      ),
    );
}
