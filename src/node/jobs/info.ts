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
import { type Read, refuseUnused, runJob } from './job.js';

export interface InfoJobOptions extends PosteriorFileOptions {
  /** Also counts the rows that each mode scans to find the `k` nearest to these. */
  queries?: string;
  k?: number;
}

const OPTIONS = { ...POSTERIOR_FILE_OPTIONS, queries: 'string', k: 'number' } as const;

export type ModelInfo = ModelDescription & Partial<Read> & { costs?: Record<string, SearchCost> };
export type TranslatorInfo = Translator['settings'] & { phrasePairs: number; ngrams: readonly number[] };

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

/** Checks a model's file, and describes it. */
export function info(path: string, options: InfoJobOptions = {}): Promise<ModelInfo | TranslatorInfo> {
  return runJob(options, OPTIONS, async () => {
    const { queries } = options;
    const forQueries = Object.keys(OPTIONS).filter(
      (name) => name !== 'onProgress',
    ) as (keyof InfoJobOptions)[];
    if (!queries) refuseUnused(options, forQueries, `without ${option('queries')}`);
    // A pipe can be read only once.
    if (
      !statsOf(path)?.isFile() ||
      withFile(path, (source) => new ModelReader(source).next) !== 'translation'
    )
      return withModel(loadModel(path), (model) => ({
        ...model.describe(),
        ...(queries && measureCosts(indexOf(model), queries, options)),
      }));
    refuseUnused(options, ['queries'], 'on a translation model');
    const translator = (await import('../translation.js')).loadTranslator(path);
    const { table, languageModel } = translator.unpack();
    return { ...translator.settings, phrasePairs: table.size, ngrams: languageModel.counts };
  });
}
