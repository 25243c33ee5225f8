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
  let over = false;
  const halt = (): void => void (over = true);
  const enqueue = (result: Promise<Result>): void => {
    used = used.then(() => result).then(use);
    waiting.push(used.catch(halt));
    result.catch(halt);
  };
  // The batches are read one ahead, so that no runner queues for a turn only to find that none is left.
  let next: Batch;
  const readAhead = (): void => {
    try {
      const { done, value } = iterator.next();
      if (done) halt();
      else next = value;
    } catch (error) {
      halt();
      enqueue(Promise.reject(error));
    }
  };
  const runNext = async (runner: R): Promise<void> => {
    if (over) return;
    const result = run(runner, next);
    enqueue(result);
    readAhead();
    await result.catch(halt);
  };
  const work = async (runner: R): Promise<void> => {
    while (!over) {
      await runner.turn(() => runNext(runner));
      if (waiting.length > MOST_WAITING * runners.length) await waiting.shift();
    }
  };
  try {
    readAhead();
    // The first runner to finish ends the wait: the others may be queueing behind another job.
    if (!over) await Promise.race(runners.map(work));
    await used;
  } finally {
    iterator.return?.();
  }
}
