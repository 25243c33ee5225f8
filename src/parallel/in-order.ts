/**
 * Gives each task to the next free lane, and hands the results to `use` in the tasks' order. So the error that is
 * thrown is the earliest task's, whatever the number of lanes. At most `ahead` results wait for their turn.
 */
export async function inOrder<Lane, Task, Result>(
  lanes: readonly Lane[],
  tasks: Iterable<Task>,
  run: (lane: Lane, task: Task) => Promise<Result>,
  use?: (result: Result) => void | Promise<void>,
  ahead = Infinity,
): Promise<void> {
  const iterator = tasks[Symbol.iterator]();
  const turns: Promise<void>[] = [];
  let last: Promise<void> = Promise.resolve();
  let over = false;
  const halt = (): void => void (over = true);
  const work = async (lane: Lane): Promise<void> => {
    while (!over) {
      let result: Promise<Result>;
      try {
        const next = iterator.next();
        if (next.done) return;
        result = run(lane, next.value);
      } catch (error) {
        result = Promise.reject(error);
      }
      last = last.then(() => result).then((value) => use?.(value));
      turns.push(last.catch(halt));
      await result.catch(halt);
      if (turns.length > ahead) await turns.shift();
    }
  };
  try {
    await Promise.all(lanes.map(work));
    await last;
  } finally {
    iterator.return?.();
  }
}
