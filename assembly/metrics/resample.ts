import { mix } from '../hash';
import { Span } from '../span';

/** Sums `lines` rows drawn with replacement. The draw depends only on `seed`, `sample` and `lines`. */
export function resample(
  rows: Span<f64>,
  lines: i32,
  width: i32,
  seed: i32,
  sample: i32,
  sums: Span<f64>,
): void {
  sums.fill(0, width + 1);
  const stream = mix(mix(1, seed), sample);
  for (let i = 0; i < lines; i++) {
    const row = rows.from(<i32>(((mix(stream, i) >> 32) * lines) >> 32) * width);
    let at = 0;
    do sums.setVector(at, f64x2.add(sums.vector(at), row.vector(at)));
    while ((at += 2) < width);
  }
}
