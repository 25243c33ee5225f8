// Dot products of 16-bit rows.

/** Adding 2^23 rounds, and moves the whole number into the low bits. */
export function rounded(values: v128, factor: v128): v128 {
  return v128.and(f32x4.add(f32x4.mul(values, factor), f32x4.splat(8388608)), i32x4.splat(0x7fff));
}

/**
 * What a row's dot product less half its squared length must exceed, for it to be within `distance` of a query of
 * squared length `square`. Rounding moves each of the `count` values of both by about a half, which is allowed for.
 */
export function productFloor(square: i32, distance: f64, count: i32): i32 {
  const reach = 1.001 * distance + 1.01 * sqrt(<f64>count);
  return <i32>max(-2e9, (square - reach * reach) / 2 - 2);
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/**
 * Multiplies two rows, at `first` and `step` bytes on, with 16 others, which have a line for each pair of classes.
 * Writes 16 products to `out`, and 16 at `outStep` bytes on.
 */
export function multiplyTwo(
  first: usize,
  step: usize,
  dim: i32,
  lines: usize,
  out: usize,
  outStep: usize,
): void {
  let a0 = i32x4.splat(0),
    a1 = a0,
    a2 = a0,
    a3 = a0;
  let b0 = a0,
    b1 = a0,
    b2 = a0,
    b3 = a0;
  let at = first;
  let line = lines;
  const end = first + 2 * dim;
  do {
    const a = v128.load32_splat(at);
    const b = v128.load32_splat(at + step);
    let four = v128.load(line);
    a0 = addProduct(a0, a, four);
    b0 = addProduct(b0, b, four);
    four = v128.load(line, 16);
    a1 = addProduct(a1, a, four);
    b1 = addProduct(b1, b, four);
    four = v128.load(line, 32);
    a2 = addProduct(a2, a, four);
    b2 = addProduct(b2, b, four);
    four = v128.load(line, 48);
    a3 = addProduct(a3, a, four);
    b3 = addProduct(b3, b, four);
    line += 64;
  } while ((at += 4) < end);
  v128.store(out, a0);
  v128.store(out, a1, 16);
  v128.store(out, a2, 32);
  v128.store(out, a3, 48);
  v128.store(out + outStep, b0);
  v128.store(out + outStep, b1, 16);
  v128.store(out + outStep, b2, 32);
  v128.store(out + outStep, b3, 48);
}
