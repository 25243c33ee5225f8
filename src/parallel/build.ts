// Builds a model in a worker, and brings it back.

import { type FitOptions, KnnClassifier } from '../classify/classifier.js';
import type { LabelList } from '../classify/labels.js';
import { type Rows, toMatrix } from '../frames/matrix.js';
import { fromOutline, imagesOf } from '../search/outline.js';
import type { BuildOptions, PosteriorIndex } from '../search/posterior-index.js';
import type { Label } from '../core/types.js';
import { type ThreadOptions, threadCount } from './pool.js';
import { pool, receive, sendRows } from './sharing.js';
import { BUILT } from './tasks.js';

/** `PosteriorIndex.build`, in one worker. */
export async function buildIndex(
  exemplars: Rows,
  options: BuildOptions & ThreadOptions = {},
): Promise<PosteriorIndex> {
  const { data, dim, utterances, columns } = toMatrix(exemplars);
  const { metric, context, bits, minBucketSize, input, partRows, onProgress, signal } = options;
  const total = (2 * data.length) / dim;
  return pool.run(Math.min(1, threadCount(options)), signal, async ([worker]) => {
    await sendRows(worker, data);
    const settings = { metric, context, bits, minBucketSize, input, partRows };
    const outline = await worker.call('build', [{ dim, utterances, columns }, settings], { onProgress });
    const index = fromOutline(outline);
    try {
      await receive(worker, BUILT, imagesOf(index));
      onProgress?.(total, total);
      return index;
    } catch (error) {
      index.free();
      throw error;
    }
  });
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
