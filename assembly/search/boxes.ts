// Fits boxes and masks to finished leaves. Boxes are always rounded outwards.

import { Span } from '../span';
import { greatest, least } from '../lanes';
import { FAN, NONE, Tree, maskAbove } from './tree';

/** A node's mask has the classes where some child starts beyond this share of the narrowest child. */
const NODE_SHARE: f32 = 0.17;

/** Four float32 roundings: covers those of subtracting the origin from a box and from a query. */
const OUTWARDS: f32 = 4.76837158203125e-7;

function leastOf16(values: Span<f32>): f32 {
  return least(
    f32x4.pmin(
      f32x4.pmin(values.vector(0), values.vector(4)),
      f32x4.pmin(values.vector(8), values.vector(12)),
    ),
  );
}

/** Passes over infinite values, which are unused slots. */
function greatestOf16(values: Span<f32>): f32 {
  let top = f32x4.splat(0);
  for (let i = 0; i < FAN; i += 4) {
    top = f32x4.pmax(top, v128.and(values.vector(i), f32x4.lt(values.vector(i), f32x4.splat(Infinity))));
  }
  return greatest(top);
}

/** Writes a child's box to one lane of `lows` and `highs`, and returns its widest extent. */
function measureChild(tree: Tree, child: i32, lows: Span<f32>, highs: Span<f32>): f32 {
  const dim = tree.dim;
  let widest: f32 = 0;
  for (let c = 0; c < dim; c++) {
    let low: f32 = Infinity;
    let high: f32 = 0;
    if (child >= 0) {
      low = tree.origins(child)[c];
      high =
        (low + greatestOf16(changetype<Span<f32>>(tree.nodeBoxes(child)).from(c * FAN))) * (1 + OUTWARDS);
    } else if (child != NONE) {
      low = leastOf16(tree.leafRows(~child).from(c * FAN));
      high = greatestOf16(tree.leafRows(~child).from(c * FAN));
    }
    lows[c * FAN] = low;
    highs[c * FAN] = high;
    if (high - low > widest) widest = high - low;
  }
  return widest;
}

/** Read whole, a lane is the high end; shifted left by 16, the low end. */
function packBoxes(low: v128, high: v128): v128 {
  const lowBits = i32x4.shr_u(f32x4.mul(low, f32x4.splat(1 - OUTWARDS)), 16);
  const highBits = f32x4.mul(high, f32x4.splat(1 + OUTWARDS));
  // The least value that ends in `lowBits` and is no less than `highBits`.
  const top = v128.and(i32x4.add(i32x4.sub(highBits, lowBits), i32x4.splat(0xffff)), i32x4.splat(-65536));
  return v128.or(top, lowBits);
}

/** Fits one node, whose child nodes must be done. `scratch` holds two leaves and one row of floats. */
export function fitNode(tree: Tree, node: i32, scratch: Span<f32>): void {
  const dim = tree.dim;
  const lows = scratch;
  const highs = scratch.from(FAN * dim);
  const perClass = scratch.from(2 * FAN * dim);
  let narrowest: f32 = Infinity;
  for (let i = 0; i < FAN; i++) {
    const child = tree.children(node)[i];
    const extent = measureChild(tree, child, lows.from(i), highs.from(i));
    if (child != NONE) narrowest = min(narrowest, extent);
  }
  for (let c = 0; c < dim; c++) {
    const origin = leastOf16(lows.from(c * FAN));
    tree.origins(node)[c] = origin;
    perClass[c] = greatestOf16(lows.from(c * FAN));
    for (let at = c * FAN; at < (c + 1) * FAN; at += 4) {
      const used = f32x4.lt(lows.vector(at), f32x4.splat(Infinity));
      const packed = packBoxes(
        f32x4.sub(lows.vector(at), f32x4.splat(origin)),
        f32x4.sub(highs.vector(at), f32x4.splat(origin)),
      );
      tree.nodeBoxes(node).setVector(at, v128.and(packed, used));
    }
  }
  maskAbove(perClass, dim, narrowest * NODE_SHARE, tree.nodeMask(node));
}
