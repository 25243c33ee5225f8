// earshot against itself: each mode against exhaustive search, on real rows and on awkward ones.

import { KnnClassifier, type Matrix, type Mode, PosteriorIndex } from 'earshot';
import * as plain from '../baseline/posteriors.js';
import { loadPosteriors } from '../data.js';
import { type Table, measure, once, race, timed } from '../measure.js';
import { everyNth, head, jittered, rowsFrom, softmaxRows } from '../synthetic.js';

function count({ data, dim }: Matrix): number {
  return data.length / dim;
}

/** One row for each mode, then for one query a call. */
export async function compareModes(index: PosteriorIndex, queries: Matrix): Promise<Table> {
  const few = everyNth(queries, Math.ceil((count(queries) * index.size) / 2.5e8));
  const exhaustive = count(few) / measure(() => index.search(few, { mode: 'exhaustive' })).seconds;
  const pruned: Mode[] = ['exact', 'single-level', 'multi-level'];
  const { data, dim } = queries;
  const timings = await race([
    ...pruned.map((mode) => timed(() => index.search(queries, { mode }))),
    timed(() => {
      for (let at = 0; at < data.length; at += dim) index.search(data.subarray(at, at + dim));
    }),
  ]);
  const rows = timings.map(({ seconds, error }, i) => ({
    mode: pruned[i] ?? 'exact, one query a call',
    'queries a second': count(queries) / seconds,
    error,
    'against exhaustive': count(queries) / seconds / exhaustive,
    'against exact': timings[0].seconds / seconds,
    'rows scanned': pruned[i] && index.cost(queries, { mode: pruned[i] }).rowsScanned,
  }));
  return {
    title: `Modes, ${index.size} rows, k = 20`,
    rows: [...rows, { mode: 'exhaustive', 'queries a second': exhaustive, 'rows scanned': index.size }],
  };
}

export function footprint(index: PosteriorIndex): Table {
  const floats = index.size * index.dim * 4;
  const rows = Object.entries({ memory: index.byteLength, file: index.toBytes().length });
  return {
    title: `Size, ${index.size} rows`,
    rows: rows.map(([held, bytes]) => ({ held, MB: bytes / 1e6, 'against float32 rows': bytes / floats })),
  };
}

export async function modes(): Promise<Table[]> {
  const { exemplars, queries } = loadPosteriors();
  const index = PosteriorIndex.build(exemplars.rows);
  const keyless = PosteriorIndex.build(exemplars.rows, { minBucketSize: 2 ** 30 });
  const trees = await race([index, keyless].map((tree) => timed(() => tree.search(queries.rows))));
  const rows = trees.map(({ seconds, error }, i) => ({
    tree: i ? 'no buckets' : 'buckets on top',
    'queries a second': count(queries.rows) / seconds,
    error,
  }));
  return [
    await compareModes(index, queries.rows),
    footprint(index),
    { title: 'What the buckets cost exact search', rows },
  ];
}

/** The paper's Table 1. */
export function accuracy(): Table[] {
  const { exemplars, queries } = loadPosteriors();
  const rows: Table['rows'] = [];
  for (const bits of [1, 2, 3]) {
    const classifier = KnnClassifier.fit(exemplars.rows, exemplars.labels, { bits });
    const score = (mode: Mode, k?: number) => classifier.evaluate(queries.rows, queries.labels, { mode, k });
    if (bits === 1) {
      rows.push({ method: 'argmax', 'accuracy, %': 100 * score('exact', 1).argmaxAccuracy! });
      for (const k of [150, 20, 11, 1])
        rows.push({ method: `exact, k = ${k}`, 'accuracy, %': 100 * score('exact', k).accuracy });
    }
    const level = classifier.index.levels[bits - 1];
    for (const mode of ['single-level', 'multi-level'] as const) {
      const cost = classifier.index.cost(queries.rows, { mode, k: bits === 1 ? 20 : 11 });
      rows.push({
        method: `${mode}, ${bits} bits`,
        'accuracy, %': 100 * score(mode).accuracy,
        keys: level.distinctKeys,
        buckets: level.buckets,
        'mean size': level.meanBucketSize,
        'rows in bucket': cost.rowsInBucket,
        'rows scanned': cost.rowsScanned,
      });
    }
    classifier.free();
  }
  return [{ title: 'Phone classification', rows }];
}

async function unprunable(
  name: string,
  size: number,
  dim: number,
  sharpness: number,
): Promise<Table['rows'][number]> {
  const [rows, queries] = [softmaxRows(size, dim, sharpness, 1), softmaxRows(512, dim, sharpness, 2)];
  const index = PosteriorIndex.build(rows);
  const [unit, few] = [plain.unitRows(rows), plain.unitRows(head(queries, 8))];
  const [exact, exhaustive, javascript] = await race(
    [
      timed(() => index.search(queries)),
      timed(() => index.search(queries, { mode: 'exhaustive' })),
      timed(() => Array.from({ length: 8 }, (_, query) => plain.scan(unit, few, query, 20))),
    ],
    5,
  );
  return {
    rows: name,
    'exact, queries a second': 512 / exact.seconds,
    "exact's time over exhaustive's": exact.seconds / exhaustive.seconds,
    'exhaustive against JavaScript': javascript.seconds / 8 / (exhaustive.seconds / 512),
  };
}

export async function hardRows(): Promise<Table[]> {
  const hard = [
    await unprunable('100,000 flat, 40 classes', 100_000, 40, 0.3),
    await unprunable('20,000 flat, 1,000 classes', 20_000, 1000, 0.3),
    await unprunable('20,000 soft, 1,000 classes', 20_000, 1000, 2),
    await unprunable('20,000 peaked, 1,000 classes', 20_000, 1000, 5),
  ];
  const { exemplars, queries } = loadPosteriors();
  const { data, dim } = exemplars.rows;
  const million = {
    real: jittered(exemplars.rows, 1e6, 1),
    identical: rowsFrom(1e6, dim, (_, c) => data[100 * dim + c]),
  };
  const rows = Object.entries(million).map(([name, matrix]) => {
    const { seconds, result: index } = once(() => PosteriorIndex.build(matrix));
    return {
      rows: name,
      'build, s': seconds,
      'queries a second': count(queries.rows) / measure(() => index.search(queries.rows)).seconds,
    };
  });
  return [
    { title: 'Rows that boxes cannot prune', rows: hard },
    { title: 'A million rows', rows },
  ];
}
