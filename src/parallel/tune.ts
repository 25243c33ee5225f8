// Tuning, with the trials shared among workers. Each worker builds the indexes that its trials need.

import { availableBytes } from '../core/memory.js';
import type { LabelList } from '../classify/labels.js';
import type { Rows } from '../frames/matrix.js';
import { counter } from '../core/progress.js';
import { type TuneOptions, Tuner, type Tuning } from '../classify/tuning/tune.js';
import type { Tally, Trial } from '../classify/tuning/validator.js';
import type { Label } from '../core/types.js';
import { fitClassifier } from './build.js';
import { inOrder } from './in-order.js';
import { type ThreadOptions, coreCount, threadCount } from './pool.js';
import { pool, sendRows } from './sharing.js';

/** A worker holds the rows, a fold's copy of them, and an index or two. */
const COPIES = 6;
const USUAL_MOST = 10;

/** `tune`, on workers. */
export async function tune<L extends Label = number>(
  exemplars: Rows,
  labels: LabelList<L>,
  options: TuneOptions & ThreadOptions = {},
): Promise<Tuning<L>> {
  const tuner = new Tuner(exemplars, labels, options);
  const { rows, ...study } = tuner.study;
  const { data, dim, input, utterances } = rows;
  const fitting = Math.floor(availableBytes() / (COPIES * data.byteLength));
  const count = Math.min(tuner.trialCount, threadCount(options, Math.min(coreCount(), fitting, USUAL_MOST)));
  const advance = counter(tuner.trialCount, options.onProgress);
  const report = await pool.run(count, options.signal, async (workers) => {
    for (const worker of workers) {
      await sendRows(worker, data);
      await worker.call('study', [study, { dim, input, utterances }]);
    }
    const rounds = tuner.rounds();
    let round = rounds.next();
    while (!round.done) {
      const trials = round.value;
      // While there are searches to go round, one worker takes all the folds of each, and builds its index once.
      const step = trials.length >= 2 * count * study.folds.length ? study.folds.length : 1;
      const batches = Array.from({ length: trials.length / step }, (_, i): Trial[] =>
        trials.slice(i * step, (i + 1) * step),
      );
      const tallies: Tally[] = [];
      await inOrder(
        workers,
        batches,
        (worker, batch) => worker.call('tryOut', [batch]),
        (results) => {
          tallies.push(...results);
          advance(results.length);
        },
      );
      round = rounds.next(tallies);
    }
    return round.value;
  });
  return {
    ...report,
    classifier: await fitClassifier(rows, labels, {
      ...tuner.fitOptions(report.chosen),
      signal: options.signal,
    }),
  };
}
