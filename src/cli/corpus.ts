import { basename } from 'node:path';
import type { Command } from 'commander';
import { EarshotError } from '../core/errors.js';
import { corpusPaths, writeCorpus } from '../node/corpus.js';
import { sealPart } from '../node/shard-record.js';
import { openTalks } from '../node/talks.js';
import { CORPUS_KINDS, CorpusBuilder } from '../transcripts/corpus.js';
import type { StoredCounts } from '../transcripts/corpus-report.js';
import { MOST_PATHS } from '../transcripts/lattice.js';
import { reportText } from './corpus-report.js';
import { examples, integerOption, jsonOption, threadsOption } from './options.js';
import { checkOverwrites, print, printJson } from './print.js';
import { showProgress } from './progress.js';
import { type ShardOptions, jobOf, shardOption } from './shards.js';
import { type ReadingOptions, addReadingOptions, numberOption, unitOf } from './transcript-files.js';

interface Options extends ReadingOptions, ShardOptions {
  asr?: string;
  transcript?: string;
  translation?: string;
  output: string;
  corpus?: string[];
  maxWer?: number;
  jsonl?: boolean;
  json?: boolean;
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
  const paths = corpusPaths(talks, options.output, settings).map(({ path }) => path);
  checkOverwrites([manifest, asr, transcript, translation, docidFile], paths);
  const { shard } = options;
  let summary: StoredCounts | undefined;
  const report = await writeCorpus(talks, options.output, {
    ...settings,
    onCounts: shard && ((counts) => (summary = counts)),
    onProgress: showProgress('Building'),
  });
  if (shard) {
    // Each talk's own files are known by their sizes, since reading them all would undo the gain.
    const joined = talks.list ? {} : { asr, transcript, translation };
    const others = { ...options, asr: undefined, transcript: undefined, translation: undefined };
    const job = { ...jobOf('corpus', others, { ...joined, docidFile }), talks: talks.list?.print };
    await sealPart(
      options.output,
      { kind: 'corpus', shard, job, summary },
      paths.map((path) => basename(path)),
    );
  }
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
