import { KnnClassifier, indexOf } from '../../classify/classifier.js';
import type { VoteOptions } from '../../classify/vote-settings.js';
import { within } from '../../core/errors.js';
import { ModelReader } from '../../core/model-file.js';
import { option } from '../../core/options.js';
import type { Label, RowRange, Shard } from '../../core/types.js';
import type { LevelStatistics } from '../../search/buckets.js';
import type { PosteriorIndex, SearchCost } from '../../search/posterior-index.js';
import type { Mode } from '../../search/searcher.js';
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

export interface ModelDescription extends VoteOptions {
  rows: number;
  dim: number;
  input: string;
  metric: string;
  context: readonly number[];
  bits: number;
  minBucketSize: number;
  utterances: number;
  memoryBytes: number;
  levels: readonly LevelStatistics[];
  classes?: readonly Label[];
  /** The ids given out so far, of which `rows` are in use. */
  ids: RowRange;
  shard?: Shard;
  exactOnly?: boolean;
}

export function describeModel(model: PosteriorIndex | KnnClassifier): ModelDescription {
  const { size, dim, input, metric, context, bits, minBucketSize, utterances, byteLength, levels } =
    indexOf(model);
  const { firstId, span, description } = indexOf(model);
  const { shard, exactOnly } = description;
  return {
    rows: size,
    ids: { start: firstId, end: firstId + span },
    shard: shard && { index: shard.index, count: shard.count },
    exactOnly,
    dim,
    input,
    metric,
    context,
    bits,
    minBucketSize,
    utterances: utterances?.length ?? 0,
    memoryBytes: byteLength,
    levels,
    ...(model instanceof KnnClassifier && { classes: model.classes, ...model.settings }),
  };
}

function measureCosts(
  index: PosteriorIndex,
  path: string,
  options: InfoJobOptions,
): Pick<ModelInfo, 'costs' | 'read'> {
  const { rows } = loadRows(path, options, index);
  const others: Mode[] = index.context.length > 1 ? ['tracking'] : ['single-level', 'multi-level'];
  const modes: Mode[] = ['exact', ...(index.description.exactOnly ? [] : others)];
  const costs = within(displayName(path), () =>
    modes.map((mode) => [mode, index.cost(rows, { k: options.k, mode, input: rows.input })]),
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
        ...describeModel(model),
        ...(queries && measureCosts(indexOf(model), queries, options)),
      }));
    refuseUnused(options, ['queries'], 'on a translation model');
    const translator = (await import('../translation.js')).loadTranslator(path);
    const { table, languageModel } = translator.unpack();
    return { ...translator.settings, phrasePairs: table.size, ngrams: languageModel.counts };
  });
}
