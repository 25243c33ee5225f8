// The line search of minimum error rate training (Och 2003). Along a direction in the weights each candidate's
// score is a line, and a sentence's choice changes only at a breakpoint of the upper envelope of its lines.

import { floatSum } from '../lanes';
import { Span } from '../span';
import { List } from '../list';

@unmanaged
export class Candidates {
  /** Sentence s has the candidates from `firsts[s]` up to `firsts[s + 1]`. */
  firsts: Span<i32>;
  sentences: i32;
  /** `width` for each candidate: a multiple of 4. */
  features: Span<f32>;
  width: i32;
  /** For the longest list. */
  heights: Span<f32>;
  slopes: Span<f32>;
  /** The result: each sentence's choice at the start; then for each breakpoint its place, and the candidates before and after. */
  choices: Span<i32>;
  places: List<f32>;
  changes: List<i32>;
}

function dot(features: Span<f32>, weights: Span<f32>, width: i32): f32 {
  let sum = f32x4.splat(0);
  let at = 0;
  do sum = f32x4.add(sum, f32x4.mul(features.vector(at), weights.vector(at)));
  while ((at += 4) < width);
  return floatSum(sum);
}

/** Follows `weights + t × direction` for t from 0 to `reach`. */
export function findBreakpoints(
  candidates: Candidates,
  weights: Span<f32>,
  direction: Span<f32>,
  reach: f32,
): void {
  const heights = candidates.heights;
  const slopes = candidates.slopes;
  candidates.places = List.create<f32>(4 * candidates.sentences);
  candidates.changes = List.create<i32>(8 * candidates.sentences);
  for (let sentence = 0; sentence < candidates.sentences; sentence++) {
    const first = candidates.firsts[sentence];
    const count = candidates.firsts[sentence + 1] - first;
    let top = 0;
    for (let i = 0; i < count; i++) {
      const features = candidates.features.from((first + i) * candidates.width);
      heights[i] = dot(features, weights, candidates.width);
      slopes[i] = dot(features, direction, candidates.width);
      top = heights[i] > heights[top] ? i : top;
    }
    candidates.choices[sentence] = first + top;
    // Padding that never overtakes.
    slopes.setVector(count, f32x4.splat(-Infinity));
    for (let place: f32 = 0; ;) {
      const height = heights.splat(top);
      const slope = slopes.splat(top);
      let soonest = f32x4.splat(reach);
      let which = i32x4.splat(-1);
      for (let i = 0; i < count; i += 4) {
        const gain = f32x4.sub(slopes.vector(i), slope);
        const meeting = f32x4.div(f32x4.sub(height, heights.vector(i)), gain);
        const sooner = v128.and(f32x4.gt(gain, f32x4.splat(1e-6)), f32x4.lt(meeting, soonest));
        soonest = v128.bitselect(meeting, soonest, sooner);
        which = v128.bitselect(i32x4.add(i32x4.splat(i), i32x4(0, 1, 2, 3)), which, sooner);
      }
      heights.setVector(count, soonest);
      heights.setVector(count + 4, which);
      let lane = count;
      for (let other = count + 1; other < count + 4; other++)
        lane = heights[other] < heights[lane] ? other : lane;
      const next = reinterpret<i32>(heights[lane + 4]);
      if (next < 0) break;
      candidates.places.push((place = max(place, heights[lane])));
      candidates.changes.push(first + top);
      candidates.changes.push(first + (top = next));
    }
  }
}
