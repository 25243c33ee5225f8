// Three ways to find the same neighbours: a descent of the tree, a pruned sweep, and a scan of every row.

import { Span } from '../span';
import { Descent, descend } from './descend';
import { secondGreatest } from './peaks';
import { toUnit } from './rows';
import { Query, boundChildren, lastUsefulTicket, scoreLeaf, searchLeaf } from './scan';
import { clearList, finishList, listSlots, worstDistance } from './top-k';
import { FAN, NONE, Tree, maskAbove } from './tree';

/** A query's mask has the classes above this share of its second greatest value. */
const QUERY_SHARE: f32 = 0.02;

/** After this many queries in a row ran out of steps, only one in RETRY tries a descent again. */
const PATIENCE = 4;
const RETRY = 32;

export const QUERY_BYTES = offsetof<Query>();

/** One thread's working memory for a batch of queries. */
@unmanaged
export class Batch {
  /** Probabilities, row by row; made unit vectors in place. */
  rows: Span<f32>;
  /** The child that each query searches under. */
  roots: Span<i32>;
  /** Each query's top-k list. */
  lists: Span<u64>;
  masks: Span<u64>;
  classes: Span<i32>;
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
  query.scanned = 0;
  query.sums = batch.sums;
  toUnit(query.values, tree.dim, query.values);
  maskAbove(query.values, tree.dim, secondGreatest(query.values, tree.dim) * QUERY_SHARE, query.mask);
  query.classes = batch.classes.from(i * tree.dim);
  query.classCount = 0;
  for (let word = 0; word < tree.maskWords; word++) {
    for (let bits = query.mask[word]; bits != 0; bits &= bits - 1) query.classes[query.classCount++] = word * 64 + <i32>ctz(bits);
  }
  query.sparse = <i32>(3 * query.classCount <= 2 * tree.dim);
  clearList(query.list, k, f32.MAX_VALUE);
  return query;
}

function lastNodeUnder(tree: Tree, root: i32): i32 {
  let last = root;
  for (let i = 0; i < FAN; i++) last = max(last, tree.children[root * FAN + i]);
  return last == root ? root : lastNodeUnder(tree, last);
}

/** Searches one node's leaves for each of the `count` queries listed in `batch.descent.opened`. */
function sweepNode(tree: Tree, batch: Batch, node: i32, count: i32): void {
  let bounded = false;
  for (let position = 0; position < FAN; position++) {
    const child = tree.children[node * FAN + position];
    if (child >= 0 || child == NONE) continue;
    for (let i = 0; i < count; i++) {
      const query = batch.query(batch.descent.opened[i]);
      const tickets = batch.descent.tickets.from(i * FAN);
      if (!bounded) boundChildren(tree, query, node, tickets);
      if (tickets[position] <= lastUsefulTicket(query)) searchLeaf(tree, query, ~child);
    }
    bounded = true;
  }
}

/** Where boxes prune little, memory is the limit: read the subtree once, in order, for all who wait on it. */
function sweep(tree: Tree, batch: Batch, root: i32, count: i32): void {
  let waiting = 0;
  for (let i = 0; i < count; i++) {
    const query = batch.query(i);
    if (!query.pending || query.root != root) continue;
    query.pending = 0;
    clearList(query.list, query.k, worstDistance(query.list));
    batch.descent.opened[waiting++] = i;
  }
  for (let node = root, last = lastNodeUnder(tree, root); node <= last; node++) sweepNode(tree, batch, node, waiting);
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
