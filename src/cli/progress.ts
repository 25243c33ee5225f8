// One progress bar on standard error, on a terminal only, and only once work has proved long.

import { SingleBar } from 'cli-progress';
import type { Progress } from '../core/types.js';
import type { JobOptions } from '../node/jobs/job.js';

const QUIET_MS = 400;
const REDRAW_MS = 100;

let bar: SingleBar | undefined;

export function endProgress(): void {
  bar?.stop();
  bar = undefined;
}

export function showProgress(task: string): Progress | undefined {
  endProgress();
  if (!process.stderr.isTTY) return undefined;
  let due = performance.now() + QUIET_MS;
  return (done, total) => {
    if (done >= total) return endProgress();
    if (performance.now() < due) return;
    due = performance.now() + REDRAW_MS;
    if (!bar) {
      // Line wrapping is left alone: Ctrl-C during a kernel gives no chance to restore it.
      bar = new SingleBar({
        format: `${task} {bar} {percentage}%`,
        clearOnComplete: true,
        linewrap: true,
        fps: 20,
      });
      bar.start(total, done);
    }
    bar.update(done);
  };
}

/** A bar for each stage of a job. */
export function stageProgress(): JobOptions['onProgress'] {
  if (!process.stderr.isTTY) return undefined;
  let current: { stage: string; show?: Progress } | undefined;
  return (done, total, stage) => {
    if (stage !== current?.stage) current = { stage, show: showProgress(stage) };
    current.show?.(done, total);
  };
}
