// A worker's side: runs each call, and replies.

import { EarshotError } from '../core/errors.js';
import { type Call, type Reply, type Tasks, buffersIn, nodeThreads } from './messages.js';

const PROGRESS_MS = 50;

export function serve(tasks: Tasks): void {
  const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
  const send = (reply: Reply): void => port.postMessage(reply, buffersIn(reply));
  port.addEventListener('message', ({ data: { task, args, stop } }: MessageEvent<Call>) => {
    let due = performance.now() + PROGRESS_MS;
    tasks.progress = (done, total) => {
      if (stop && Atomics.load(stop, 0)) throw new Error('stopped');
      if (performance.now() < due) return;
      due = performance.now() + PROGRESS_MS;
      send({ kind: 'progress', done, total });
    };
    try {
      send({
        kind: 'result',
        value: (tasks as Record<string, (...given: unknown[]) => unknown>)[task](...args),
      });
    } catch (error) {
      const expected = error instanceof EarshotError;
      send({ kind: 'error', message: expected ? error.message : String(error), expected });
    }
  });
}
