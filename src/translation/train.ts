// From raw parallel text to a tuned translator (Peitz et al. 2012, sections 3.2, 4.2 and 5).

import { EarshotError } from '../core/errors.js';
import { type OptionTypes, checkChoice, checkOptions, pickOptions } from '../core/options.js';
import { type References, checkReferences } from '../text/references.js';
import { isOneLanguage } from './alignment.js';
import { BEAM_SEARCH_OPTIONS, type SearchSettings, checkSearch } from './decoder.js';
import {
  type Bitext,
  COMBINATIONS,
  type Combination,
  type EstimateOptions,
  asHeard,
  estimate,
  prepareTargets,
} from './estimate.js';
import { EXTRACTION_OPTIONS, type ExtractionOptions } from './extraction.js';
import type { LanguageModel } from '../lm/language-model.js';
import { type MertOptions, TUNING_OPTIONS, mert } from './mert.js';
import type { PhraseTable } from './phrase-table.js';
import { checkParallel } from '../lm/sequences.js';
import { tokenize } from './tokens.js';
import { Translator, WINDOW, checkTranslatable } from './translator.js';
import { toFeatures, toVector, usualWeights } from './weights.js';

/** Without a dev set, a tenth of the pairs are held out: at most MOST_HELD, in HELD_RUNS runs, and none if under LEAST_HELD. */
const [LEAST_HELD, MOST_HELD, HELD_RUNS] = [50, 1200, 4];
/** Copies of a held-out line this long leave the corpus too. A shorter one, such as "Yes.", may be in both by right. */
const SHORTEST_DUPLICATE = 5;

export interface Corpus {
  source: readonly string[];
  target: readonly string[];
}

export interface TrainOptions extends Corpus, ExtractionOptions, SearchSettings, MertOptions {
  /** To tune on. Default: some of the corpus, which rejoins it afterwards. */
  dev?: { source: readonly string[]; target: References };
  /** Another corpus, such as pseudo ASR output, and how to combine the two. Default 'two-tables'. */
  second?: Corpus;
  combination?: Combination;
  /** More target text, for the language model, and that model's order. Default 4. */
  monolingual?: readonly string[];
  order?: number;
  /** The source has case and punctuation, which are taken off once it is aligned. */
  implicit?: boolean;
  /** Default: whether over 35% of the source words stand in their target line. */
  oneLanguage?: boolean;
  /** In place of those that would be estimated. Their tokens must be `tokenize`'s. */
  table?: PhraseTable;
  languageModel?: LanguageModel;
}

export const TRAIN_OPTIONS: OptionTypes<TrainOptions> = {
  ...EXTRACTION_OPTIONS,
  ...BEAM_SEARCH_OPTIONS,
  ...TUNING_OPTIONS,
  source: 'object',
  target: 'object',
  dev: 'object',
  second: 'object',
  combination: 'string',
  monolingual: 'object',
  order: 'number',
  implicit: 'boolean',
  oneLanguage: 'boolean',
  table: 'object',
  languageModel: 'object',
};

export interface TrainingReport {
  /** Pairs trained on, and pairs left out for an empty side. */
  pairs: number;
  empty: number;
  oneLanguage: boolean;
  /** Null if the corpus was too small to hold any out. BLEU is before and after tuning. */
  dev: { lines: number; heldOut: boolean; startScore: number; score: number } | null;
}

interface DevSet {
  source: string[][];
  references: readonly (readonly string[])[];
}

function select<T>(lines: readonly T[], kept: readonly number[]): T[] {
  return kept.map((line) => lines[line]);
}

function tokenized(corpus: Corpus, name: string, implicit?: boolean): Bitext & { texts: string[] } {
  const [source, target] = (['source', 'target'] as const).map((side) =>
    checkTranslatable(corpus?.[side], `the ${name}${side}`),
  );
  checkParallel(`the ${name}source`, source, `the ${name}target`, target);
  const kept = [...source.keys()].filter((line) => source[line].trim() && target[line].trim());
  if (kept.length === 0)
    throw new EarshotError(
      `no line has words in both the ${name}source and the ${name}target; check the files`,
    );
  const texts = select(target, kept);
  return { source: select(source, kept).map(tokenize), target: texts.map(tokenize), texts, implicit };
}

function givenDev({ source, target }: NonNullable<TrainOptions['dev']>): DevSet {
  const references = checkReferences(target);
  checkParallel(
    'the dev source',
    checkTranslatable(source, 'the dev source'),
    'the dev target',
    references[0],
  );
  const tokens = source.map(tokenize);
  const kept = [...tokens.keys()].filter((line) => tokens[line].length <= WINDOW);
  if (!kept.some((line) => tokens[line].length > 0))
    throw new EarshotError(
      `the dev source has no line of 1 to ${WINDOW} tokens; re-segment it into sentences first`,
    );
  return { source: select(tokens, kept), references: references.map((lines) => select(lines, kept)) };
}

/** Also returns the corpora without the held-out pairs, and without their copies in n-best and second corpora. */
function holdOut(corpora: (Bitext & { texts: string[] })[]): [DevSet, Bitext[]] | undefined {
  const [{ source, texts, implicit }] = corpora;
  const run = Math.floor(Math.min(MOST_HELD, source.length / 10) / HELD_RUNS);
  const held = Array.from(
    { length: run * HELD_RUNS },
    (_, i) => Math.floor(((Math.floor(i / run) + 0.5) * source.length) / HELD_RUNS) + (i % run),
  ).filter((line) => source[line].length <= WINDOW);
  const [lines, heldTexts] = [new Set(held), new Set(select(texts, held))];
  const rest = corpora.map((corpus, i) => {
    const kept = [...corpus.texts.keys()].filter(
      (line) =>
        !(i === 0 && lines.has(line)) &&
        !(corpus.target[line].length >= SHORTEST_DUPLICATE && heldTexts.has(corpus.texts[line])),
    );
    return { source: select(corpus.source, kept), target: select(corpus.target, kept), implicit };
  });
  if (held.length < LEAST_HELD || rest.some((corpus) => corpus.source.length === 0)) return undefined;
  return [
    {
      source: select(source, held).map((tokens) => (implicit ? asHeard(tokens) : tokens)),
      references: [select(texts, held)],
    },
    rest,
  ];
}

export function train(options: TrainOptions): { translator: Translator; report: TrainingReport } {
  const corpora = [tokenized(options, '', options?.implicit)];
  checkOptions(options, TRAIN_OPTIONS);
  if (options.second) corpora.push(tokenized(options.second, 'second ', options.implicit));
  const oneLanguage = options.oneLanguage ?? isOneLanguage(corpora[0].source, corpora[0].target);
  const estimation: EstimateOptions = {
    ...options,
    oneLanguage,
    combination: checkChoice('combination', options.combination ?? 'two-tables', COMBINATIONS),
    monolingual: checkTranslatable(options.monolingual ?? [], 'the monolingual text')
      .map(tokenize)
      .filter(({ length }) => length > 0),
    longestSingleton: options.longestSingleton ?? 2,
    deletions: options.deletions ?? !oneLanguage,
    mostTargets: options.mostTargets ?? 30,
  };
  const search = checkSearch(options, oneLanguage ? { distortionLimit: 0 } : {});
  const settings = {
    ...search,
    ...prepareTargets(corpora, estimation),
    oneLanguage,
    weights: usualWeights(oneLanguage),
  };
  const [dev, rest] = options.dev
    ? [givenDev(options.dev), corpora]
    : (options.rounds !== 0 && holdOut(corpora)) || [undefined, corpora];

  const pairs = corpora.reduce((sum, { source }) => sum + source.length, 0);
  const empty = options.source.length + (options.second?.source.length ?? 0) - pairs;
  let parts = estimate(rest, estimation);
  if (!dev)
    return {
      translator: new Translator({ ...parts, settings }),
      report: { pairs, empty, oneLanguage, dev: null },
    };
  using trial = new Translator({ ...parts, settings }, new Uint8Array(0));
  const { weights, startScore, score } = mert({
    ...pickOptions(options, TUNING_OPTIONS),
    reference: dev.references,
    weights: toVector(settings.weights, parts.table.width),
    decode: (sentence, given, count) => trial.candidates(dev.source[sentence], given, count),
  });
  if (rest !== corpora) parts = estimate(corpora, estimation);
  return {
    translator: new Translator({ ...parts, settings: { ...settings, weights: toFeatures(weights) } }),
    report: {
      pairs,
      empty,
      oneLanguage,
      dev: { lines: dev.source.length, heldOut: rest !== corpora, startScore, score },
    },
  };
}
