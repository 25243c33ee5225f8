// Forced alignment by trying every path. It is the tests' oracle, for a few frames only.

/** What a CTC path spells: repeats are merged, and then blanks dropped. */
export function collapse(path: readonly number[], blank: number): number[] {
  return path.filter((label, frame) => label !== blank && label !== path[frame - 1]);
}

/** All the paths of the highest score among those whose labels `accepts` takes. Empty if there are none. */
export function bestPaths(
  rows: readonly (readonly number[])[],
  blank: number,
  accepts: (labels: number[]) => boolean,
): number[][] {
  let [best, paths] = [-Infinity, [] as number[][]];
  const extend = (path: number[], score: number): void => {
    if (path.length < rows.length) {
      for (const [label, value] of rows[path.length].entries()) extend([...path, label], score + value);
    } else if (score >= best && accepts(collapse(path, blank))) {
      if (score > best) [best, paths] = [score, []];
      paths.push(path);
    }
  };
  extend([], 0);
  return paths;
}

/** The best score of a path that spells `labels`, from the whole Viterbi table. */
export function bestScore(
  rows: readonly (readonly number[])[],
  blank: number,
  labels: readonly number[],
): number {
  const states = [blank, ...labels.flatMap((label) => [label, blank])];
  let scores: number[] = states.map((_, state) => (state === 0 ? 0 : -Infinity));
  for (const row of rows) {
    const was = scores;
    scores = states.map((label, state) => {
      const over = state > 1 && label !== states[state - 2] ? was[state - 2] : -Infinity;
      return Math.max(was[state], state > 0 ? was[state - 1] : -Infinity, over) + row[label];
    });
  }
  return Math.max(...scores.slice(-2));
}
