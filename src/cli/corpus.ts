import type { Command } from 'commander';
import { type CorpusJobOptions, corpus } from '../node/jobs/corpus.js';
import { CORPUS_KINDS } from '../transcripts/corpus.js';
import { MOST_PATHS } from '../transcripts/lattice.js';
import { reportText } from './corpus-report.js';
import { type Flags, examples, integerOption, jsonOption, shardOption, threadsOption } from './options.js';
import { print, printJson } from './print.js';
import { stageProgress } from './progress.js';
import { addReadingOptions, numberOption } from './transcript-files.js';

async function run(
  manifest: string | undefined,
  { json, ...options }: Flags<CorpusJobOptions>,
): Promise<void> {
  const report = await corpus({ ...options, manifest, onProgress: stageProgress() });
  if (json) printJson(report);
  else print(reportText(report));
}

export function define(program: Command): void {
  const command = program
    .command('corpus')
    .description('build training corpora from recogniser output, transcripts and translations')
    .argument('[manifest]', 'a table of talks with the columns talk, asr, transcript and perhaps translation')
    .option('--asr <file>', 'in place of a manifest: one file of all talks, or a pattern with {talk}')
    .option('--transcript <file>', 'the manual transcripts, likewise')
    .option('--translation <file>', 'their translations, likewise')
    .requiredOption('-o, --output <folder>', 'gets NAME.source and NAME.target for each corpus')
    .option(
      '--corpus <names...>',
      `all, or any of ${CORPUS_KINDS.join(', ')}, joined by + to concatenate; by default asr-translation, else asr-transcript`,
    )
    .addOption(
      integerOption('--nbest <n>', 'use the n best hypotheses of n-best lists or lattices', 1, MOST_PATHS),
    )
    .addOption(
      numberOption('--max-wer <fraction>', 'leave out recognised segments with a higher word error rate'),
    )
    .option('--jsonl', "write NAME.jsonl, with each pair's talk, line and error rate");
  addReadingOptions(command)
    .addOption(shardOption('talks'))
    .addOption(threadsOption())
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot corpus talks.tsv -o corpora --corpus all --max-wer 0.5',
        "earshot corpus --asr 'calls/{talk}.ctm' --transcript 'calls/{talk}.txt' -o corpora",
        'earshot corpus --asr train.plf --transcript train.es --translation train.en -d talks.txt --nbest 10 -o corpora',
      ),
    )
    .action(run);
}
