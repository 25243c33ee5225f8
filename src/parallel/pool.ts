// Workers that are started when first needed, serve one job at a time, and stop when long idle.

import { checkInteger } from '../core/options.js';
import { type Runner, Thread } from './thread.js';

const IDLE_MS = 15_000;
export const MOST_THREADS = 256;

export interface ThreadOptions {
  /** The most workers to use. Default: one for each core, or one where memory cannot be shared. */
  threads?: number;
  /** Aborting rejects the call with the signal's reason, and stops the work. */
  signal?: AbortSignal;
}

export function coreCount(): number {
  const cores =
    globalThis.process?.getBuiltinModule?.('node:os').availableParallelism() ?? navigator.hardwareConcurrency;
  return Math.min(cores || 1, MOST_THREADS);
}

export function threadCount({ threads }: ThreadOptions, usual = coreCount()): number {
  return checkInteger('threads', threads ?? Math.max(1, usual), 1, MOST_THREADS);
}

export class Pool<T extends { endJob(): void }> {
  private readonly threads: Thread<T>[] = [];
  private turn: Promise<unknown> = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly source: string) {}

  /** Runs `job` once the earlier ones are over. `after` is called when no worker is at it any more. */
  run<R>(
    count: number,
    signal: AbortSignal | undefined,
    job: (threads: Thread<T>[]) => Promise<R>,
    after?: () => void,
  ): Promise<R> {
    return new Promise((resolve, reject) => {
      let threads: Thread<T>[] = [];
      const fail = (reason: unknown): void => {
        for (const thread of threads) thread.cancel(reason);
        reject(reason);
      };
      const abort = (): void => fail(signal!.reason);
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) abort();
      this.turn = this.turn.then(async () => {
        try {
          signal?.throwIfAborted();
          resolve(await job((threads = this.take(count))));
        } catch (error) {
          fail(error);
        }
        signal?.removeEventListener('abort', abort);
        await Promise.all(threads.map((thread) => thread.settle()));
        after?.();
        await Promise.allSettled(
          threads.map((thread) => (thread as Runner<{ endJob(): void }>).call('endJob', [])),
        );
        this.rest();
      });
    });
  }

  private take(count: number): Thread<T>[] {
    clearTimeout(this.timer);
    return Array.from({ length: count }, (_, place) => {
      if (!this.threads[place]?.alive) this.threads[place] = new Thread(this.source, place);
      this.threads[place].keepAlive(true);
      return this.threads[place];
    });
  }

  private rest(): void {
    for (const thread of this.threads) thread.keepAlive(false);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), IDLE_MS);
    this.timer.unref?.();
  }

  /** Ends the workers, once the jobs so far are over. */
  stop(): Promise<void> {
    const stopped = this.turn.then(() => {
      clearTimeout(this.timer);
      for (const thread of this.threads.splice(0)) thread.end();
    });
    return (this.turn = stopped);
  }
}
