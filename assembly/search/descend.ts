// The pruned search of one query.
//
// It starts best first, to learn how far the neighbours are. Each such step waits on the one before,
// for memory and for branches, so it then goes on in waves: all boxes within a reach are listed, their
// memory is asked for together, and they are worked through. That takes a tenth more boxes in less time.

import { Span } from '../span';
import { push, replaceTop } from '../heap';
import {
  Query,
  boundChildren,
  lastUsefulBound,
  scoreQuadList,
  scoreRun,
  siftLeaf,
  stepToBound,
  boundsBetween,
} from './scan';
import { worstDistance } from './top-k';
import { FAN, Tree } from './tree';

/** A reach is a share of the k-th best squared distance so far. Best-first search ends at one, the first wave at the next. */
const BEST_FIRST_REACH: f32 = 0.1;
const FIRST_REACH: f32 = 0.5;

/** Leaves searched together. More would crowd the cache, and be sifted by a staler distance. */
const LEAVES_AT_ONCE = 8;
/** The processor streams wider leaves well by itself. */
const WIDEST_TOUCHED = 64;

/** Working memory. The arrays have room for `budget` + 16 entries, and one for each query of a batch. */
@unmanaged
export class Descent {
  /** Most boxes that one query may take. */
  budget: i32;
  /** The nodes opened so far, and for each its 16 bounds and the first bound not yet taken. */
  opened: Span<i32>;
  bounds: Span<u32>;
  untaken: Span<u32>;
  /** A heap: the complement of an opened node's next bound above its place in `opened`. */
  frontier: Span<u64>;
  /** The leaves of the wave in hand, and the quads of those being searched together. */
  leaves: Span<i32>;
  quads: Span<i32>;
  openedCount: i32;
  /** Takes the values that were loaded only to bring them into the cache. */
  sink: i32;
}

function frontierKey(bound: u32, place: i32): u64 {
  return ~(((<u64>bound) << 32) | (<u64>place));
}

function reachBound(query: Query, share: f32): u32 {
  return reinterpret<u32>(worstDistance(query.list) * share) | (FAN - 1);
}

/** Takes the nearest box for as long as it is very near. Returns false if that outran the budget. */
function bestFirst(tree: Tree, descent: Descent, query: Query): bool {
  const frontier = descent.frontier;
  let size = 0;
  let child = query.root;
  while (descent.openedCount + query.scanned < descent.budget) {
    if (child < 0) {
      query.scanned++;
      descent.sink = touchLeaf(tree, ~child);
      scoreRun(tree, query, ~child);
    } else {
      const place = descent.openedCount++;
      const bounds = descent.bounds.from(place * FAN);
      boundChildren(tree, query, child, bounds);
      descent.opened[place] = child;
      descent.untaken[place] = 0;
      push(frontier, size++, frontierKey(stepToBound(bounds, 0), place));
    }
    const bound = <u32>(~frontier[0] >> 32);
    if (size == 0 || bound > reachBound(query, BEST_FIRST_REACH)) return true;
    const place = <i32>~frontier[0];
    child = tree.children(descent.opened[place])[bound & (FAN - 1)];
    descent.untaken[place] = bound + 1;
    const step = stepToBound(descent.bounds.from(place * FAN), bound + 1);
    const next =
      step < lastUsefulBound(query) - bound ? frontierKey(bound + 1 + step, place) : frontier[--size];
    replaceTop(frontier, size, next);
  }
  return false;
}

/** WebAssembly has no prefetch, but loads that depend on nothing overlap. */
function touchClasses(lines: usize, query: Query): i32 {
  let sum = 0;
  let at = query.classes.address(0);
  const end = query.classes.address(query.classCount);
  do sum += load<i32>(lines + (load<i32>(at) << 6));
  while ((at += 4) < end);
  return sum;
}

function touchLeaf(tree: Tree, leaf: i32): i32 {
  if (tree.dim > WIDEST_TOUCHED) return 0;
  let sum = tree.ids[leaf * FAN];
  let at = tree.leafRows(leaf).address(0);
  const end = at + 64 * tree.dim - 192;
  for (; at < end; at += 256)
    sum += load<i32>(at) + load<i32>(at, 64) + load<i32>(at, 128) + load<i32>(at, 192);
  return sum;
}

function searchLeaves(tree: Tree, descent: Descent, query: Query, leaves: Span<i32>, count: i32): void {
  query.scanned += count;
  if (!query.sparse) {
    for (let i = 0; i < count; i++) scoreRun(tree, query, leaves[i]);
    return;
  }
  let sum = 0;
  for (let i = 0; i < count; i++) sum += touchClasses(tree.leafRows(leaves[i]).address(0), query);
  let quadCount = 0;
  let survivors = 0;
  for (let i = 0; i < count; i++) {
    const leaf = leaves[i];
    if (tree.runs[leaf] != 0) {
      scoreRun(tree, query, leaf);
      continue;
    }
    const found = siftLeaf(tree, query, leaf, descent.quads.from(quadCount));
    quadCount += found;
    leaves[survivors] = leaf;
    survivors += <i32>(found > 0);
  }
  for (let i = 0; i < survivors; i++) sum += touchLeaf(tree, leaves[i]);
  descent.sink = sum;
  scoreQuadList(tree, query, descent.quads, quadCount);
}

function openNodes(tree: Tree, descent: Descent, query: Query, first: i32): void {
  const opened = descent.opened;
  let sum = 0;
  for (let place = first; place < descent.openedCount; place++) {
    const node = opened[place];
    sum += touchClasses(tree.nodeBoxes(node).address(0), query);
    // The children, the mask and the first origins.
    const head = tree.children(node);
    sum += head[0] + head[FAN] + head[2 * FAN] + head[3 * FAN];
  }
  descent.sink = sum;
  for (let place = first; place < descent.openedCount; place++) {
    boundChildren(tree, query, opened[place], descent.bounds.from(place * FAN));
    descent.untaken[place] = 0;
  }
}

/** Takes every box within a reach, a level of the tree at a time. Returns false if that outran the budget. */
function waves(tree: Tree, descent: Descent, query: Query, reach: f32): bool {
  const opened = descent.opened;
  const leaves = descent.leaves;
  for (let place = 0; place < descent.openedCount;) {
    const last = reachBound(query, reach);
    const end = descent.openedCount;
    let nodeCount = end;
    let leafCount = 0;
    for (; place < end; place++) {
      if (nodeCount + leafCount + query.scanned > descent.budget) return false;
      const children = tree.children(opened[place]);
      const first = descent.untaken[place];
      descent.untaken[place] = max(first, last + 1);
      for (
        let bits = boundsBetween(descent.bounds.from(place * FAN), first, last);
        bits != 0;
        bits &= bits - 1
      ) {
        const child = children[ctz(bits)];
        opened[nodeCount] = child;
        leaves[leafCount] = ~child;
        nodeCount += <i32>(child >= 0);
        leafCount += <i32>(child < 0);
      }
    }
    descent.openedCount = nodeCount;
    for (let i = 0; i < leafCount; i += LEAVES_AT_ONCE)
      searchLeaves(tree, descent, query, leaves.from(i), min(LEAVES_AT_ONCE, leafCount - i));
    openNodes(tree, descent, query, end);
  }
  return true;
}

/** Fills the query's list. Returns false, with the list unfinished, if boxes prune too little. */
export function descend(tree: Tree, descent: Descent, query: Query): bool {
  descent.openedCount = 0;
  return (
    bestFirst(tree, descent, query) &&
    waves(tree, descent, query, FIRST_REACH) &&
    waves(tree, descent, query, 1)
  );
}
