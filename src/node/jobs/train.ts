import { within } from '../../core/errors.js';
import { invalidOption, option, pickOptions } from '../../core/options.js';
import { LanguageModel } from '../../lm/language-model.js';
import { PhraseTable } from '../../translation/phrase-table.js';
import {
  type Corpus,
  type TrainOptions,
  type TrainingReport,
  train as trainOnText,
} from '../../translation/train.js';
import type { Translator } from '../../translation/translator.js';
import { displayName, withFile } from '../input.js';
import { checkOutputs } from '../output.js';
import { type Result, deliver } from '../results.js';
import { loadCorpus, loadLines, loadParallel } from '../translation.js';
import {
  JOB_OPTIONS,
  type JobOptions,
  type Paths,
  modelOutput,
  ofType,
  refuseUnused,
  runJob,
  stage,
} from './job.js';

const TEXTS = ['corpus', 'source', 'target', 'second', 'secondSource', 'secondTarget', 'devSource'] as const;
const PARTS = ['phraseTable', 'arpa', 'writePhraseTable', 'writeArpa'] as const;
const SETTINGS = {
  ...ofType(
    'number',
    'order',
    'longestPhrase',
    'rounds',
    'nbest',
    'seed',
    'beam',
    'threshold',
    'distortionLimit',
  ),
  ...ofType('boolean', 'implicit', 'oneLanguage'),
  combination: 'string',
} as const;
const OPTIONS = {
  ...JOB_OPTIONS,
  ...SETTINGS,
  ...ofType('string', ...TEXTS, ...PARTS),
  ...ofType('object', 'devTarget', 'monolingual'),
};

type Settings = Pick<TrainOptions, keyof typeof SETTINGS>;

export interface TrainJobOptions extends JobOptions, Settings, Paths<typeof TEXTS | typeof PARTS> {
  output: string;
  devTarget?: string[];
  monolingual?: string[];
}

/** `bytes` is the size of the model's file. */
export type Trained = TrainingReport & Pick<Translator['settings'], 'weights'> & { bytes: number };

type Name = keyof TrainJobOptions;

function checkBoth(options: TrainJobOptions, one: Name, other: Name): void {
  if (!options[one] !== !options[other])
    throw invalidOption(`${option(one)} and ${option(other)} go together; give both`);
}

/** A corpus that is named as a whole, or by its two sides. */
function corpusOf(
  options: TrainJobOptions,
  ...[whole, source, target]: (typeof TEXTS)[number][]
): Corpus | undefined {
  if (options[whole]) refuseUnused(options, [source, target], 'beside a whole corpus');
  checkBoth(options, source, target);
  if (!options[source]) return options[whole] ? loadCorpus(options[whole]) : undefined;
  const loaded = loadParallel(options[source], [options[target]!]);
  return { source: loaded.source, target: loaded.targets[0] };
}

/** Trains a model that post-processes or translates, and writes it. */
export function train(options: TrainJobOptions): Promise<Trained> {
  return runJob(options, OPTIONS, async () => {
    const { devSource, phraseTable, arpa, writePhraseTable, writeArpa } = options;
    checkOutputs([modelOutput(options), writePhraseTable, writeArpa]);
    checkBoth(options, 'devSource', 'devTarget');
    if (arpa) refuseUnused(options, ['order', 'monolingual'], `with ${option('arpa')}`);
    if (phraseTable) refuseUnused(options, ['longestPhrase', 'combination'], `with ${option('phraseTable')}`);
    if (!options.second && !options.secondSource)
      refuseUnused(options, ['combination'], 'without a second corpus');
    const corpus = corpusOf(options, 'corpus', 'source', 'target');
    if (!corpus)
      throw invalidOption(
        `name the text to train on: a corpus, or ${option('source')} and ${option('target')}`,
      );
    const dev = devSource ? loadParallel(devSource, options.devTarget!) : undefined;
    const settings: TrainOptions = {
      ...pickOptions<Settings>(options, SETTINGS),
      ...corpus,
      dev: dev && { source: dev.source, target: dev.targets },
      second: corpusOf(options, 'second', 'secondSource', 'secondTarget'),
      monolingual: options.monolingual?.flatMap(loadLines),
      table: phraseTable ? withFile(phraseTable, PhraseTable.fromMoses) : undefined,
      languageModel: arpa ? withFile(arpa, LanguageModel.fromArpa) : undefined,
      onProgress: stage(options, 'Tuning'),
    };
    const { translator, report } = within(displayName(options.corpus ?? options.source!), () =>
      trainOnText(settings),
    );
    const results: Result[] = [[options.output, [translator.file]]];
    if (writePhraseTable) results.push([writePhraseTable, translator.unpack().table.toMoses()]);
    if (writeArpa) results.push([writeArpa, translator.unpack().languageModel.toArpa()]);
    await deliver(results);
    return { ...report, weights: translator.settings.weights, bytes: translator.file.length };
  });
}
