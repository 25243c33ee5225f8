import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';
import { type PunctuatorJobOptions, punctuator } from '../node/jobs/punctuator.js';
import { type Flags, examples, integerOption, jsonOption } from './options.js';
import { formatTable, print, printJson } from './print.js';
import { stageProgress } from './progress.js';

async function run(inputs: string[], { json, ...options }: Flags<PunctuatorJobOptions>): Promise<void> {
  const report = await punctuator(inputs, { ...options, onProgress: stageProgress() });
  if (json) return printJson(report);
  const { language, words, recognizedWords, timedWords, bytes } = report;
  const facts = [
    ['Language', language ?? 'not English'],
    ['Text', `${formatCount(words)} words`],
    [
      'Recognised',
      recognizedWords
        ? `${formatCount(recognizedWords)} words, ${formatCount(timedWords)} with times`
        : 'none',
    ],
    ['Model', `${options.output}, ${formatBytes(bytes)}`],
  ];
  print(formatTable(facts, 2));
}

export function define(program: Command): void {
  program
    .command('punctuator')
    .description('train a model for `punctuate`, for another language or domain')
    .argument('<text...>', 'punctuated text in any transcript format, or a corpus from `earshot corpus`')
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option(
      '--asr <file>',
      'recogniser output for the same speech, whose words and pauses are learnt; repeat it for each text, or use {talk} in both',
      (path, earlier: string[] = []) => [...earlier, path],
    )
    .option('--language <code>', 'such as de; English is detected')
    .addOption(
      integerOption('--epochs <n>', 'passes over the text; 8 by default, and more for little text', 1, 1000),
    )
    .addOption(integerOption('--seed <n>', 'for the first weights and the order of the text', 0))
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot punctuator reden/*.txt --language de -o de.earshot',
        "earshot punctuator 'calls/{talk}.txt' --asr 'calls/{talk}.ctm' -o calls.earshot",
        'earshot punctuator corpora -o talks.earshot',
      ),
    )
    .action(run);
}
