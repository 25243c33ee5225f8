// Builds a model in a worker, and brings it back.

import { type FitOptions, KnnClassifier } from '../classify/classifier.js';
import type { LabelList } from '../classify/labels.js';
import { type Rows, toMatrix } from '../frames/matrix.js';
import { fromOutline, imagesOf } from '../search/outline.js';
import type { BuildOptions, PosteriorIndex } from '../search/posterior-index.js';
import type { Label } from '../core/types.js';
import { runJob, tasksOf } from './pool.js';
import type * as SearchTasks from './tasks/search.js';
import { type ThreadOptions, threadCount } from './thread-count.js';
import { readArrays, upload } from './transfer.js';

const call = tasksOf<typeof SearchTasks>('search');

/** `PosteriorIndex.build`, in one worker. */
export async function buildIndex(
  exemplars: Rows,
  options: BuildOptions & ThreadOptions = {},
): Promise<PosteriorIndex> {
  const { data, dim, utterances, columns } = toMatrix(exemplars);
  const { metric, context, bits, minBucketSize, input, partRows, onProgress, signal } = options;
  const total = (2 * data.length) / dim;
  return runJob(Math.min(1, threadCount(options.threads)), signal, ([worker]) =>
    worker.turn(async () => {
      await upload(worker, data);
      const settings = { metric, context, bits, minBucketSize, input, partRows };
      const outline = await call(worker, 'build', [{ dim, utterances, columns }, settings], { onProgress });
      const index = fromOutline(outline);
      try {
        await readArrays(worker, imagesOf(index));
        onProgress?.(total, total);
        return index;
      } catch (error) {
        index.free();
        throw error;
      }
    }),
  );
}

/** `KnnClassifier.fit`, likewise. */
export async function fitClassifier<L extends Label = number>(
  exemplars: Rows,
  labels: LabelList<L>,
  options: FitOptions & ThreadOptions = {},
): Promise<KnnClassifier<L>> {
  const matrix = toMatrix(exemplars);
  const around = KnnClassifier.prepare(matrix, labels, options);
  return around(await buildIndex(matrix, options));
}
