// Builds a model in a worker, and brings it back.

import { FIT_OPTIONS, type FitOptions, KnnClassifier, checkFit } from '../classify/classifier.js';
import { LabelledStore } from '../classify/labelled-store.js';
import type { LabelList } from '../classify/labels.js';
import { checkOptions, pickOptions } from '../core/options.js';
import type { Label } from '../core/types.js';
import type { Rows } from '../frames/matrix.js';
import { type Posteriorgram, toPosteriorgramAsync } from '../frames/posteriorgram.js';
import { BUILD_OPTIONS, type BuildOptions } from '../search/build.js';
import { PosteriorIndex } from '../search/posterior-index.js';
import type { RowStore } from '../search/row-store.js';
import { fromLayout, partBytes } from '../search/sharing.js';
import { type Worker, runJob, tasksOf } from './pool.js';
import type * as SearchTasks from './tasks/search.js';
import { THREAD_OPTIONS, type ThreadOptions, threadCount } from './thread-count.js';
import { readArrays, upload } from './transfer.js';

const call = tasksOf<typeof SearchTasks>('search');

/** `whileThere` runs once the worker has built the index, and still holds it. */
function buildStore(
  { data, ...described }: Posteriorgram,
  options: BuildOptions & ThreadOptions,
  whileThere?: (worker: Worker) => Promise<void>,
): Promise<RowStore> {
  const { onProgress, ...settings } = pickOptions<BuildOptions>(options, BUILD_OPTIONS);
  const total = (2 * data.length) / described.dim;
  return runJob(Math.min(1, threadCount(options.threads)), options.signal, ([worker]) =>
    worker.turn(async () => {
      await upload(worker, data);
      const layout = await call(worker, 'build', [described, settings], { onProgress });
      await whileThere?.(worker);
      const store = fromLayout(layout);
      try {
        await readArrays(worker, partBytes(store));
        onProgress?.(total, total);
        return store;
      } catch (error) {
        store.free();
        throw error;
      }
    }),
  );
}

/** `PosteriorIndex.build`, in one worker. */
export async function buildIndex(
  exemplars: Rows,
  options: BuildOptions & ThreadOptions = {},
): Promise<PosteriorIndex> {
  checkOptions(options, { ...BUILD_OPTIONS, ...THREAD_OPTIONS });
  return new PosteriorIndex(await buildStore(await toPosteriorgramAsync(exemplars, options), options));
}

/** `KnnClassifier.fit`, likewise. */
export async function fitClassifier<L extends Label = number>(
  exemplars: Rows,
  given: LabelList<L>,
  options: FitOptions & ThreadOptions = {},
): Promise<KnnClassifier<L>> {
  const rows = await toPosteriorgramAsync(
    exemplars,
    checkOptions(options, { ...FIT_OPTIONS, ...THREAD_OPTIONS }),
  );
  const fit = checkFit(rows, given, options);
  const store = await buildStore(rows, options, async (worker) => {
    const voters = { codes: fit.labels.codes, classCount: fit.labels.classes.length };
    if (fit.defaultK && !options.exemplarShard)
      fit.defaultK = await call(worker, 'chooseK', [voters, fit.settings.weights]);
  });
  return new KnnClassifier(new LabelledStore(store, fit.labels, fit.settings, fit.defaultK));
}
