import type { Runner } from './pool.js';

export interface Batches<R, Batch, Result> {
  /** A runner that is listed several times is sent that many batches at once, so that it need not wait for its next. */
  runners: readonly R[];
  batches: Iterable<Batch>;
  run(runner: R, batch: Batch): Promise<Result>;
  use?(result: Result): void | Promise<void>;
}

/** How many results may wait for an earlier one, for each runner. */
const MOST_WAITING = 8;

/**
 * Gives each batch to the next runner whose turn comes, and hands the results to `use` in the batches' order. So the
 * error that is thrown is the earliest batch's, whatever the number of runners.
 */
export async function inOrder<R extends Runner, Batch, Result>({
  runners,
  batches,
  run,
  use,
}: Batches<R, Batch, Result>): Promise<void> {
  const iterator = batches[Symbol.iterator]();
  const waiting: Promise<void>[] = [];
  let used: Promise<void> = Promise.resolve();
  let over = runners.length === 0;
  const halt = (): void => void (over = true);
  const runNext = async (runner: R): Promise<void> => {
    if (over) return;
    let result: Promise<Result>;
    try {
      const next = iterator.next();
      if (next.done) return halt();
      result = run(runner, next.value);
    } catch (error) {
      result = Promise.reject(error);
    }
    used = used.then(() => result).then(use);
    waiting.push(used.catch(halt));
    await result.catch(halt);
  };
  const work = async (runner: R): Promise<void> => {
    while (!over) {
      await runner.turn(() => runNext(runner));
      if (waiting.length > MOST_WAITING * runners.length) await waiting.shift();
    }
  };
  try {
    // The first runner to find no batch left ends the wait: the others may be queueing behind another job.
    if (!over) await Promise.race(runners.map(work));
    await used;
  } finally {
    iterator.return?.();
  }
}
