// A worker's side of the pool: runs each task in turn, and replies.

import type { EarshotError } from '../core/errors.js';
import { type Reply, type Request, type Task, buffersIn, nodeThreads } from './messages.js';

const PROGRESS_MS = 50;

/** `features` loads each module of tasks by the name that it exports as `feature`. */
export function serve<Name extends string>(features: { [N in Name]: () => Promise<{ feature: N }> }): void {
  const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
  const send = (reply: Reply): void => port.postMessage(reply, buffersIn(reply));
  const states = new Map<number, Record<string, { free?(): void } | undefined>>();

  async function handle({ job, call, cancelled }: Request): Promise<void> {
    const state = states.get(job) ?? {};
    if (!call) {
      for (const value of Object.values(state)) value?.free?.();
      return void states.delete(job);
    }
    states.set(job, state);
    let due = performance.now() + PROGRESS_MS;
    const onProgress = (done: number, total: number): void => {
      if (cancelled && Atomics.load(cancelled, 0)) throw new Error('cancelled');
      if (performance.now() < due) return;
      due = performance.now() + PROGRESS_MS;
      send({ kind: 'progress', done, total });
    };
    try {
      const tasks = (await features[call.feature as Name]()) as unknown as Record<string, Task>;
      send({ kind: 'result', value: await tasks[call.task]({ state, onProgress }, ...call.args) });
    } catch (error) {
      // Cloning an error would lose its name and code.
      const { name, message, code, stack } = error as EarshotError;
      send({ kind: 'error', name, message, code, stack });
    }
  }

  let queue = Promise.resolve();
  port.addEventListener('message', ({ data }) => (queue = queue.then(() => handle(data))));
}
