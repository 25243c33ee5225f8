// Each WebAssembly kernel against the same loop in plain JavaScript.

import { PosteriorIndex } from 'earshot';
import { posteriorModule } from '../../src/wasm/search.js';
import * as plain from '../baseline/posteriors.js';
import { loadPosteriors } from '../data.js';
import { type Table, measure } from '../measure.js';
import { everyNth, head } from '../synthetic.js';

export function compare(
  kernel: string,
  items: number,
  wasm: () => unknown,
  javascript: () => unknown,
): Table['rows'][number] {
  const [ours, theirs] = [measure(wasm), measure(javascript)];
  return {
    kernel,
    'WASM, ns': (ours.seconds / items) * 1e9,
    'JavaScript, ns': (theirs.seconds / items) * 1e9,
    ratio: theirs.seconds / ours.seconds,
    error: ours.error,
    'other error': theirs.error,
  };
}

export function kernels(): Table[] {
  const { exemplars, queries } = loadPosteriors();
  const rows = head(exemplars.rows, 20_000);
  const { dim } = rows;
  const count = rows.data.length / dim;
  const results = posteriorModule().borrow((workspace) => {
    const { kernels: wasm } = workspace;
    const [source, scratch] = [workspace.put(rows.data), workspace.put(rows.data)];
    const keys = workspace.allocate(count * wasm.keyBytes(dim, 4));
    const packing = [1, 2, 4].map((bits) => {
      const key = new Uint16Array(wasm.keyBytes(dim, bits) / 2);
      return compare(
        `Pack a ${bits}-bit key`,
        count,
        () => wasm.packKeys(source, count, dim, bits, keys),
        () => {
          for (let row = 0; row < count; row++) plain.packKey(rows, row, bits, key);
        },
      );
    });
    const bytes = wasm.keyBytes(dim, 2);
    wasm.packKeys(source, count, dim, 2, keys);
    const sizes = new Int32Array(count).fill(1);
    const sizesAt = workspace.put(sizes);
    const packed = workspace.integers(keys, (count * bytes) / 4).slice();
    const out = new Float32Array(rows.data.length);
    return [
      ...packing,
      compare(
        'Jaccard similarity of two 2-bit keys',
        count,
        () => wasm.nearestKey(keys, bytes, keys, sizesAt, count),
        () => plain.nearestKey(packed.subarray(0, bytes / 4), packed, sizes),
      ),
      compare(
        'Softmax of a row',
        count,
        () => wasm.toProbabilities(scratch, count, dim, 2),
        () => plain.softmax(rows, out),
      ),
    ];
  });

  const index = PosteriorIndex.build(rows);
  const batch = everyNth(queries.rows, Math.ceil(queries.labels.length / 64));
  const batchSize = batch.data.length / dim;
  const [unit, unitBatch] = [plain.unitRows(rows), plain.unitRows(batch)];
  const scan = (): void => {
    for (let query = 0; query < batchSize; query++) plain.scan(unit, unitBatch, query, 20);
  };
  results.push(
    compare(
      'Cosine scan with top-20, a row',
      count * batchSize,
      () => index.search(batch, { mode: 'exhaustive' }),
      scan,
    ),
    compare(`Pruned search of ${count} rows, against that scan`, batchSize, () => index.search(batch), scan),
    compare(
      'Whole build, against keys and unit rows alone, a row',
      count,
      () => PosteriorIndex.build(rows).free(),
      () => [plain.unitRows(rows), plain.buckets(rows, 2, 500)],
    ),
  );
  const context = [-6, -3, 0, 3, 6];
  const [frames, asked] = [rows, head(queries.rows, 140)].map((matrix) => ({
    ...matrix,
    utterances: [{ id: 'all', start: 0, end: matrix.data.length / dim }],
  }));
  const stacked = PosteriorIndex.build(frames, { context });
  const [x, y] = [frames, asked].map((matrix) => plain.stackedRows(matrix, context));
  const scanStacked = (): void => {
    for (let query = 0; query < 140; query++) plain.scan(x, y, query, 20);
  };
  results.push(
    compare(
      'Exact scan of five stacked frames, a row',
      count * 140,
      () => stacked.search(asked),
      scanStacked,
    ),
    compare(
      `Tracking among ${count} rows, against that scan`,
      140,
      () => stacked.search(asked, { mode: 'tracking' }),
      scanStacked,
    ),
  );
  return [{ title: 'Kernels against plain JavaScript', rows: results }];
}
