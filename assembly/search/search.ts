// Three ways to find the same neighbours: a descent of the tree, a pruned sweep, and a scan of every row.

import { Span } from '../span';
import { roundLeaf, roundQuery, searchRounded } from './coarse';
import { Descent, descend } from './descend';
import { secondGreatest } from './peaks';
import { firstLanes, floatSum } from '../lanes';
import { UNIT, toUnit } from '../frames/rows';
import {
  Query,
  boundChildren,
  lastUsefulBound,
  ownQuads,
  rounding,
  scoreLeaf,
  scoreRun,
  siftLeaf,
} from './scan';
import { clearList, finishList, listSlots, worstDistance } from './top-k';
import { FAN, NONE, Tree, maskAbove } from './tree';

/** A query's mask has the classes above this share of its second greatest value. */
const QUERY_SHARE: f32 = 0.05;

/** After this many queries in a row ran out of steps, only one in RETRY tries a descent again. */
const PATIENCE = 4;
const RETRY = 32;

/** What a class costs in a box's bound and in a sift, against scoring it. */
const BOUND_COST = 2;
const SIFT_COST = 2;
const SIFT_EXTRA = 8;
/** With this many queries waiting, it pays to round a leaf to 16 bits: each then reads it at about a third of the cost. */
const LEAST_ROUNDED = 16;

export const QUERY_BYTES = offsetof<Query>();

/** One thread's working memory for a batch of queries. */
@unmanaged
export class Batch {
  /** Probabilities, row by row; made unit vectors in place. */
  rows: Span<f32>;
  /** The child that each query searches under. */
  roots: Span<i32>;
  /** The distance beyond which each query wants no row. */
  limits: Span<f32>;
  /** If not 0: a bit for each row that must not be found, from `firstId` on. */
  barred: usize;
  firstId: i32;
  /** Each query's top-k list. */
  lists: Span<u64>;
  masks: Span<u64>;
  classes: Span<i32>;
  /** `dim` + 2 values for each query, and one rounded leaf. */
  coarse: Span<i16>;
  lines: Span<i32>;
  queries: usize;
  sums: Span<f32>;
  descent: Descent;

  @inline query(i: i32): Query {
    return changetype<Query>(this.queries + <usize>i * QUERY_BYTES);
  }
}

function prepare(tree: Tree, batch: Batch, i: i32, k: i32): Query {
  const query = batch.query(i);
  query.values = batch.rows.from(i * tree.dim);
  query.mask = batch.masks.from(i * tree.maskWords);
  query.list = batch.lists.from(i * listSlots(k));
  query.k = k;
  query.root = batch.roots[i];
  query.barred = batch.barred;
  query.firstId = batch.firstId;
  query.scanned = 0;
  query.sums = batch.sums;
  toUnit(query.values, tree.dim, query.values);
  const floor = secondGreatest(query.values, tree.dim) * QUERY_SHARE;
  maskAbove(query.values, tree.dim, floor, query.mask);
  query.classes = batch.classes.from(i * tree.dim);
  query.classCount = 0;
  for (let word = 0; word < tree.maskWords; word++) {
    for (let bits = query.mask[word]; bits != 0; bits &= bits - 1)
      query.classes[query.classCount++] = word * 64 + <i32>ctz(bits);
  }
  let rest = f32x4.splat(0);
  for (let c = 0; c < tree.dim; c += 4) {
    const values = query.values.vector(c);
    const others = v128.and(values, v128.and(f32x4.le(values, f32x4.splat(floor)), firstLanes(tree.dim - c)));
    rest = f32x4.add(rest, f32x4.mul(others, others));
  }
  query.rest = sqrt(floatSum(rest)) * (1 + rounding(tree.dim));
  query.leastSquares = <f32>(UNIT * UNIT) * (1 - rounding(query.classCount));
  query.sparse = <i32>(3 * query.classCount <= 2 * tree.dim);
  clearList(query.list, k, batch.limits[i]);
  return query;
}

function lastNodeUnder(tree: Tree, root: i32): i32 {
  let last = root;
  for (let i = 0; i < FAN; i++) last = max(last, tree.children(root)[i]);
  return last == root ? root : lastNodeUnder(tree, last);
}

/** Whether a query's bounds rule a leaf out. They are tried only while they pay. */
function ruledOut(tree: Tree, query: Query, leaf: i32, bound: u32, leafCost: i32): bool {
  if (bound > lastUsefulBound(query)) return true;
  query.scanned++;
  if (SIFT_COST * query.classCount + SIFT_EXTRA > leafCost || query.credit <= 0) return false;
  query.credit -= SIFT_COST * query.classCount;
  return siftLeaf(tree, query, leaf, ownQuads(query)) == 0;
}

function sweepLeaf(tree: Tree, batch: Batch, leaf: i32, queries: Span<i32>, count: i32): void {
  if (count < LEAST_ROUNDED || tree.runs[leaf] != 0) {
    for (let i = 0; i < count; i++) scoreRun(tree, batch.query(queries[i]), leaf);
    return;
  }
  roundLeaf(tree, leaf, batch.lines);
  for (let i = 0; i < count; i += 2)
    searchRounded(
      tree,
      leaf,
      batch.lines,
      batch.query(queries[i]),
      batch.query(queries[min(i + 1, count - 1)]),
    );
}

/** Searches one node's leaves for each of the `count` queries listed in `opened`. */
function sweepNode(tree: Tree, batch: Batch, node: i32, count: i32): void {
  const dim = tree.dim;
  const descent = batch.descent;
  const leafCost = count < LEAST_ROUNDED ? dim : (dim + 2) / 3;
  for (let i = 0; i < count; i++) {
    const query = batch.query(descent.opened[i]);
    const bounds = descent.bounds.from(i * FAN);
    query.credit = min(query.credit + dim / 4, 4 * FAN * dim);
    if (query.credit > 0) {
      boundChildren(tree, query, node, bounds);
      query.credit -= BOUND_COST * dim;
    } else for (let at = 0; at < FAN; at += 4) bounds.setVector(at, i32x4.splat(0));
  }
  for (let position = 0; position < FAN; position++) {
    const child = tree.children(node)[position];
    if (child >= 0 || child == NONE) continue;
    let left = 0;
    for (let i = 0; i < count; i++) {
      const query = batch.query(descent.opened[i]);
      if (ruledOut(tree, query, ~child, descent.bounds[i * FAN + position], leafCost))
        query.credit += leafCost;
      else descent.leaves[left++] = descent.opened[i];
    }
    sweepLeaf(tree, batch, ~child, descent.leaves, left);
  }
}

/** Where boxes prune little, memory is the limit: read the subtree once, in order, for all who wait on it. */
function sweep(tree: Tree, batch: Batch, root: i32, count: i32): void {
  let waiting = 0;
  for (let i = 0; i < count; i++) {
    const query = batch.query(i);
    if (!query.pending || query.root != root) continue;
    query.pending = 0;
    query.credit = FAN * tree.dim;
    clearList(query.list, query.k, worstDistance(query.list));
    query.coarse = batch.coarse.from(i * ((tree.dim + 2) & ~1));
    roundQuery(query, tree.dim);
    batch.descent.opened[waiting++] = i;
  }
  for (let node = root, last = lastNodeUnder(tree, root); node <= last; node++)
    sweepNode(tree, batch, node, waiting);
}

/** Fills each query's list with its nearest rows under its root. Returns the leaves looked at. */
export function searchPruned(tree: Tree, batch: Batch, count: i32, k: i32): f64 {
  let failures = 0;
  for (let i = 0; i < count; i++) {
    const query = prepare(tree, batch, i, k);
    const hopeless = failures >= PATIENCE && i % RETRY != 0 && query.root >= 0;
    query.pending = <i32>(query.root != NONE && (hopeless || !descend(tree, batch.descent, query)));
    failures = query.pending ? failures + 1 : 0;
  }
  let scanned: f64 = 0;
  for (let i = 0; i < count; i++) {
    const query = batch.query(i);
    if (query.pending) sweep(tree, batch, query.root, count);
    finishList(query.list, k);
    scanned += query.scanned;
  }
  return scanned;
}

/** Scores every row, reading each leaf once for the whole batch. Returns the leaves looked at. */
export function searchExhaustive(tree: Tree, batch: Batch, count: i32, k: i32): f64 {
  for (let i = 0; i < count; i++) prepare(tree, batch, i, k);
  for (let leaf = 0; leaf < tree.leafCount; leaf++) {
    for (let i = 0; i < count; i++) scoreLeaf(tree, batch.query(i), leaf);
  }
  for (let i = 0; i < count; i++) finishList(batch.query(i).list, k);
  return <f64>tree.leafCount * count;
}
