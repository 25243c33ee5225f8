import type { Command } from 'commander';
import { EarshotError, formatCount } from '../errors.js';
import { corpusPaths, writeCorpus } from '../node/corpus.js';
import { openTalks } from '../node/talks.js';
import { CORPUS_KINDS, CorpusBuilder } from '../transcripts/corpus.js';
import type { CorpusReport } from '../transcripts/corpus-report.js';
import { MOST_PATHS } from '../transcripts/lattice.js';
import { examples, integerOption, jsonOption, threadsOption } from './options.js';
import { checkOverwrites, formatTable, percent, print, printJson, printable } from './print.js';
import { showProgress } from './progress.js';
import { type ReadingOptions, addReadingOptions, numberOption, unitOf } from './transcript-files.js';

interface Options extends ReadingOptions {
  asr?: string;
  transcript?: string;
  translation?: string;
  output: string;
  corpus?: string[];
  maxWer?: number;
  jsonl?: boolean;
  json?: boolean;
}

function reportText({ talks, skipped, wer, corpora }: CorpusReport): string {
  const rows = Object.entries(corpora).flatMap(([name, { sentences, source, target, empty, filtered }]) => [
    [
      name,
      'source',
      ...[sentences, source.runningWords, source.vocabulary, source.singletons, empty, filtered].map(
        formatCount,
      ),
    ],
    [
      '',
      'target',
      '',
      ...[target.runningWords, target.vocabulary, target.singletons].map(formatCount),
      '',
      '',
    ],
  ]);
  const recognised = Object.keys(corpora).some((name) => name.includes('asr'));
  return [
    `${formatCount(talks)} ${talks === 1 ? 'talk' : 'talks'}${recognised ? `, recognised with a WER of ${percent(wer)}` : ''}`,
    ...(skipped.length > 0
      ? [`No recognition, so left out of the asr corpora: ${printable(skipped.join(', '))}`]
      : []),
    '',
    formatTable(
      [
        ['Corpus', 'Side', 'Sentences', 'Running words', 'Vocabulary', 'Singletons', 'Empty', 'Over WER'],
        ...rows,
      ],
      2,
    ),
  ].join('\n');
}

async function run(manifest: string | undefined, options: Options): Promise<void> {
  const { asr, transcript, translation, docidFile } = options;
  if (manifest && (asr || transcript || translation || docidFile))
    throw new EarshotError('give a manifest, or --asr and --transcript, but not both');
  if (options.maxWer! >= 5)
    throw new EarshotError(`--max-wer is a fraction; write ${options.maxWer}% or ${options.maxWer! / 100}`);
  const talks = openTalks({
    ...options,
    manifest,
    documentIds: docidFile,
    asrFormat: options.hypFormat,
    referenceFormat: options.refFormat,
  });
  const settings = {
    ...options,
    corpora: options.corpus?.flatMap((names) =>
      /^all$/i.test(names) ? CorpusBuilder.all(talks.translated) : names.toLowerCase().split(','),
    ),
    unit: unitOf(options),
  };
  checkOverwrites(
    [manifest, asr, transcript, translation, docidFile],
    corpusPaths(talks, options.output, settings).map(({ path }) => path),
  );
  const report = await writeCorpus(talks, options.output, {
    ...settings,
    onProgress: showProgress('Building'),
  });
  if (options.json) printJson(report);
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
