import { pickOptions } from '../core/options.js';
import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { EarshotError, formatCount, within } from '../core/errors.js';
import { MOST_ORDER } from '../formats/models/arpa.js';
import { LONGEST_PHRASE } from '../formats/models/moses.js';
import { formatBytes } from '../core/memory.js';
import { displayName, withFile } from '../node/input.js';
import { corpusFiles, loadCorpus, loadLines, loadParallel } from '../node/translation.js';
import { MOST_BEST } from '../translation/decoder.js';
import { COMBINATIONS } from '../translation/estimate.js';
import { LanguageModel } from '../lm/language-model.js';
import { PhraseTable } from '../translation/phrase-table.js';
import {
  type Corpus,
  TRAIN_OPTIONS,
  type TrainOptions,
  type TrainingReport,
  train,
} from '../translation/train.js';
import { choiceOption, examples, integerOption, jsonOption } from './options.js';
import { checkModelPath, type Result, checkPaths, deliver, formatTable, print, printJson } from './print.js';
import { showProgress } from './progress.js';
import { addSearchOptions } from './search-settings.js';

type Paths = Record<
  | 'source'
  | 'target'
  | 'devSource'
  | 'second'
  | 'secondSource'
  | 'secondTarget'
  | 'phraseTable'
  | 'arpa'
  | 'writePhraseTable'
  | 'writeArpa',
  string
>;

interface Options extends Omit<TrainOptions, keyof Paths | 'monolingual'>, Partial<Paths> {
  devTarget?: string[];
  monolingual?: string[];
  output: string;
  json?: boolean;
}

function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description}; may be repeated`).argParser((path, earlier: string[] = []) => [
    ...earlier,
    path,
  ]);
}

function corpusOf(
  path: string | undefined,
  source: string | undefined,
  target: string | undefined,
  prefix: string,
): Corpus | undefined {
  if (path && (source || target))
    throw new EarshotError(`give a corpus, or --${prefix}source and --${prefix}target, but not both`);
  if (!source !== !target)
    throw new EarshotError(`--${prefix}source and --${prefix}target go together; give both`);
  if (path) return loadCorpus(path);
  if (!source) return undefined;
  const { source: lines, targets } = loadParallel(source, [target!]);
  return { source: lines, target: targets[0] };
}

function formatReport({ pairs, empty, oneLanguage, dev }: TrainingReport, output: string): string {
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
      ['Model', `${output}, ${formatBytes(statSync(output).size)}`],
    ],
    2,
  );
}

async function run(path: string | undefined, options: Options): Promise<void> {
  const {
    source,
    target,
    second,
    secondSource,
    secondTarget,
    devSource,
    devTarget = [],
    monolingual = [],
  } = options;
  const { phraseTable, arpa, output, writePhraseTable, writeArpa } = options;
  checkModelPath(output);
  if (!devSource !== (devTarget.length === 0))
    throw new EarshotError('--dev-source and --dev-target go together; give both');
  const corpora = [path, second].flatMap((name) => (name ? corpusFiles(name) : []));
  const inputs = [
    ...corpora,
    source,
    target,
    secondSource,
    secondTarget,
    devSource,
    ...devTarget,
    ...monolingual,
    phraseTable,
    arpa,
  ];
  checkPaths(inputs, [output, writePhraseTable, writeArpa]);
  const corpus = corpusOf(path, source, target, '');
  if (!corpus) throw new EarshotError('name the text to train on: a corpus, or --source and --target');
  const dev = devSource ? loadParallel(devSource, devTarget) : undefined;
  const settings: TrainOptions = {
    ...options,
    ...corpus,
    dev: dev && { source: dev.source, target: dev.targets },
    second: corpusOf(second, secondSource, secondTarget, 'second-'),
    monolingual: monolingual.flatMap(loadLines),
    table: phraseTable ? withFile(phraseTable, PhraseTable.fromMoses) : undefined,
    languageModel: arpa ? withFile(arpa, LanguageModel.fromArpa) : undefined,
    onProgress: showProgress('Tuning'),
  };
  const { translator, report } = within(displayName(path ?? source!), () =>
    train(pickOptions(settings, TRAIN_OPTIONS)),
  );
  const results: Result[] = [[output, [translator.file]]];
  if (writePhraseTable) results.push([writePhraseTable, translator.unpack().table.toMoses()]);
  if (writeArpa) results.push([writeArpa, translator.unpack().languageModel.toArpa()]);
  await deliver(...results);
  if (options.json) printJson({ ...report, weights: translator.settings.weights });
  else if (writePhraseTable !== '-' && writeArpa !== '-') print(formatReport(report, output));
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
