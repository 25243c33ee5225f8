// Three ways to find the same neighbours: best first, a pruned sweep, and a scan of every row.

import { Span } from '../span';
import { push, replaceTop } from './heap';
import { greatest } from './lanes';
import { toUnit } from './rows';
import { Query, boundChildren, lastUsefulTicket, scoreLeaf, searchLeaf, stepToTicket } from './scan';
import { clearList, finishList, listSlots, worstDistance } from './top-k';
import { FAN, NONE, Tree, maskAbove } from './tree';

/** A query's mask has the classes above this share of its second greatest value. */
const QUERY_SHARE: f32 = 0.02;

/** After this many queries in a row ran out of steps, only one in RETRY tries best first again. */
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
  queries: usize;
  sums: Span<f32>;
  /** Most steps that best first may take. The next three have that many entries, and one for each query. */
  budget: i32;
  /** 16 tickets for each opened node. */
  tickets: Span<u32>;
  opened: Span<i32>;
  /** The complement of each opened node's next ticket, above its place in `opened`. */
  frontier: Span<u64>;

  @inline query(i: i32): Query {
    return changetype<Query>(this.queries + <usize>i * QUERY_BYTES);
  }
}

function secondGreatest(values: Span<f32>, dim: i32): f32 {
  let first = f32x4.splat(0);
  let second = first;
  for (let c = 0; c < dim; c++) {
    second = f32x4.pmax(second, f32x4.pmin(first, values.splat(c)));
    first = f32x4.pmax(first, values.splat(c));
  }
  return greatest(second);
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
  clearList(query.list, k, f32.MAX_VALUE);
  return query;
}

/** Replaces each root by a leaf near its query. Queries taken in that order share what is in the cache. */
export function findHomes(tree: Tree, batch: Batch, count: i32): void {
  for (let i = 0; i < count; i++) {
    const query = prepare(tree, batch, i, 0);
    let child = query.root;
    while (child >= 0) {
      boundChildren(tree, query, child, batch.tickets);
      child = tree.children[child * FAN + (stepToTicket(batch.tickets, 0) & (FAN - 1))];
    }
    batch.roots[i] = ~child;
  }
}

function frontierKey(ticket: u32, place: i32): u64 {
  return ~((<u64>ticket << 32) | <u64>place);
}

/** Always takes the nearest box not yet taken. Returns false if it ran out of steps. */
function bestFirst(tree: Tree, batch: Batch, query: Query, budget: i32): bool {
  const frontier = batch.frontier;
  let size = 0;
  let opened = 0;
  let child = query.root;
  for (let step = 0; step < budget; step++) {
    if (child < 0) searchLeaf(tree, query, ~child);
    else {
      const tickets = batch.tickets.from(opened * FAN);
      boundChildren(tree, query, child, tickets);
      const nearest = stepToTicket(tickets, 0);
      if (nearest <= lastUsefulTicket(query)) {
        batch.opened[opened] = child;
        push(frontier, size++, frontierKey(nearest, opened++));
      }
    }
    const last = lastUsefulTicket(query);
    const ticket = <u32>(~frontier[0] >> 32);
    if (size == 0 || ticket > last) return true;
    const place = <i32>~frontier[0];
    child = tree.children[batch.opened[place] * FAN + (ticket & (FAN - 1))];
    const gap = stepToTicket(batch.tickets.from(place * FAN), ticket + 1);
    const next = gap < last - ticket ? frontierKey(ticket + 1 + gap, place) : frontier[--size];
    replaceTop(frontier, size, next);
  }
  return false;
}

function lastNodeUnder(tree: Tree, root: i32): i32 {
  let last = root;
  for (let i = 0; i < FAN; i++) last = max(last, tree.children[root * FAN + i]);
  return last == root ? root : lastNodeUnder(tree, last);
}

/** Searches one node's leaves for each of the `count` queries listed in `batch.opened`. */
function sweepNode(tree: Tree, batch: Batch, node: i32, count: i32): void {
  let bounded = false;
  for (let position = 0; position < FAN; position++) {
    const child = tree.children[node * FAN + position];
    if (child >= 0 || child == NONE) continue;
    for (let i = 0; i < count; i++) {
      const query = batch.query(batch.opened[i]);
      const tickets = batch.tickets.from(i * FAN);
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
    batch.opened[waiting++] = i;
  }
  for (let node = root, last = lastNodeUnder(tree, root); node <= last; node++) sweepNode(tree, batch, node, waiting);
}

/** Fills each query's list with its nearest rows under its root. Returns the leaves looked at. */
export function searchPruned(tree: Tree, batch: Batch, count: i32, k: i32): f64 {
  let failures = 0;
  for (let i = 0; i < count; i++) {
    const query = prepare(tree, batch, i, k);
    const hopeless = failures >= PATIENCE && i % RETRY != 0 && query.root >= 0;
    query.pending = <i32>(query.root != NONE && (hopeless || !bestFirst(tree, batch, query, batch.budget)));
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
