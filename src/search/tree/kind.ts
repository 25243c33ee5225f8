// Parts of single frames, each with a tree of bounding boxes.

import { rowCount } from '../../frames/matrix.js';
import { FAN } from '../../wasm/search.js';
import { rowsIn } from '../ids.js';
import { type PartKind, type Searcher, areCounts, rowsLeft } from '../part.js';
import { buildTreePart } from './build.js';
import { TreePart, bytesPerRow, nodeBytes } from './part.js';
import { joinTrees, repackTrees } from './repack.js';
import { TreeSearcher } from './searcher.js';

/** A tree of just the allowed rows takes memory too, so it holds at most this share of a part. */
const LARGEST_SUBSET = 1 / 3;

/**
 * With a share s of its rows allowed, a tree is searched as if for k / s neighbours. One of those costs about
 * what building costs for a row, so the allowed rows get a tree of their own if they are fewer.
 */
function searcher(part: TreePart): Searcher {
  const whole = new TreeSearcher(part);
  return {
    search(job, first, result, before) {
      const rows = job.among && rowsIn(job.among, part.shape);
      const share = rows ? rows.length / rowsLeft(part.shape) : 1;
      if (!rows || share > LARGEST_SUBSET || rows.length > result.ids.length * (1 / share - 1))
        return whole.search(job, first, result, before);
      const subset = repackTrees([part], rows, 0);
      try {
        return new TreeSearcher(subset).search({ ...job, among: undefined }, first, result, before);
      } finally {
        subset.workspace.release();
      }
    },
  };
}

export const TREES: PartKind<TreePart> = {
  modes: ['exact', 'single-level', 'multi-level', 'exhaustive'],
  scanningModes: ['exhaustive'],
  needsUtterances: false,
  bytesPerRow: ({ dim }) => bytesPerRow(dim),
  split(rows, most) {
    const total = rowCount(rows);
    const size = Math.ceil(total / Math.ceil(total / most));
    return Array.from({ length: Math.ceil(total / size) }, (_, i) => ({
      firstId: i * size,
      size: Math.min(size, total - i * size),
    }));
  },
  build: buildTreePart,
  join: joinTrees,
  storedBytes: (shape, { dim }) =>
    areCounts(shape.nodes, shape.leaves, shape.leaves * FAN - rowsLeft(shape))
      ? shape.leaves * FAN * dim * 4 + shape.nodes * nodeBytes(dim) + 4 * shape.size
      : NaN,
  layOut(shape, { dim, metric }, buckets, workspace) {
    const part = new TreePart(dim, metric, shape, buckets, workspace);
    part.allocateNodes();
    return part;
  },
  searcher,
};
