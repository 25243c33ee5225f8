// Compares the modes and the plain baseline on anyone's rows. `earshot bench` and the playground both run it.

import type { Matrix, Mode, PosteriorIndex } from 'earshot';
import { scan, stackedRows } from './baseline/posteriors.js';

/** The plain scan holds its stacked rows as doubles. Past this many values it is timed on a part of them. */
const MOST_PLAIN_VALUES = 2 ** 25;
/** Recall is measured on the first queries: as many as exact search answers in its turn, and at most this many. */
const MOST_CHECKED = 5000;

export interface ModeFigures {
  mode: Mode | 'plain JavaScript';
  /** The queries in the timed batch. */
  queries: number;
  queriesPerSecond: number;
  /** The share of the exact neighbours found. */
  recall: number;
}

export interface Comparison {
  index: Pick<PosteriorIndex, 'search' | 'context' | 'metric'>;
  /** The rows that the index was built from, and the queries, as probabilities. */
  exemplars: Matrix;
  queries: Matrix;
  k: number;
  /** A batch grows until it takes about this long. */
  seconds: number;
}

function firstRows({ data, dim, utterances }: Matrix, count: number): Matrix {
  return {
    data: data.subarray(0, count * dim),
    dim,
    utterances: utterances?.flatMap((one) =>
      one.start < count ? { ...one, end: Math.min(one.end, count) } : [],
    ),
  };
}

/** The earlier, smaller batches warm the code up. */
function timeBatch(
  total: number,
  seconds: number,
  run: (count: number) => unknown,
): [count: number, rate: number] {
  for (let count = 1; ;) {
    const start = performance.now();
    run(count);
    const taken = Math.max(1e-5, (performance.now() - start) / 1000);
    if (count === total || (count > 1 && taken >= seconds / 2)) return [count, count / taken];
    count = Math.min(total, Math.ceil(count * Math.max(2, Math.min(8, seconds / taken))));
  }
}

/** Yields after each mode, so that a page can draw in between. */
export function* compareModes({
  index,
  exemplars,
  queries,
  k,
  seconds,
}: Comparison): Generator<ModeFigures, void> {
  const total = queries.data.length / queries.dim;
  const modes: Mode[] =
    index.context.length > 1 ? ['exact', 'tracking'] : ['exact', 'single-level', 'multi-level'];
  let truth: Int32Array | undefined;
  for (const mode of [...modes, 'exhaustive'] as const) {
    const search = (count: number): Int32Array =>
      index.search(firstRows(queries, count), { k, mode, input: 'probabilities' }).ids;
    const [count, queriesPerSecond] = timeBatch(total, seconds, search);
    const ids = search(Math.min(count, truth ? truth.length / k : MOST_CHECKED));
    truth ??= ids;
    let [found, wanted] = [0, 0];
    for (let at = 0; at < ids.length; at += k) {
      const own = new Set(ids.subarray(at, at + k));
      for (const id of truth.subarray(at, at + k))
        if (id >= 0) [found, wanted] = [found + Number(own.has(id)), wanted + 1];
    }
    yield { mode, queries: count, queriesPerSecond, recall: found / wanted };
  }
  const size = exemplars.data.length / exemplars.dim;
  const held = Math.min(size, Math.ceil(MOST_PLAIN_VALUES / (exemplars.dim * index.context.length)));
  const [rows, asked] = [firstRows(exemplars, held), firstRows(queries, Math.min(total, 256))].map((matrix) =>
    stackedRows(matrix, index.context, index.metric),
  );
  const [count, rate] = timeBatch(asked.data.length / asked.dim, seconds, (batch) => {
    for (let query = 0; query < batch; query++) scan(rows, asked, query, k);
  });
  yield { mode: 'plain JavaScript', queries: count, queriesPerSecond: (rate * held) / size, recall: 1 };
}
