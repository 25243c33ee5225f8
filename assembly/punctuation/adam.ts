// Adam with decoupled weight decay. A warm-up of the rate stands in for its correction of bias.

/** Four arrays with one layout. */
@unmanaged
export class Optimizer {
  weights: usize;
  gradients: usize;
  means: usize;
  squares: usize;
}

function blend(average: v128, value: v128, share: f32): v128 {
  return f32x4.add(average, f32x4.mul(f32x4.sub(value, average), f32x4.splat(share)));
}

/** Updates `count` weights from number `first` on, and clears their gradients. */
export function adam(optimizer: Optimizer, first: i32, count: i32, rate: f32, decay: f32): void {
  for (let at = <usize>first * 4; at < <usize>(first + count) * 4; at += 16) {
    const gradient = v128.load(optimizer.gradients + at);
    const mean = blend(v128.load(optimizer.means + at), gradient, 0.1);
    const square = blend(v128.load(optimizer.squares + at), f32x4.mul(gradient, gradient), 0.01);
    v128.store(optimizer.gradients + at, f32x4.splat(0));
    v128.store(optimizer.means + at, mean);
    v128.store(optimizer.squares + at, square);
    const step = f32x4.div(mean, f32x4.add(f32x4.sqrt(square), f32x4.splat(1e-4)));
    const weight = f32x4.mul(v128.load(optimizer.weights + at), f32x4.splat(1 - rate * decay));
    v128.store(optimizer.weights + at, f32x4.sub(weight, f32x4.mul(step, f32x4.splat(rate))));
  }
}

/** Updates only the listed rows, each once: a row whose gradient is clear has had its turn. */
export function adamOnRows(
  optimizer: Optimizer,
  rows: usize,
  count: i32,
  width: i32,
  rate: f32,
  decay: f32,
): void {
  for (let i = 0; i < count; i++) {
    const first = load<i32>(rows + 4 * i) * width;
    let bits = i32x4.splat(0);
    for (let at = first; at < first + width; at += 4)
      bits = v128.or(bits, v128.load(optimizer.gradients + 4 * at));
    if (v128.any_true(bits)) adam(optimizer, first, width, rate, decay);
  }
}
