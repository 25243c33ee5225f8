// The one pool of workers. A job is one asynchronous call: it takes turns on its workers with the other jobs, a batch
// at a time. Workers start when first needed, and end when long idle.
//
// Pool libraries give a task to any free worker and cancel it by terminating that worker. Here a task must reach the
// worker that has its model, and a worker inside shared memory must never be terminated.

import { type OptionTypes, checkOptions } from '../core/options.js';
import type { Call } from './messages.js';
import { THREAD_OPTIONS, type ThreadOptions, threadCount } from './thread-count.js';
import { type CallOptions, Thread } from './thread.js';

const IDLE_MS = 15_000;

/** Something that runs one job's tasks: a worker, or the calling thread in its place. */
export interface Runner {
  /** Tasks are called inside a turn, which no other job interrupts. */
  turn<Result>(work: () => Promise<Result>): Promise<Result>;
  call(call: Call, options?: CallOptions): Promise<unknown>;
}

export interface Worker extends Runner {
  thread: Thread;
}

type Caller<Tasks> = <Name extends keyof Tasks & string>(
  runner: Runner,
  task: Name,
  args: Tasks[Name] extends (context: never, ...args: infer Args) => unknown ? Args : never,
  options?: CallOptions,
) => Promise<Tasks[Name] extends (...args: never[]) => infer Result ? Awaited<Result> : never>;

/** Gives a typed way to call a module's tasks, without bringing their code into the caller's bundle. */
export function tasksOf<Tasks extends { feature: string }>(feature: Tasks['feature']): Caller<Tasks> {
  return (runner, task, args, options) => runner.call({ feature, task, args }, options) as Promise<never>;
}

const threads: Thread[] = [];
/** The jobs that have not ended, each with a promise of its end. */
const jobs = new Map<Job, Promise<void>>();
let lastJob = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

function jobsOn(thread: Thread): Job[] {
  return [...jobs.keys()].filter((job) => job.threads.includes(thread));
}

/** Where memory is not shared, each worker that is used needs a copy of the model, so the first ones are preferred. */
function chooseThreads(count: number, shared: boolean): Thread[] {
  for (let slot = 0; slot < count; slot++)
    if (!threads[slot] || threads[slot].failure) threads[slot] = new Thread(slot);
  const live = threads.filter(({ failure }) => !failure);
  return (shared ? live.toSorted((a, b) => jobsOn(a).length - jobsOn(b).length) : live).slice(0, count);
}

export class Job {
  threads: Thread[] = [];
  /** Called when no worker is at the job any more, however it ended. */
  onEnd?: () => void;
  private readonly id = ++lastJob;
  private readonly cancelled =
    typeof SharedArrayBuffer === 'function' ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  private readonly calls = new Set<Promise<unknown>>();
  private failure?: { reason: unknown };

  constructor(
    private readonly options: ThreadOptions,
    private readonly reject: (reason: unknown) => void,
  ) {}

  /** Takes the job's workers: as many as `threadCount` gives, but at most `most`. */
  workers(most: number, useful?: number): Worker[] {
    if (this.failure) throw this.failure.reason;
    const count = Math.min(most, threadCount(this.options.threads, useful));
    this.threads = chooseThreads(count, this.cancelled !== undefined);
    for (const { port } of this.threads) port.ref?.();
    return this.threads.map((thread) => ({
      thread,
      turn: (work) => thread.turn(this.id, work),
      call: (call, options) => this.call(thread, call, options),
    }));
  }

  private async call(thread: Thread, call: Call, options: CallOptions = {}): Promise<unknown> {
    if (this.failure) throw this.failure.reason;
    const onProgress = (done: number, total: number): void => {
      try {
        if (!this.failure) options.onProgress?.(done, total);
      } catch (error) {
        this.cancel(error);
      }
    };
    const reply = thread.call({ job: this.id, call, cancelled: this.cancelled }, { ...options, onProgress });
    this.calls.add(reply);
    return reply.finally(() => {
      this.calls.delete(reply);
      if (this.failure) throw this.failure.reason;
    });
  }

  /**
   * Rejects the job at once. A worker in shared memory is asked to stop and waited for: a terminated one may run on
   * for seconds, and write to memory that by then has another owner. Any other worker cannot hear while it works, so
   * it is terminated, unless another job needs it.
   */
  cancel(reason: unknown): void {
    this.failure ??= { reason };
    this.reject(reason);
    if (this.cancelled) return void Atomics.store(this.cancelled, 0, 1);
    for (const thread of this.threads)
      if (thread.pending.length > 0 && jobsOn(thread).every((job) => job.failure)) thread.end('cancelled');
  }

  async end(): Promise<void> {
    await Promise.allSettled(this.calls);
    jobs.delete(this);
    this.onEnd?.();
    for (const thread of this.threads) {
      thread.port.postMessage({ job: this.id }, []);
      if (jobsOn(thread).length === 0) thread.port.unref?.();
    }
    clearTimeout(idleTimer);
    idleTimer = setTimeout(endIdleThreads, IDLE_MS);
    idleTimer.unref?.();
  }
}

/** Checks the options, which are the plain call's `types` and those of threads, and runs `work` as a job. */
export function runJob<Options extends ThreadOptions, Result>(
  options: Options,
  types: OptionTypes<Omit<Options, keyof ThreadOptions>>,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const { signal } = checkOptions(options, { ...types, ...THREAD_OPTIONS } as OptionTypes<Options>);
    signal?.throwIfAborted();
    const job = new Job(options, reject);
    const abort = (): void => job.cancel(signal!.reason);
    signal?.addEventListener('abort', abort);
    const end = (): Promise<void> => {
      signal?.removeEventListener('abort', abort);
      return job.end();
    };
    const settled = work(job).then(resolve, (error) => job.cancel(error));
    jobs.set(job, settled.then(end));
  });
}

function endIdleThreads(): void {
  for (const thread of threads) if (jobsOn(thread).length === 0) thread.end('stopped');
}

/** Ends the workers and frees their memory, once the calls so far are over. The next call starts new ones. */
export async function stopThreads(): Promise<void> {
  await Promise.all(jobs.values());
  endIdleThreads();
}
