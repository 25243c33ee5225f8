// Products of float matrices, which take nearly all the time of tagging and of training.

/** `out = initial + left × right`. Steps are in bytes; `right` and `out` have no gaps between rows. */
@unmanaged
export class Product {
  /** Four rows are made at a time, so `left`, `initial` and `out` need room for up to three more. */
  rows: i32;
  /** A multiple of 8. */
  columns: i32;
  depth: i32;
  /** Rows that overlap make a convolution, and swapped steps a transpose. */
  left: usize;
  rowStep: usize;
  depthStep: usize;
  right: usize;
  initial: usize;
  /** 0 starts every row from the same biases. */
  initialStep: usize;
  out: usize;
}

/** So many rows of eight columns of `right` stay in the first cache while `left` passes over them. */
const DEPTH_BLOCK = 192;

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

function storePair(at: usize, first: v128, second: v128): void {
  v128.store(at, first);
  v128.store(at, second, 16);
}

/** Four rows by eight columns, summed in registers. */
function multiplyTile(
  product: Product,
  left: usize,
  right: usize,
  depth: i32,
  initial: usize,
  initialStep: usize,
  out: usize,
): void {
  const line = <usize>product.columns * 4;
  const depthStep = product.depthStep;
  const step = product.rowStep;
  const step2 = step + step;
  const step3 = step2 + step;
  let a0 = v128.load(initial),
    a1 = v128.load(initial, 16),
    b0 = v128.load(initial + initialStep),
    b1 = v128.load(initial + initialStep, 16),
    c0 = v128.load(initial + 2 * initialStep),
    c1 = v128.load(initial + 2 * initialStep, 16),
    d0 = v128.load(initial + 3 * initialStep),
    d1 = v128.load(initial + 3 * initialStep, 16);
  const end = right + <usize>depth * line;
  do {
    const first = v128.load(right);
    const second = v128.load(right, 16);
    const a = v128.load32_splat(left);
    a0 = addProduct(a0, a, first);
    a1 = addProduct(a1, a, second);
    const b = v128.load32_splat(left + step);
    b0 = addProduct(b0, b, first);
    b1 = addProduct(b1, b, second);
    const c = v128.load32_splat(left + step2);
    c0 = addProduct(c0, c, first);
    c1 = addProduct(c1, c, second);
    const d = v128.load32_splat(left + step3);
    d0 = addProduct(d0, d, first);
    d1 = addProduct(d1, d, second);
    left += depthStep;
    right += line;
  } while (right != end);
  storePair(out, a0, a1);
  storePair(out + line, b0, b1);
  storePair(out + 2 * line, c0, c1);
  storePair(out + 3 * line, d0, d1);
}

/** Each sum is taken in order of depth, so a row's result does not depend on the rows around it. */
export function multiply(product: Product): void {
  const line = <usize>product.columns * 4;
  for (let done = 0; done < product.depth; done += DEPTH_BLOCK) {
    const depth = min(DEPTH_BLOCK, product.depth - done);
    const initial = done == 0 ? product.initial : product.out;
    const initialStep = done == 0 ? product.initialStep : line;
    for (let column: usize = 0; column < line; column += 32) {
      for (let row = 0; row < product.rows; row += 4) {
        multiplyTile(
          product,
          product.left + <usize>row * product.rowStep + <usize>done * product.depthStep,
          product.right + <usize>done * line + column,
          depth,
          initial + <usize>row * initialStep + column,
          initialStep,
          product.out + <usize>row * line + column,
        );
      }
    }
  }
}

export function transpose(matrix: usize, rows: i32, columns: i32, out: usize): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      store<f32>(out + 4 * (column * rows + row), load<f32>(matrix + 4 * (row * columns + column)));
  }
}

/** Adds every row to `out`. */
export function sumRows(matrix: usize, rows: i32, columns: i32, out: usize): void {
  const line = <usize>columns * 4;
  for (let row = 0; row < rows; row++, matrix += line) {
    for (let at: usize = 0; at < line; at += 16)
      v128.store(out + at, f32x4.add(v128.load(out + at), v128.load(matrix + at)));
  }
}
