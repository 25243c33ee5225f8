// An index's list of parts: trees of single frames or, with context, whole utterances.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { damagedModel } from '../core/model-file.js';
import { checkRoom } from '../core/memory.js';
import type { Utterance } from '../core/types.js';
import { FAN, posteriorModule } from '../wasm/search.js';
import { type Pointer, Workspace } from '../wasm/workspace.js';
import type { Placement } from './buckets.js';
import { buildContextPart, joinContextParts } from './context/build.js';
import { paddedWidth } from './context/frames.js';
import { ContextPart, type ContextShape, type Stacking, bytesPerStackedRow } from './context/part.js';
import { ContextSearcher } from './context/searcher.js';
import { rowCount } from '../frames/matrix.js';
import type { Posteriors } from '../frames/row-buffer.js';
import { type Part, type PartRange, type Searcher, rowsLeft } from './searcher.js';
import { buildTreePart } from './tree/build.js';
import { TreePart, type TreeShape, bytesPerRow, nodeBytes } from './tree/part.js';
import { joinTrees } from './tree/repack.js';
import { TreeSearcher } from './tree/searcher.js';

/** Leaves room under 4 GiB for nodes, half-empty leaves and the build's working memory. */
const PART_BYTES = 3 * 2 ** 30;

function rowBytes(stacking: Stacking): number {
  return stacking.context.length > 1 ? bytesPerStackedRow(stacking) : bytesPerRow(stacking.dim);
}

export function mostRows(stacking: Stacking): number {
  return Math.floor(PART_BYTES / (rowBytes(stacking) + 24));
}

function evenRanges(total: number, most: number): PartRange[] {
  const size = Math.ceil(total / Math.ceil(total / most));
  return Array.from({ length: Math.ceil(total / size) }, (_, i) => ({
    firstId: i * size,
    size: Math.min(size, total - i * size),
  }));
}

function utteranceRanges(utterances: readonly Utterance[], most: number): PartRange[] {
  const ranges = [{ firstId: 0, size: 0 }];
  for (const { id, start, end } of utterances) {
    if (end - start > most) {
      throw new EarshotError(
        `utterance ${quote(id)} has ${formatCount(end - start)} frames, but with context one may have ${formatCount(most)}; split it`,
      );
    }
    if (ranges.at(-1)!.size + end - start > most) ranges.push({ firstId: start, size: 0 });
    ranges.at(-1)!.size += end - start;
  }
  return ranges;
}

export function checkIndexRoom(stacking: Stacking, size: number): void {
  checkRoom(`an index of ${formatCount(size)} rows`, size * rowBytes(stacking));
}

export function buildParts(
  rows: Posteriors,
  stacking: Stacking,
  placement: Placement,
  advance: (rows: number) => void,
  most = mostRows(stacking),
): Part[] {
  return stacking.context.length > 1
    ? utteranceRanges(rows.utterances!, most).map((range) => buildContextPart(rows, stacking, range, advance))
    : evenRanges(rowCount(rows), most).map((range) =>
        buildTreePart(rows, stacking.metric, placement, range, advance),
      );
}

/** A new part in place of several that follow one another. */
export function joinParts(parts: Part[], utterances?: readonly Utterance[]): Part {
  return parts[0] instanceof ContextPart
    ? joinContextParts(parts as ContextPart[], utterances!)
    : joinTrees(parts as TreePart[]);
}

/** Checks what a model file says of its parts, and returns the least bytes that they take there. */
export function checkShapes(shapes: PartRange[], { dim, context }: Stacking): number {
  let [rows, bytes] = [0, 0];
  for (const shape of shapes as (TreeShape & ContextShape)[]) {
    const { firstId, size, removed = 0, leaves, nodes, cells } = shape ?? {};
    const counts = [
      size - 1,
      removed,
      size - removed,
      ...(context.length > 1 ? [cells - 1] : [leaves, nodes]),
    ];
    const whole = [size, cells ?? 0, ...counts].every((count) => Number.isInteger(count) && count >= 0);
    if (firstId !== rows || !whole || (context.length === 1 && rowsLeft(shape) > leaves * FAN))
      throw damagedModel('its parts are malformed');
    rows += size;
    bytes +=
      context.length > 1
        ? paddedWidth(dim) * (4 * size + 2 * context.length * cells)
        : leaves * FAN * dim * 4 + nodes * nodeBytes(dim) + 4 * size;
  }
  return bytes;
}

/** A part's shared memory, and where in it one worker may keep its working memory. */
export interface Loan {
  memory: WebAssembly.Memory;
  scratch: Pointer;
}

/** Lays a part out as its build did, to be filled or, in a lent memory, as it is. */
export function layOutPart(shape: PartRange, stacking: Stacking, buckets: number, loan?: Loan): Part {
  const workspace = loan && new Workspace(posteriorModule(), loan.memory);
  if (stacking.context.length > 1) {
    const part = new ContextPart(stacking, shape as ContextShape, workspace);
    part.allocateCells();
    return part;
  }
  const part = new TreePart(stacking.dim, stacking.metric, shape as TreeShape, buckets, workspace);
  part.allocateNodes();
  return part;
}

export function searcherFor(part: Part): Searcher {
  return part instanceof ContextPart ? new ContextSearcher(part) : new TreeSearcher(part as TreePart);
}
