// Dot products of one coarse stacked row with four others at a time.

import { Span } from '../../span';
import { Frames } from './frames';

/** The same loop reads rows that were copied out and rows that lie among the frames: only the steps differ. */
@unmanaged
export class Steps {
  /** For each vector of a stacked row, its distance in bytes from the row's address. */
  copied: Span<i32>;
  inPlace: Span<i32>;
  count: i32;
}

export function fillSteps(frames: Frames, steps: Steps): void {
  for (let i = 0, at = 0; i < frames.offsetCount; i++) {
    for (let c = 0; c < frames.width; c += 8, at++) {
      steps.copied[at] = 16 * at;
      steps.inPlace[at] = 2 * (frames.offsets[i] * frames.width + c);
    }
  }
}

/** `rows` holds four addresses. */
export function fourProducts(stack: Span<i16>, rows: v128, steps: Span<i32>, count: i32): v128 {
  const a = <usize>i32x4.extract_lane(rows, 0);
  const b = <usize>i32x4.extract_lane(rows, 1);
  const c = <usize>i32x4.extract_lane(rows, 2);
  const d = <usize>i32x4.extract_lane(rows, 3);
  let s0 = i32x4.splat(0),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  let own = stack.address(0);
  let at = steps.address(0);
  const end = steps.address(count);
  do {
    const step = load<usize>(at);
    const values = v128.load(own);
    s0 = i32x4.add(s0, i32x4.dot_i16x8_s(values, v128.load(a + step)));
    s1 = i32x4.add(s1, i32x4.dot_i16x8_s(values, v128.load(b + step)));
    s2 = i32x4.add(s2, i32x4.dot_i16x8_s(values, v128.load(c + step)));
    s3 = i32x4.add(s3, i32x4.dot_i16x8_s(values, v128.load(d + step)));
    own += 16;
  } while ((at += 4) < end);
  const ab = i32x4.add(v128.shuffle<i32>(s0, s1, 0, 4, 1, 5), v128.shuffle<i32>(s0, s1, 2, 6, 3, 7));
  const cd = i32x4.add(v128.shuffle<i32>(s2, s3, 0, 4, 1, 5), v128.shuffle<i32>(s2, s3, 2, 6, 3, 7));
  return i32x4.add(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3));
}

/**
 * Writes the squared distance from `stack` to each of `count` centres, less the stack's own squared length.
 * It may write three more.
 */
export function measureCentres(
  stack: Span<i16>,
  centres: Span<i16>,
  squares: Span<i32>,
  count: i32,
  steps: Steps,
  distances: Span<i32>,
): void {
  const bytes = i32x4.splat(16 * steps.count);
  for (let i = 0; i < count; i += 4) {
    const which = i32x4.min_s(i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3)), i32x4.splat(count - 1));
    const rows = i32x4.add(i32x4.splat(<i32>centres.address(0)), i32x4.mul(which, bytes));
    const products = fourProducts(stack, rows, steps.copied, steps.count);
    distances.setVector(i, i32x4.sub(squares.vector(i), i32x4.shl(products, 1)));
  }
}
