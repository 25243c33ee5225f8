// The steps of the tagger's network between its matrix products, each with its derivative.
// src/punctuation/network.ts gives the equations. Every array has a row for each word.

/** What the steps of one pass over some words have in common. */
@unmanaged
export class Pass {
  words: i32;
  /** A multiple of 4. */
  width: i32;
  /** The chance that a value is set to zero. The others are scaled up to keep the mean. */
  dropout: f32;
  /** Four xorshift states, none of them zero. */
  random: usize;
}

function keptScale(pass: Pass): v128 {
  return f32x4.splat(1 / (1 - pass.dropout));
}

function dropOut(pass: Pass, values: v128): v128 {
  if (pass.dropout == 0) return values;
  let bits = v128.load(pass.random);
  bits = v128.xor(bits, i32x4.shl(bits, 13));
  bits = v128.xor(bits, i32x4.shr_u(bits, 17));
  bits = v128.xor(bits, i32x4.shl(bits, 5));
  v128.store(pass.random, bits);
  const kept = i32x4.ge_s(i32x4.shr_u(bits, 16), i32x4.splat(<i32>(pass.dropout * 65536)));
  return v128.and(f32x4.mul(values, keptScale(pass)), kept);
}

/** x / √(1 + x²), which is shaped like tanh and is the same to the bit on every machine. */
function squash(x: v128): v128 {
  return f32x4.div(x, f32x4.sqrt(f32x4.add(f32x4.splat(1), f32x4.mul(x, x))));
}

/** The slope of `squash` where its value is `y`. */
function squashSlope(y: v128): v128 {
  const rest = f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.splat(1), f32x4.mul(y, y)));
  return f32x4.mul(rest, f32x4.sqrt(rest));
}

/** From between -1 and 1 to between 0 and 1. */
function toShare(y: v128): v128 {
  return f32x4.mul(f32x4.add(y, f32x4.splat(1)), f32x4.splat(0.5));
}

/** Sums the rows of `table` that each word's `count` features name. */
export function embed(pass: Pass, features: usize, count: i32, table: usize, out: usize): void {
  const line = <usize>pass.width * 4;
  for (let word = 0; word < pass.words; word++, features += 4 * count, out += line) {
    for (let at: usize = 0; at < line; at += 16) {
      let sum = f32x4.splat(0);
      for (let i = 0; i < count; i++)
        sum = f32x4.add(sum, v128.load(table + <usize>load<u32>(features + 4 * i) * line + at));
      v128.store(out + at, dropOut(pass, sum));
    }
  }
}

/** Adds to the table's gradient. The zeros in `out` show what was dropped. */
export function embedBackward(
  pass: Pass,
  features: usize,
  count: i32,
  out: usize,
  outGradient: usize,
  tableGradient: usize,
): void {
  const line = <usize>pass.width * 4;
  for (let word = 0; word < pass.words; word++, features += 4 * count, out += line, outGradient += line) {
    for (let at: usize = 0; at < line; at += 16) {
      const kept = f32x4.ne(v128.load(out + at), f32x4.splat(0));
      const gradient = v128.and(f32x4.mul(v128.load(outGradient + at), keptScale(pass)), kept);
      for (let i = 0; i < count; i++) {
        const target = tableGradient + <usize>load<u32>(features + 4 * i) * line + at;
        v128.store(target, f32x4.add(v128.load(target), gradient));
      }
    }
  }
}

/**
 * Runs the recurrence. A row of `gates` holds the candidates, the forget gates and the output gates, and is left
 * holding their activations. The row before `cells` holds the state to start from.
 */
export function gate(pass: Pass, gates: usize, cells: usize, residual: usize, out: usize): void {
  const line = <usize>pass.width * 4;
  for (let row: usize = 0; row < <usize>pass.words * line; row += line, gates += 2 * line) {
    for (let at = row; at < row + line; at += 16) {
      const candidate = squash(v128.load(gates + at));
      const forget = squash(v128.load(gates + at + line));
      const output = dropOut(pass, f32x4.pmax(f32x4.splat(0), v128.load(gates + at + 2 * line)));
      v128.store(gates + at, candidate);
      v128.store(gates + at + line, forget);
      v128.store(gates + at + 2 * line, output);
      const change = f32x4.sub(v128.load(cells + at - line), candidate);
      const cell = f32x4.add(candidate, f32x4.mul(toShare(forget), change));
      v128.store(cells + at, cell);
      v128.store(out + at, f32x4.add(v128.load(residual + at), f32x4.mul(cell, output)));
    }
  }
}

/** Replaces the activations in `gates` with the gradients of their inputs. `carried` is room for one row. */
export function gateBackward(
  pass: Pass,
  gates: usize,
  cells: usize,
  outGradient: usize,
  carried: usize,
): void {
  const line = <usize>pass.width * 4;
  memory.fill(carried, 0, line);
  for (let word = pass.words - 1; word >= 0; word--) {
    for (let column: usize = 0; column < line; column += 16) {
      const at = <usize>word * line + column;
      const own = gates + 3 * <usize>word * line + column;
      const candidate = v128.load(own);
      const forget = v128.load(own + line);
      const output = v128.load(own + 2 * line);
      const gradient = v128.load(outGradient + at);
      const ofCell = f32x4.add(v128.load(carried + column), f32x4.mul(gradient, output));
      const ofEarlier = f32x4.mul(ofCell, toShare(forget));
      v128.store(carried + column, ofEarlier);
      v128.store(own, f32x4.mul(f32x4.sub(ofCell, ofEarlier), squashSlope(candidate)));
      const ofShare = f32x4.mul(ofCell, f32x4.sub(v128.load(cells + at - line), candidate));
      v128.store(own + line, f32x4.mul(f32x4.mul(ofShare, f32x4.splat(0.5)), squashSlope(forget)));
      const ofOutput = f32x4.mul(f32x4.mul(gradient, v128.load(cells + at)), keptScale(pass));
      v128.store(own + 2 * line, v128.and(ofOutput, f32x4.gt(output, f32x4.splat(0))));
    }
  }
}

/**
 * The cross-entropy of `classes` scores in each row of `step` bytes, times `weight`. The scores are replaced with
 * their gradients. Labels are signed bytes, and a negative one does not count.
 */
export function softmaxLoss(
  words: i32,
  scores: usize,
  step: usize,
  classes: i32,
  labels: usize,
  weight: f32,
): f64 {
  let loss: f64 = 0;
  for (let word = 0; word < words; word++, scores += step) {
    const label = <i32>load<i8>(labels + word);
    if (label < 0) {
      memory.fill(scores, 0, 4 * classes);
      continue;
    }
    let most = load<f32>(scores);
    for (let i = 1; i < classes; i++) most = max(most, load<f32>(scores + 4 * i));
    loss += most - load<f32>(scores + 4 * label);
    let sum: f32 = 0;
    for (let i = 0; i < classes; i++) {
      const share = Mathf.exp(load<f32>(scores + 4 * i) - most);
      store<f32>(scores + 4 * i, share);
      sum += share;
    }
    loss += Mathf.log(sum);
    for (let i = 0; i < classes; i++)
      store<f32>(scores + 4 * i, weight * (load<f32>(scores + 4 * i) / sum - <f32>(i == label)));
  }
  return weight * loss;
}
