// Tuning, with the trials divided among workers. Each worker builds the indexes that its trials need.

import { availableBytes } from '../core/memory.js';
import type { LabelList } from '../classify/labels.js';
import type { Rows } from '../frames/matrix.js';
import { toPosteriorgramAsync } from '../frames/posteriorgram.js';
import { counter } from '../core/progress.js';
import {
  TUNE_OPTIONS,
  type TuneOptions,
  Tuner,
  type Tuning,
  type TuningReport,
} from '../classify/tuning/tune.js';
import type { Trial, TrialResult } from '../classify/tuning/validator.js';
import type { Label, Progress } from '../core/types.js';
import { fitClassifier } from './build.js';
import { inOrder } from './in-order.js';
import { type Job, type Worker, runJob, tasksOf } from './pool.js';
import type * as TuningTasks from './tasks/tuning.js';
import type { ThreadOptions } from './thread-count.js';
import { upload } from './transfer.js';

/** A worker holds the rows, a fold's copy of them, and an index or two. */
const COPIES = 6;
const USUAL_MOST = 10;
const call = tasksOf<typeof TuningTasks>('tuning');

async function runRounds(job: Job, tuner: Tuner, onProgress?: Progress): Promise<TuningReport> {
  const { rows, ...study } = tuner.study;
  const { data, dim, input, utterances } = rows;
  const fitting = availableBytes() / (COPIES * data.byteLength);
  const workers = job.workers(tuner.trialCount, Math.min(fitting, USUAL_MOST));
  const advance = counter(tuner.trialCount, onProgress);
  const started = new Set<Worker>();
  const run = async (worker: Worker, trials: Trial[]): Promise<TrialResult[]> => {
    if (!started.has(worker)) {
      started.add(worker);
      await upload(worker, data);
      await call(worker, 'start', [study, { dim, input, utterances }]);
    }
    return call(worker, 'runTrials', [trials]);
  };
  const rounds = tuner.rounds();
  let round = rounds.next();
  while (!round.done) {
    const trials = round.value;
    // While there are searches to go round, one worker takes all the folds of each, and builds its index once.
    const step = trials.length >= 2 * workers.length * study.folds.length ? study.folds.length : 1;
    const batches = Array.from({ length: trials.length / step }, (_, i) =>
      trials.slice(i * step, (i + 1) * step),
    );
    const all: TrialResult[] = [];
    const use = (results: TrialResult[]): void => {
      all.push(...results);
      advance(results.length);
    };
    await inOrder({ runners: workers, batches, run, use });
    round = rounds.next(all);
  }
  return round.value;
}

/** `tune`, on workers. */
export function tune<L extends Label = number>(
  exemplars: Rows,
  labels: LabelList<L>,
  options: TuneOptions & ThreadOptions = {},
): Promise<Tuning<L>> {
  return runJob(options, TUNE_OPTIONS, async () => {
    const { threads, signal, onProgress } = options;
    const rows = await toPosteriorgramAsync(exemplars, options);
    const tuner = new Tuner(rows, labels, options);
    // The trials are a job of their own, so that the workers free their copies before the last fit.
    const report = await runJob({ threads, signal }, {}, (job) => runRounds(job, tuner, onProgress));
    const classifier = await fitClassifier(rows, labels, { ...tuner.fitOptions(report.chosen), signal });
    return { ...report, classifier };
  });
}
