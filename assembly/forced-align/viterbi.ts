// The Viterbi search for a text's best CTC path, inside a band of tokens for each frame.
//
// Each token has three states: the pause before it, its label, and a gap. The gaps form a lane beside the text, in
// which a path can pass over frames that the text lacks and over tokens that the frames lack. One more token than the
// text has stands for its end.
//
// A cost is the distance in nats below the frame's best label, so logits need no softmax. Costs are integers, which
// keeps ten hours as exact as a second. Their two low bits are clear, so that a minimum can carry the move that gave it.

import { greatest } from '../lanes';

/** A path holds, for each frame, four times the token's number plus one of these. */
export const AT_PAUSE = 0;
export const AT_LABEL = 1;
export const AT_GAP = 2;
/** The `opening` of a token before which no gap may begin or end. */
export const CLOSED = -1;

const NAT: i32 = 1 << 18;
/** What probability zero costs, in nats. */
const MOST_NATS: f32 = 1000;
const UNREACHED: i64 = (<i64>1) << 60;

/** Moves into a state; 0 stays in it. The lowest wins a tie. ACROSS comes from the gap, or from the gap before. */
const FROM_PAUSE = 1;
const FROM_LABEL = 2;
const ACROSS = 3;

/**
 * `label` and `pause` are columns. Three more follow the model's: any letter (`dim`), the blank or the delimiter
 * (`dim + 1`), and anything at all inside a word whose spelling is a guess (`dim + 2`).
 */
@unmanaged
export class Token {
  label: i32;
  pause: i32;
  /** Nats for a gap to begin or end before this token, or CLOSED. */
  opening: i32;
  /** 1 if the label repeats the one before, so that a pause must part them; else 0. */
  repeats: i32;
}

@unmanaged
export class Trellis {
  frames: i32;
  dim: i32;
  blank: i32;
  /** The blank again if the model has none. */
  delimiter: i32;
  /** The text's tokens, without the one for its end. */
  count: i32;
  tokens: Token;
  /** Nats for a frame of speech in a gap, and for a token passed over. */
  speechCost: i32;
  skipCost: i32;
  /** The first and last token of the band, for each frame and for the end. Neither ever falls. */
  lows: usize;
  highs: usize;
  /** Room for `dim + 4` costs, of which the last is a gap's, and for three 64-bit sums a token. */
  costs: usize;
  sums: usize;
  /** Where the next frame's moves go, a byte a token: the label's in bits 0-1, the pause's in 2-3, the gap's in 4-5. */
  moves: usize;
}

function at(array: usize, index: i32): i32 {
  return load<i32>(array + 4 * <usize>index);
}

function lesser(a: i64, b: i64): i64 {
  return select<i64>(a, b, a < b);
}

export function takeLogarithms(values: usize, count: i32): void {
  for (const end = values + 4 * <usize>count; values < end; values += 4)
    store<f32>(values, Mathf.log(load<f32>(values)));
}

function greatestOf(row: usize, dim: i32): f32 {
  if (dim < 4) return max(max(load<f32>(row), load<f32>(row, 4)), load<f32>(row + 4 * (dim - 1)));
  let most = v128.load(row + 4 * (dim - 4));
  for (let i = 0; i < dim - 4; i += 4) most = f32x4.pmax(most, v128.load(row + 4 * i));
  return greatest(most);
}

/** The first column that holds each row's greatest value. */
export function bestLabels(rows: usize, count: i32, dim: i32, out: usize): void {
  for (let row = 0; row < count; row++, rows += 4 * dim) {
    const most = f32x4.splat(greatestOf(rows, dim));
    let column = 0;
    let found = 0;
    while (column < dim && !(found = i32x4.bitmask(f32x4.eq(v128.load(rows + 4 * column), most))))
      column += 4;
    store<i32>(out + 4 * row, column + ctz(found));
  }
}

function writeCosts(trellis: Trellis, row: usize): void {
  const costs = trellis.costs;
  const dim = trellis.dim;
  const most = f32x4.splat(greatestOf(row, dim));
  for (let i = 0; i < dim; i += 4) {
    const nats = f32x4.pmin(f32x4.splat(MOST_NATS), f32x4.sub(most, v128.load(row + 4 * i)));
    const steps = i32x4.trunc_sat_f32x4_s(f32x4.mul(nats, f32x4.splat(<f32>(NAT / 4))));
    v128.store(costs + 4 * i, i32x4.shl(steps, 2));
  }
  const quiet = min(at(costs, trellis.blank), at(costs, trellis.delimiter));
  const speech = NAT * trellis.speechCost;
  // A letter of unknown sound is cheap where the model hears some letter, and dearer than a skip elsewhere.
  store<i32>(costs + 4 * dim, speech + (quiet ? 0 : NAT * trellis.skipCost));
  store<i32>(costs + 4 * dim, quiet, 4);
  // Each frame costs more inside a word than in a gap, so a number cannot swallow an untranscribed sentence.
  store<i32>(costs + 4 * dim, min(quiet, speech) + NAT / 2, 8);
  store<i32>(costs + 4 * dim, min(quiet, speech), 12);
}

function step(trellis: Trellis, frame: i32): void {
  const low = at(trellis.lows, frame);
  const costs = trellis.costs;
  const gapCost = <i64>at(costs, trellis.dim + 3);
  const skip = <i64>(NAT * trellis.skipCost) + ACROSS;
  let token = changetype<Token>(changetype<usize>(trellis.tokens) + offsetof<Token>() * <usize>low);
  let sums = trellis.sums + 24 * <usize>low;
  let moves = trellis.moves;
  const end = moves + <usize>(at(trellis.highs, frame) - low + 1);
  // The previous token's label as of the last frame, and its gap as of the moment between the two frames.
  let labelBefore = UNREACHED;
  let gapBefore = UNREACHED;
  do {
    const pauseWas = load<i64>(sums);
    const labelWas = load<i64>(sums, 8);
    const pause = lesser(pauseWas, labelBefore + FROM_LABEL);
    const direct = select<i64>(UNREACHED, labelBefore + FROM_LABEL, token.repeats);
    let label = lesser(labelWas, lesser(pauseWas + FROM_PAUSE, direct));
    let gap = lesser(load<i64>(sums, 16), gapBefore + skip);
    if (token.opening != CLOSED) {
      const opening = <i64>(NAT * token.opening);
      gap = lesser(gap, lesser(pauseWas + FROM_PAUSE, labelBefore + FROM_LABEL) + opening);
      label = lesser(label, (gap | ACROSS) + opening);
    }
    store<u8>(moves, ((<i32>label) & 3) | (((<i32>pause) & 3) << 2) | (((<i32>gap) & 3) << 4));
    labelBefore = labelWas;
    gapBefore = gap & ~3;
    store<i64>(sums, (pause & ~3) + at(costs, token.pause));
    store<i64>(sums, (label & ~3) + at(costs, token.label), 8);
    store<i64>(sums, gapBefore + gapCost, 16);
    sums += 24;
    token = changetype<Token>(changetype<usize>(token) + offsetof<Token>());
  } while (++moves < end);
  trellis.moves = end;
}

export function start(trellis: Trellis): void {
  for (let i = 0; i < 3 * (trellis.count + 1); i++) store<i64>(trellis.sums + 8 * <usize>i, UNREACHED);
  store<i64>(trellis.sums, 0);
}

/** Takes `count` rows of logarithms or logits, which are the frames from `first` on. */
export function advance(trellis: Trellis, rows: usize, first: i32, count: i32): void {
  for (let frame = first; frame < first + count; frame++, rows += 4 * trellis.dim) {
    writeCosts(trellis, rows);
    step(trellis, frame);
  }
}

/** Steps into the end token's label, and writes the path that leads there. False if the band holds none. */
export function finish(trellis: Trellis, path: usize): bool {
  let token = trellis.count;
  const last = trellis.sums + 24 * <usize>token;
  store<i64>(last, UNREACHED, 8);
  step(trellis, trellis.frames);
  if (load<i64>(last, 8) >= UNREACHED) return false;
  let moves = trellis.moves;
  let state = AT_LABEL;
  for (let frame = trellis.frames; frame > 0; frame--) {
    const low = at(trellis.lows, frame);
    moves -= <usize>(at(trellis.highs, frame) - low + 1);
    let move =
      ((<i32>load<u8>(moves + token - low)) >> (state == AT_LABEL ? 0 : state == AT_PAUSE ? 2 : 4)) & 3;
    if (move == ACROSS) {
      state = AT_GAP;
      while ((move = (<i32>load<u8>(moves + token - low)) >> 4) == ACROSS) token--;
    }
    if (move == FROM_PAUSE) state = AT_PAUSE;
    if (move == FROM_LABEL) {
      state = AT_LABEL;
      token--;
    }
    store<i32>(path + 4 * <usize>(frame - 1), 4 * token + state);
  }
  return true;
}
