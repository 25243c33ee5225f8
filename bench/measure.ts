import Benchmark from 'benchmark';

export interface Timing {
  seconds: number;
  /** Half the 95% confidence interval, as a fraction. Absent for a single run. */
  error?: number;
}

/** A printed table, and one entry of the JSON. */
export interface Table {
  title: string;
  rows: Record<string, string | number | undefined>[];
}

/** The mean time of a call, by benchmark.js. */
export function measure(call: () => unknown): Timing {
  const run = new Benchmark({ fn: () => void call(), maxTime: 1, minSamples: 5 }).run();
  if (run.error) throw run.error;
  return { seconds: run.stats.mean, error: run.stats.rme / 100 };
}

export function once<T>(call: () => T): Timing & { result: T } {
  const start = performance.now();
  const result = call();
  return { seconds: (performance.now() - start) / 1000, result };
}

/**
 * The median time of each contender, which reports its own seconds. They take turns, so that a machine whose
 * speed drifts treats them alike.
 */
export async function race(contenders: (() => number | Promise<number>)[], rounds = 7): Promise<Timing[]> {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, contender] of contenders.entries()) times[i].push(await contender());
  }
  return times.map((runs) => {
    const mean = runs.reduce((a, b) => a + b) / rounds;
    const variance = runs.reduce((sum, time) => sum + (time - mean) ** 2, 0) / (rounds - 1);
    return {
      seconds: runs.toSorted((a, b) => a - b)[rounds >> 1],
      error: (2 * Math.sqrt(variance / rounds)) / mean || undefined,
    };
  });
}

/** A contender for `race`. */
export function timed(call: () => unknown): () => number {
  return () => once(call).seconds;
}
