import { type Command, Option } from 'commander';
import { formatCount } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';
import { MOST_ORDER } from '../formats/models/arpa.js';
import { LONGEST_PHRASE } from '../formats/models/moses.js';
import { type TrainJobOptions, type Trained, train } from '../node/jobs/train.js';
import { MOST_BEST } from '../translation/decoder.js';
import { COMBINATIONS } from '../translation/estimate.js';
import { type Flags, choiceOption, examples, integerOption, jsonOption } from './options.js';
import { formatTable, print, printJson } from './print.js';
import { stageProgress } from './progress.js';
import { addSearchOptions } from './search-settings.js';

function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description}; may be repeated`).argParser((path, earlier: string[] = []) => [
    ...earlier,
    path,
  ]);
}

function formatReport({ pairs, empty, oneLanguage, dev, bytes }: Trained, output: string): string {
  const tuned =
    dev &&
    `BLEU ${dev.startScore.toFixed(2)} to ${dev.score.toFixed(2)}, on ${formatCount(dev.lines)} ${dev.heldOut ? 'held-out' : 'dev'} lines`;
  return formatTable(
    [
      ['Task', oneLanguage ? 'post-processing: both sides are one language' : 'translation'],
      [
        'Pairs',
        `${formatCount(pairs)}${empty ? `, and ${formatCount(empty)} left out for an empty side` : ''}`,
      ],
      ['Tuning', tuned ?? 'none; it needs a dev set, or 520 pairs to hold some out'],
      ['Model', `${output}, ${formatBytes(bytes)}`],
    ],
    2,
  );
}

async function run(corpus: string | undefined, { json, ...options }: Flags<TrainJobOptions>): Promise<void> {
  const report = await train({ ...options, corpus, onProgress: stageProgress() });
  if (json) printJson(report);
  else if (options.writePhraseTable !== '-' && options.writeArpa !== '-')
    print(formatReport(report, options.output));
}

export function define(program: Command): void {
  const command = program
    .command('train')
    .description('train a model that post-processes or translates recogniser output')
    .argument('[corpus]', 'from `earshot corpus`: its folder, or FOLDER/NAME')
    .option('--source <file>', 'in place of a corpus: recogniser output, a sentence a line')
    .option('--target <file>', 'its transcript or translation, line for line')
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option('--dev-source <file>', 'to tune on; by default some of the corpus is held out')
    .addOption(repeatable('--dev-target <file>', 'a reference for it'))
    .option('--second <corpus>', 'another corpus, such as pseudo ASR output')
    .option('--second-source <file>', 'or its source')
    .option('--second-target <file>', 'and its target')
    .addOption(
      choiceOption('--combination <kind>', 'of the two corpora; two-tables by default', COMBINATIONS),
    )
    .addOption(repeatable('--monolingual <file>', 'more target text, for the language model'))
    .option('--implicit', "take the source's case and punctuation off, once it is aligned")
    .option('--one-language', 'both sides are one language; by default this is detected')
    .option('--no-one-language', 'they are two')
    .addOption(integerOption('--order <n>', 'of the language model; 4 by default', 1, MOST_ORDER))
    .addOption(integerOption('--longest-phrase <n>', '7 tokens by default', 1, LONGEST_PHRASE))
    .addOption(integerOption('--rounds <n>', 'of tuning; 5 by default', 0, 100))
    .addOption(
      integerOption('--nbest <n>', 'candidates a sentence in each round; 100 by default', 2, MOST_BEST),
    )
    .addOption(integerOption('--seed <n>', 'for tuning', 0));
  addSearchOptions(command)
    .option('--phrase-table <file>', "use this table, in Moses' text format")
    .option('--arpa <file>', 'use this language model')
    .option('--write-phrase-table <file>', "also write the model's table")
    .option('--write-arpa <file>', 'also write its language model')
    .addOption(jsonOption())
    .addHelpText(
      'after',
      examples(
        'earshot train corpora -o post.earshot',
        'earshot train --source train.es --target train.en --dev-source dev.es --dev-target dev.en -o es-en.earshot',
        'earshot train corpora/asr-translation --second corpora/pseudo-translation -o es-en.earshot',
      ),
    )
    .action(run);
}
