// The layout of a tree of bounding boxes over unit rows.
//
// A leaf holds 16 rows and a node 16 children, both class by class, so one class of either is one
// cache line and four vectors. A search reads only the classes that matter to it: those in the
// query's mask and, at a node, those in the node's. Leaving classes out can only lower a distance.

import { Span } from '../span';
import { UNIT } from '../frames/rows';

export const FAN = 16;

/** A child is a node's number, the complement of a leaf's number, or NONE. */
export const NONE = i32.MIN_VALUE;

@unmanaged
export class Tree {
  dim: i32;
  /** 64-bit words in a mask of classes. */
  maskWords: i32;
  leafCount: i32;
  /** Leaf, class, row. Unused and removed rows are infinite. */
  rows: Span<f32>;
  /** Leaf, row; -1 where unused. */
  ids: Span<i32>;
  /** 1 where the next leaf continues a run of identical rows, in order of id. Only a run's first leaf is a child. */
  runs: Span<u8>;
  /** One record a node, so that opening it touches one page. Nodes are in preorder, so a subtree is a range. */
  nodes: usize;
  nodeBytes: usize;

  @inline leafRows(leaf: i32): Span<f32> {
    return this.rows.from(leaf * FAN * this.dim);
  }

  @inline quadRows(quad: i32): usize {
    return this.leafRows(quad >> 2).address((quad & 3) * 4);
  }

  @inline children(node: i32): Span<i32> {
    return Span.of<i32>(this.nodes + <usize>node * this.nodeBytes);
  }

  @inline nodeMask(node: i32): Span<u64> {
    return Span.of<u64>(this.children(node).address(FAN));
  }

  /** For each class, the least value under the node. Boxes are measured from here. */
  @inline origins(node: i32): Span<f32> {
    return Span.of<f32>(this.nodeMask(node).address(this.maskWords));
  }

  /** Class, child: the top 16 bits of two floats, the box's high end above its low end. They end the record. */
  @inline nodeBoxes(node: i32): Span<u32> {
    return Span.of<u32>(this.children(node + 1).address(-FAN * this.dim));
  }
}

/** Sets the bit of each class whose value is above `floor`. */
export function maskAbove(values: Span<f32>, dim: i32, floor: f32, mask: Span<u64>): void {
  const limit = f32x4.splat(floor);
  for (let first = 0; first < dim; first += 64) {
    const count = min(dim - first, 64);
    let bits: u64 = 0;
    for (let c = 0; c < count; c += 4)
      bits |= (<u64>i32x4.bitmask(f32x4.gt(values.vector(first + c), limit))) << c;
    mask[first >> 6] = bits & (u64.MAX_VALUE >> (64 - count));
  }
}

/** Whether these leaves hold only values that a unit row can have, and infinity in unused slots. */
export function areLeavesSound(tree: Tree, from: i32, to: i32): bool {
  let sound = i32x4.splat(-1);
  for (let leaf = from; leaf < to; leaf++) {
    for (let row = 0; row < FAN; row += 4) {
      const unused = i32x4.shr_s(tree.ids.vector(leaf * FAN + row), 31);
      const least = v128.and(unused, f32x4.splat(Infinity));
      const range = v128.andnot(f32x4.splat(<f32>UNIT), unused);
      const values = tree.leafRows(leaf).from(row);
      let most = i32x4.splat(0);
      for (let c = 0; c < tree.dim; c++) most = i32x4.max_u(most, i32x4.sub(values.vector(c * FAN), least));
      sound = v128.and(sound, i32x4.le_u(most, range));
    }
  }
  return i32x4.all_true(sound);
}
