// Builds a model in a worker, and brings it back.

import { FIT_OPTIONS, type FitOptions, KnnClassifier, checkFit } from '../classify/classifier.js';
import { LabelledStore } from '../classify/labelled-store.js';
import type { LabelList } from '../classify/labels.js';
import { pickOptions } from '../core/options.js';
import type { Label } from '../core/types.js';
import type { Rows } from '../frames/matrix.js';
import { type Posteriorgram, toPosteriorgramAsync } from '../frames/posteriorgram.js';
import { BUILD_OPTIONS, type BuildOptions } from '../search/build.js';
import { PosteriorIndex } from '../search/posterior-index.js';
import type { RowStore } from '../search/row-store.js';
import { fromLayout, partBytes } from '../search/sharing.js';
import { type Worker, runJob, tasksOf } from './pool.js';
import type * as SearchTasks from './tasks/search.js';
import type { ThreadOptions } from './thread-count.js';
import { readArrays, upload } from './transfer.js';

const call = tasksOf<typeof SearchTasks>('search');

/** Leaves the index in the worker too, until the job ends. */
async function buildIn(
  worker: Worker,
  { data, ...rows }: Posteriorgram,
  options: BuildOptions,
): Promise<RowStore> {
  const { onProgress, ...settings } = pickOptions<BuildOptions>(options, BUILD_OPTIONS);
  await upload(worker, data);
  const store = fromLayout(await call(worker, 'build', [rows, settings], { onProgress }));
  try {
    await readArrays(worker, partBytes(store));
    onProgress?.(2 * store.size, 2 * store.size);
    return store;
  } catch (error) {
    store.free();
    throw error;
  }
}

/** `PosteriorIndex.build`, in one worker. */
export function buildIndex(
  exemplars: Rows,
  options: BuildOptions & ThreadOptions = {},
): Promise<PosteriorIndex> {
  return runJob(options, BUILD_OPTIONS, async (job) => {
    const rows = await toPosteriorgramAsync(exemplars, options);
    const [worker] = job.workers(1);
    return new PosteriorIndex(await worker.turn(() => buildIn(worker, rows, options)));
  });
}

/** `KnnClassifier.fit`, in one worker. */
export function fitClassifier<L extends Label = number>(
  exemplars: Rows,
  given: LabelList<L>,
  options: FitOptions & ThreadOptions = {},
): Promise<KnnClassifier<L>> {
  return runJob(options, FIT_OPTIONS, async (job) => {
    const rows = await toPosteriorgramAsync(exemplars, options);
    const { labels, settings, defaultK } = checkFit(rows, given, options);
    const [worker] = job.workers(1);
    return worker.turn(async () => {
      const store = await buildIn(worker, rows, options);
      try {
        const chosen = defaultK && (await call(worker, 'chooseK', [labels, settings, defaultK]));
        return new KnnClassifier(new LabelledStore(store, labels, settings, chosen));
      } catch (error) {
        store.free();
        throw error;
      }
    });
  });
}
