// The plan of a tree: binary splits, and the cheapest way to gather them into nodes of 16 children.
// A node costs the square root of its leaves, a fair guess at how often searches open it, with a cap
// and a constant that keep nodes full, and so memory small, in lopsided trees.

import { Span } from '../span';
import { FAN, NONE } from './tree';

/** A reference to a split is its number, and to a leaf the complement of its number. */
@unmanaged
class Split {
  left: i32;
  right: i32;
  leaves: i32;
  /** The node that it became, if it became one. */
  node: i32;

  /** 16 floats follow: entry j is the least cost of this subtree as at most j + 1 children. */
  @inline get costs(): Span<f32> {
    return Span.of<f32>(changetype<usize>(this) + offsetof<Split>());
  }
}

export const SPLIT_BYTES = offsetof<Split>() + 4 * FAN;

@unmanaged
export class Plan {
  /** Split 0 stands for any leaf: it has one leaf and costs nothing. */
  splits: usize;
  splitCount: i32;
  nodeCount: i32;

  @inline at(reference: i32): Split {
    return changetype<Split>(this.splits + <usize>max(reference, 0) * SPLIT_BYTES);
  }
}

export function startPlan(plan: Plan): void {
  plan.at(0).leaves = 1;
  plan.at(0).costs.fill(0, FAN);
  plan.splitCount = 1;
  plan.nodeCount = 0;
}

function sharedCost(plan: Plan, split: Split, leftSlots: i32, slots: i32): f32 {
  return plan.at(split.left).costs[leftSlots - 1] + plan.at(split.right).costs[slots - leftSlots - 1];
}

/** How many of `slots` children the left side should get. */
function bestShare(plan: Plan, split: Split, slots: i32): i32 {
  let best = 1;
  let bestCost = sharedCost(plan, split, 1, slots);
  for (let share = 2; share < slots; share++) {
    const cost = sharedCost(plan, split, share, slots);
    best = select(share, best, cost < bestCost);
    bestCost = select(cost, bestCost, cost < bestCost);
  }
  return best;
}

export function join(plan: Plan, left: i32, right: i32): i32 {
  const split = plan.at(plan.splitCount);
  split.left = left;
  split.right = right;
  split.leaves = plan.at(left).leaves + plan.at(right).leaves;
  const asNode =
    sharedCost(plan, split, bestShare(plan, split, FAN), FAN) + min<f32>(sqrt(<f32>split.leaves), 32) + 8;
  split.costs[0] = asNode;
  for (let slots = 2; slots <= FAN; slots++) {
    split.costs[slots - 1] = min(asNode, sharedCost(plan, split, bestShare(plan, split, slots), slots));
  }
  return plan.splitCount++;
}

/** Makes a split a node of its own, so that a search can start there. */
export function forceNode(plan: Plan, reference: i32): void {
  if (reference >= 0) plan.at(reference).costs.fill(0, FAN);
}

/** Lists the two sides of a split as at most `slots` children, and returns how many. */
function open(plan: Plan, split: Split, slots: i32, children: Span<i32>): i32 {
  const share = bestShare(plan, split, slots);
  const used = gather(plan, split.left, share, children);
  return used + gather(plan, split.right, slots - share, children.from(used));
}

function gather(plan: Plan, reference: i32, slots: i32, children: Span<i32>): i32 {
  const split = plan.at(reference);
  if (split.costs[slots - 1] < split.costs[0]) return open(plan, split, slots, children);
  children[0] = reference;
  return 1;
}

/** Writes the children of every node under `reference`. */
export function emitNodes(plan: Plan, reference: i32, children: Span<i32>): i32 {
  if (reference < 0) return plan.nodeCount;
  const split = plan.at(reference);
  split.node = plan.nodeCount++;
  const own = children.from(split.node * FAN);
  const used = open(plan, split, FAN, own);
  for (let i = 0; i < FAN; i++) {
    if (i < used) emitNodes(plan, own[i], children);
    own[i] = i < used ? childOf(plan, own[i]) : NONE;
  }
  return plan.nodeCount;
}

/** The child that a leaf, or a split given to `forceNode`, became. */
export function childOf(plan: Plan, reference: i32): i32 {
  return reference < 0 ? reference : plan.at(reference).node;
}
