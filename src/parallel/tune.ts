// Tuning, with the trials divided among workers. Each worker builds the indexes that its trials need.

import { availableBytes } from '../core/memory.js';
import type { LabelList } from '../classify/labels.js';
import type { Rows } from '../frames/matrix.js';
import { toPosteriorgramAsync } from '../frames/posteriorgram.js';
import { checkOptions } from '../core/options.js';
import { counter } from '../core/progress.js';
import { TUNE_OPTIONS, type TuneOptions, Tuner, type Tuning } from '../classify/tuning/tune.js';
import type { Trial, TrialResult } from '../classify/tuning/validator.js';
import type { Label } from '../core/types.js';
import { fitClassifier } from './build.js';
import { inOrder } from './in-order.js';
import { type Worker, runJob, tasksOf } from './pool.js';
import type * as TuningTasks from './tasks/tuning.js';
import { THREAD_OPTIONS, type ThreadOptions, threadCount } from './thread-count.js';
import { upload } from './transfer.js';

/** A worker holds the rows, a fold's copy of them, and an index or two. */
const COPIES = 6;
const USUAL_MOST = 10;
const call = tasksOf<typeof TuningTasks>('tuning');

/** `tune`, on workers. */
export async function tune<L extends Label = number>(
  exemplars: Rows,
  labels: LabelList<L>,
  options: TuneOptions & ThreadOptions = {},
): Promise<Tuning<L>> {
  const rows = await toPosteriorgramAsync(
    exemplars,
    checkOptions(options, { ...TUNE_OPTIONS, ...THREAD_OPTIONS }),
  );
  const tuner = new Tuner(rows, labels, options);
  const { rows: _, ...study } = tuner.study;
  const { data, dim, input, utterances } = rows;
  const fitting = Math.floor(availableBytes() / (COPIES * data.byteLength));
  const count = Math.min(tuner.trialCount, threadCount(options.threads, Math.min(fitting, USUAL_MOST)));
  const advance = counter(tuner.trialCount, options.onProgress);
  const started = new Set<Worker>();
  const run = async (worker: Worker, trials: Trial[]): Promise<TrialResult[]> => {
    if (!started.has(worker)) {
      started.add(worker);
      await upload(worker, data);
      await call(worker, 'start', [study, { dim, input, utterances }]);
    }
    return call(worker, 'runTrials', [trials]);
  };
  const report = await runJob(count, options.signal, async (workers) => {
    const rounds = tuner.rounds();
    let round = rounds.next();
    while (!round.done) {
      const trials = round.value;
      // While there are searches to go round, one worker takes all the folds of each, and builds its index once.
      const step = trials.length >= 2 * count * study.folds.length ? study.folds.length : 1;
      const batches = Array.from({ length: trials.length / step }, (_, i): Trial[] =>
        trials.slice(i * step, (i + 1) * step),
      );
      const all: TrialResult[] = [];
      await inOrder({
        runners: workers,
        batches,
        run,
        use(results) {
          all.push(...results);
          advance(results.length);
        },
      });
      round = rounds.next(all);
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
