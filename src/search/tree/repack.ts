// A new tree of rows that are stored already. They are copied bit for bit, so their distances stay the same.

import { FAN } from '../../wasm/search.js';
import { rowsIn } from '../ids.js';
import { endOf } from '../part.js';
import { buildTree } from './build.js';
import type { TreePart } from './part.js';

/** `sources` follow one another, and hold `rows`, which rise. With no `buckets`, all rows share one group. */
export function repackTrees(sources: TreePart[], rows: Int32Array, buckets: number): TreePart {
  const [{ dim, metric, shape }] = sources;
  const size = endOf(sources.at(-1)!.shape) - shape.firstId;
  const groups = new Int32Array(rows.length);
  const parents = new Int32Array(buckets);
  for (const source of buckets > 0 ? sources : []) {
    const own = rowsIn(rows, source.shape);
    groups.set(source.groupsOf(own), (own.byteOffset - rows.byteOffset) / 4);
    source.map.parents.forEach((parent, bucket) => (parents[bucket] ||= parent));
  }
  const range = { firstId: shape.firstId, size, removed: size - rows.length };
  return buildTree({ dim, metric }, range, { groups, parents }, ({ workspace, at }, cursors) => {
    const { f32, i32 } = workspace;
    let done = 0;
    for (const source of sources) {
      const values = source.workspace.f32;
      for (const row of rowsIn(rows, source.shape)) {
        const target = cursors[groups[done++]]++;
        const from = source.valuesOf(row);
        for (let c = 0, to = at.rows / 4 + target * dim; c < dim; c++) f32[to + c] = values[from + c * FAN];
        i32[at.ids / 4 + target] = row;
      }
    }
  });
}

/** One tree of all the rows that are left. */
export function joinTrees(sources: TreePart[]): TreePart {
  const rows = new Int32Array(sources.reduce((sum, { shape }) => sum + shape.size, 0));
  let count = 0;
  for (const { slots, shape } of sources)
    for (let row = 0; row < slots.length; row++) if (slots[row] >= 0) rows[count++] = shape.firstId + row;
  const part = repackTrees(sources, rows.subarray(0, count), sources[0].roots.length - 1);
  for (const source of sources) part.norms.set(source.norms, source.shape.firstId - part.shape.firstId);
  return part;
}
