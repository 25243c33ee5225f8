// The jobs that build a model of exemplars, or change one.

import { type FitOptions, KnnClassifier } from '../../classify/classifier.js';
import { type Model, indexOf } from '../../classify/model.js';
import { type TuneOptions, type TuningReport, tune as tuneHere } from '../../classify/tuning/tune.js';
import { EarshotError, formatCount, quote, within } from '../../core/errors.js';
import { invalidOption, option, pickOptions } from '../../core/options.js';
import type { Label, RowRange, Shard } from '../../core/types.js';
import { threadsForTuning } from '../../parallel/thread-count.js';
import { MAX_ROWS } from '../../search/description.js';
import { PosteriorIndex } from '../../search/posterior-index.js';
import { outsideJob } from '../file-use.js';
import { displayName, namesOf } from '../input.js';
import { loadModel, saveModel, withModel } from '../models.js';
import {
  POSTERIOR_FILE_OPTIONS,
  type PosteriorFileOptions,
  filesBeside,
  loadRows,
} from '../posteriorgram.js';
import { loadIds } from '../posteriors.js';
import { jobOf } from '../shard-record.js';
import type { ModelDescription } from './info.js';
import { type Read, VOTE, modelOutput, ofType, refuseUnused, runJob, stage } from './job.js';

export interface AddJobOptions extends PosteriorFileOptions {
  labels?: string;
  output: string;
}

const ADD_OPTIONS = { ...POSTERIOR_FILE_OPTIONS, ...ofType('string', 'labels', 'output') };
const BUCKETS = ofType('number', 'bits', 'minBucketSize');
const BUILD = { ...BUCKETS, metric: 'string', context: ['number', 'object'] } as const;
const TUNING = {
  ...BUCKETS,
  ...ofType('number', 'folds', 'sample'),
  ...ofType('object', 'metrics', 'contexts', 'ks', 'spreads', 'mixes'),
  foldBy: 'string',
} as const;

type IndexSettings = Pick<FitOptions, keyof typeof BUILD | keyof typeof VOTE>;
type TuneSettings = Pick<TuneOptions, keyof typeof TUNING>;

export interface IndexJobOptions extends AddJobOptions, IndexSettings {
  shard?: Shard;
}

export interface TuneJobOptions extends AddJobOptions, TuneSettings {
  labels: string;
  threads?: number;
}

/** Builds a model from a file of exemplars, or from one shard of it. */
export function index(path: string, options: IndexJobOptions): Promise<ModelDescription & Read> {
  return runJob(options, { ...ADD_OPTIONS, ...BUILD, ...VOTE, shard: 'object' }, () => {
    const [output, { shard, labels }] = [modelOutput(options), options];
    if (!labels)
      refuseUnused(
        options,
        ['k', 'mode', 'weights', 'mix', 'spread'],
        `without ${option('labels')}, since it sets how a classifier votes`,
      );
    // Shards must agree on these, and their records have always named them.
    const given = shard
      ? { ...options, bits: options.bits ?? 2, minBucketSize: options.minBucketSize ?? 500 }
      : options;
    const job = shard && jobOf('index', given, { exemplars: path, labels, ...filesBeside(options) });
    const { rows, firstRow: firstId, totalRows: total, labelsFrom } = loadRows(path, options);
    if (shard && total > MAX_ROWS)
      throw new EarshotError(`${path}: it has more rows than the ${formatCount(MAX_ROWS)} ids; split it`, {
        code: 'LIMIT_EXCEEDED',
      });
    if (shard && rows.data.length === 0)
      throw new EarshotError(`${path}: it has fewer utterances or rows than there are shards; use fewer`);
    const known = labels && labelsFrom(labels);
    const settings = {
      ...pickOptions<IndexSettings>(given, { ...BUILD, ...VOTE }),
      exemplarShard: job && { ...shard, firstId, total, job },
      onProgress: stage(options, 'Indexing'),
    };
    const built = within(namesOf(path, labels), () =>
      known ? KnnClassifier.fit(rows, known, settings) : PosteriorIndex.build(rows, settings),
    );
    return withModel(built, async (model) => {
      await saveModel(output, model);
      return { ...model.describe(), read: { exemplars: rows.source } };
    });
  });
}

/** Chooses settings by cross-validation on the exemplars, and writes that model. */
export function tune(path: string, options: TuneJobOptions): Promise<TuningReport & Read> {
  return runJob(options, { ...ADD_OPTIONS, ...TUNING, threads: 'number' }, async () => {
    const output = modelOutput(options);
    if (!options.labels) throw invalidOption(`tuning needs a label for each row; give ${option('labels')}`);
    const { rows, labelsFrom } = loadRows(path, options);
    const labels = labelsFrom(options.labels);
    const settings = {
      ...pickOptions<TuneSettings>(options, TUNING),
      onProgress: stage(options, 'Tuning'),
    };
    const { classifier, ...report } = await within(namesOf(path, options.labels), async () =>
      threadsForTuning(labels.length, options.threads) > 1
        ? (await import('../../parallel/tune.js')).tune(rows, labels, {
            ...settings,
            threads: options.threads,
          })
        : tuneHere(rows, labels, settings),
    );
    await withModel(classifier, (model) => saveModel(output, model));
    return { ...report, read: { exemplars: rows.source } };
  });
}

/** The output may be the model itself. `saveModel` then refuses to lose a change that was made meanwhile. */
function changeModel<T>(
  path: string,
  output: string,
  change: (model: Model) => T,
): Promise<T & { rows: number }> {
  return withModel(
    outsideJob(() => loadModel(path)),
    async (model) => {
      const outcome = change(model);
      await saveModel(output, model);
      return { ...outcome, rows: indexOf(model).size };
    },
  );
}

/** Labels from a file, in the model's own terms. */
function asClasses(labels: ArrayLike<Label>, classes: readonly Label[]): ArrayLike<Label> {
  // Case may tell labels apart, as in SAMPA. In a model where it never has, it is more likely a slip.
  const known = new Map(classes.map((label) => [String(label).toLowerCase(), String(label)]));
  for (const label of known.size < classes.length ? [] : new Set(Array.from(labels))) {
    const own = known.get(String(label).toLowerCase()) ?? String(label);
    if (own !== String(label))
      throw new EarshotError(
        `the label ${quote(label)} differs from the model's ${quote(own)} only in case; spell them alike`,
      );
  }
  // A file of labels reads as numbers if it happens to hold no other.
  return typeof classes[0] === 'string' ? Array.from(labels, String) : labels;
}

/** Adds a file of exemplars to a model. Returns their ids, and the rows that it then has. */
export function add(
  modelPath: string,
  path: string,
  options: AddJobOptions,
): Promise<RowRange & Read & { rows: number }> {
  return runJob(options, ADD_OPTIONS, () =>
    changeModel(modelPath, modelOutput(options), (model) => {
      const { labels } = options;
      if (model instanceof KnnClassifier !== Boolean(labels)) {
        const fault = labels ? 'no labels; leave out' : 'labels; give the new rows theirs with';
        throw invalidOption(`${displayName(modelPath)}: the model has ${fault} ${option('labels')}`);
      }
      const { rows, labelsFrom } = loadRows(path, options, indexOf(model));
      const [settings, read] = [{ onProgress: stage(options, 'Indexing') }, { exemplars: rows.source }];
      if (!(model instanceof KnnClassifier))
        return { ...within(displayName(path), () => model.add(rows, settings)), read };
      const given = labelsFrom(labels!);
      const known = within(displayName(labels!), () => asClasses(given, model.classes));
      return { ...within(displayName(path), () => model.add(rows, known, settings)), read };
    }),
  );
}

/** Removes the exemplars that a file of ids lists. */
export function remove(
  modelPath: string,
  ids: string,
  options: { output: string },
): Promise<{ removed: number; rows: number }> {
  return runJob(options, { output: 'string' }, () =>
    changeModel(modelPath, modelOutput(options), (model) => ({
      removed: model.remove(loadIds(ids, indexOf(model))),
    })),
  );
}
