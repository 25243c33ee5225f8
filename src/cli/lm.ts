import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';
import { MOST_ORDER } from '../formats/models/arpa.js';
import { TRANSCRIPT_FORMATS } from '../formats/transcripts/read.js';
import { type LmJobOptions, lm } from '../node/jobs/lm.js';
import { type Flags, choiceOption, examples, integerOption, jsonOption } from './options.js';
import { formatTable, print, printJson, printable } from './print.js';
import { stageProgress } from './progress.js';

async function run(inputs: string[], { json, ...options }: Flags<LmJobOptions>): Promise<void> {
  const report = await lm(inputs, { ...options, onProgress: stageProgress() });
  if (json) return printJson(report);
  const { english, sentences = 0, words, ngrams, bytes } = report;
  const text = words
    ? [
        ['Language', english ? 'English, so numbers are spoken' : 'not English, so digits stay as they are'],
        ['Text', `${formatCount(words)} words in ${formatCount(sentences)} sentences`],
      ]
    : [];
  const facts = [
    ...text,
    ['N-grams', ngrams.map(formatCount).join(' + ')],
    ['Model', `${options.output}, ${formatBytes(bytes)}`],
  ];
  print(formatTable(facts, 2));
  print(printable(`Read ${report.read}`));
}

export function define(program: Command): void {
  program
    .command('lm')
    .description('train a language model for `transcribe`')
    .argument(
      '<text...>',
      'text as people write it, or transcripts in any format; or one model, to convert it',
    )
    .requiredOption('-o, --output <model>', 'the model file to write; an ARPA file if it ends in .arpa')
    .addOption(integerOption('--order <n>', 'words in the longest n-gram; 4 by default', 1, MOST_ORDER))
    .option('--language <code>', 'such as de; English is detected, and its numbers are spoken')
    .option('--upper-case', "write words in capitals, for another decoder; earshot's takes either case")
    .addOption(
      choiceOption('--format <format>', "the texts' format, if it is not told rightly", TRANSCRIPT_FORMATS),
    )
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot lm minutes/*.txt talks/*.srt -o words.earshot',
        'earshot lm news.txt.gz --order 3 -o news.arpa',
        'earshot lm 4-gram.arpa.gz -o 4-gram.earshot',
      ),
    )
    .action(run);
}
