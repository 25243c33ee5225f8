// Small steps on vectors and bits.

function swapHalves(v: v128): v128 {
  return v128.shuffle<i32>(v, v, 2, 3, 0, 1);
}

function swapPairs(v: v128): v128 {
  return v128.shuffle<i32>(v, v, 1, 0, 3, 2);
}

export function greatest(v: v128): f32 {
  const half = f32x4.pmax(v, swapHalves(v));
  return f32x4.extract_lane(f32x4.pmax(half, swapPairs(half)), 0);
}

export function leastUnsigned(v: v128): u32 {
  const half = i32x4.min_u(v, swapHalves(v));
  return i32x4.extract_lane(i32x4.min_u(half, swapPairs(half)), 0);
}

/** The least of non-negative floats, whose bits order as integers do. */
export function least(v: v128): f32 {
  return reinterpret<f32>(leastUnsigned(v));
}

export function floatSum(v: v128): f32 {
  const half = f32x4.add(v, swapHalves(v));
  return f32x4.extract_lane(f32x4.add(half, swapPairs(half)), 0);
}

export function integerSum(v: v128): i32 {
  const half = i32x4.add(v, swapHalves(v));
  return i32x4.extract_lane(i32x4.add(half, swapPairs(half)), 0);
}

/** All ones in the first `count` lanes. Masks the vector that runs past the end of a row. */
export function firstLanes(count: i32): v128 {
  return i32x4.gt_s(i32x4.splat(count), i32x4(0, 1, 2, 3));
}

/** One bit for each lane of four comparisons. */
export function laneBits(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}

export function hasBit(bits: usize, at: i32): bool {
  return ((load<u8>(bits + (at >> 3)) >> (<u8>(at & 7))) & 1) != 0;
}
