import type { ClassifierSummary } from '../../classify/classifier.js';
import { indexOf } from '../../classify/model.js';
import { within } from '../../core/errors.js';
import { ModelReader } from '../../core/model-file.js';
import { option } from '../../core/options.js';
import type { IndexSummary, PosteriorIndex, SearchCost } from '../../search/posterior-index.js';
import type { Translator } from '../../translation/translator.js';
import { statsOf } from '../file-use.js';
import { displayName, withFile } from '../input.js';
import { loadModel, withModel } from '../models.js';
import { POSTERIOR_FILE_OPTIONS, type PosteriorFileOptions, loadRows } from '../posteriorgram.js';
import { isArpaName } from '../results.js';
import { type Read, refuseUnused, runJob } from './job.js';

export interface InfoJobOptions extends PosteriorFileOptions {
  /** Also counts the rows that each mode scans to find the `k` nearest to these. */
  queries?: string;
  k?: number;
}

const OPTIONS = { ...POSTERIOR_FILE_OPTIONS, queries: 'string', k: 'number' } as const;

export type ModelInfo = ModelDescription &
  Partial<Read> & { kind: 'index' | 'classifier'; costs?: Record<string, SearchCost> };
export type TranslatorInfo = Translator['settings'] & {
  kind: 'translator';
  phrasePairs: number;
  ngrams: readonly number[];
};

export interface PunctuatorInfo {
  kind: 'punctuator';
  language?: string;
  vocabulary: number;
  parameters: number;
  layers: number;
}

export interface LanguageModelInfo {
  kind: 'language model';
  order: number;
  /** The number of each order. */
  ngrams: readonly number[];
}

export type ModelDescription = IndexSummary & Partial<ClassifierSummary>;

function measureCosts(
  index: PosteriorIndex,
  path: string,
  options: InfoJobOptions,
): Pick<ModelInfo, 'costs' | 'read'> {
  const { rows } = loadRows(path, options, index);
  const modes = index.modes.filter((mode) => mode !== 'exhaustive');
  const costs = within(displayName(path), () =>
    modes.map((mode) => [mode, index.cost(rows, { k: options.k, mode })]),
  );
  return { costs: Object.fromEntries(costs), read: { queries: rows.source } };
}

/** For the models that are not of posteriors, by their first section. Their code is loaded only when it is needed. */
const DESCRIBERS: Record<
  string,
  (path: string) => Promise<TranslatorInfo | PunctuatorInfo | LanguageModelInfo>
> = {
  async translation(path) {
    using translator = (await import('../translation.js')).loadTranslator(path);
    const { table, languageModel } = translator.unpack();
    return {
      kind: 'translator',
      ...translator.settings,
      phrasePairs: table.size,
      ngrams: languageModel.counts,
    };
  },
  async punctuator(path) {
    const { readTagger } = await import('../../punctuation/tagger-file.js');
    const { language, vocabulary, codes, delays } = withFile(path, readTagger);
    return {
      kind: 'punctuator',
      language,
      vocabulary: vocabulary.length,
      parameters: codes.length,
      layers: delays.length,
    };
  },
  async languageModel(path) {
    const { counts } = (await import('../language-model.js')).loadLanguageModel(path);
    return { kind: 'language model', order: counts.length, ngrams: counts };
  },
};

/** An ARPA file has no sections, and is known by its name. */
function firstSection(path: string): string {
  // A pipe can be read only once.
  if (!statsOf(path)?.isFile()) return 'index';
  return isArpaName(path) ? 'languageModel' : withFile(path, (source) => new ModelReader(source).next);
}

/** Checks a model's file, and describes it. */
export function info(
  path: string,
  options: InfoJobOptions = {},
): Promise<ModelInfo | TranslatorInfo | PunctuatorInfo | LanguageModelInfo> {
  return runJob(options, OPTIONS, async () => {
    const { queries } = options;
    const forQueries = Object.keys(OPTIONS).filter(
      (name) => name !== 'onProgress',
    ) as (keyof InfoJobOptions)[];
    if (!queries) refuseUnused(options, forQueries, `without ${option('queries')}`);
    const section = firstSection(path);
    if (Object.hasOwn(DESCRIBERS, section)) {
      refuseUnused(options, ['queries'], 'on a model that is not of posteriors');
      return DESCRIBERS[section](path);
    }
    return withModel(loadModel(path), (model) => ({
      kind: indexOf(model) === model ? 'index' : 'classifier',
      ...model.describe(),
      ...(queries && measureCosts(indexOf(model), queries, options)),
    }));
  });
}
