// Splits UTF-16 text into tokens, and writes each followed by one space.
//
// What a character does is its role: flags above the code point to write for it. A scheme, defined in
// src/text, gives every character a role, so one loop serves words, characters and each tokeniser.

import { Span } from '../span';

/** Asked once for each character of the basic plane, and every time for the others. */
declare function roleOf(scheme: i32, code: i32): u32;

const CODE: u32 = (1 << 21) - 1;
/** Parts tokens. */
export const SPACE: u32 = 1 << 21;
/** A token by itself, with any MARKs after it. */
export const ALONE: u32 = 1 << 22;
/** Left out of its token. */
export const DROP: u32 = 1 << 23;
/** Stands alone unless it is between DIGITs. */
export const POINT: u32 = 1 << 24;
export const DIGIT: u32 = 1 << 25;
/** Stands alone after a DIGIT. */
export const DASH: u32 = 1 << 26;
/** Starts a token if it begins a final 's. */
export const CLITIC: u32 = 1 << 27;
export const MARK: u32 = 1 << 28;
/** Ends a sentence. Only noted on a character that is dropped. */
export const TERMINAL: u32 = 1 << 29;
/** Written twice. */
export const DOUBLED: u32 = 1 << 30;

/** How a line's ends look to a POINT: as spaces, or as nothing once white space is stripped. */
export const PADDED = 1;
export const STRIPPED = 2;

@unmanaged
export class Splitter {
  scheme: i32;
  /** The roles of the basic plane; 0 where not yet asked. */
  roles: Span<u32>;
  /** For characters with no flags, what to write; 32 for a SPACE; 0 for all others. */
  plain: Span<u16>;
  edges: i32;
  text: Span<u16>;
  /** Where each line ends in `text`; replaced by where it ends in `tokens`. */
  lineEnds: Span<i32>;
  /** Room for three times the text. */
  tokens: Span<u16>;
  /** The number of tokens before each line, and after the last. */
  lineStarts: Span<i32>;
  /** Unless `finals` is null: each token's start and end in `text`, and 1 where a TERMINAL follows it. */
  spans: Span<i32>;
  finals: Span<u8>;
  /** The units of the character last read. */
  width: i32;

  @inline roleAt(at: i32, end: i32): u32 {
    this.width = 1;
    const role = this.roles[this.text[at]];
    return role != 0 ? role : learnRole(this, at, end);
  }
}

function learnRole(splitter: Splitter, at: i32, end: i32): u32 {
  const unit = <i32>splitter.text[at];
  if ((unit & 0xf800) != 0xd800) {
    const role = roleOf(splitter.scheme, unit);
    splitter.roles[unit] = role;
    splitter.plain[unit] = <u16>(role & SPACE ? 32 : role <= 0xffff ? role : 0);
    return role;
  }
  const next = at + 1 < end ? <i32>splitter.text[at + 1] : 0;
  if (unit >= 0xdc00 || (next & 0xfc00) != 0xdc00) return roleOf(splitter.scheme, unit);
  splitter.width = 2;
  return roleOf(splitter.scheme, 0x10000 + ((unit & 1023) << 10) + (next & 1023));
}

/** Whether 's, with the s at `at`, comes before a space or ASCII punctuation that stands alone. */
function isPossessive(splitter: Splitter, at: i32, end: i32): bool {
  if (at >= end || splitter.text[at] != 115) return false;
  if (at + 1 == end || splitter.text[at + 1] == 32) return true;
  return splitter.text[at + 1] < 128 && (splitter.roleAt(at + 1, end) & ALONE) != 0;
}

function lookUpEight(table: Span<u16>, text: Span<u16>): v128 {
  const at = text.address(0);
  let units = table.splat(load<u16>(at));
  units = v128.load16_lane(table.address(load<u16>(at, 2)), units, 1);
  units = v128.load16_lane(table.address(load<u16>(at, 4)), units, 2);
  units = v128.load16_lane(table.address(load<u16>(at, 6)), units, 3);
  units = v128.load16_lane(table.address(load<u16>(at, 8)), units, 4);
  units = v128.load16_lane(table.address(load<u16>(at, 10)), units, 5);
  units = v128.load16_lane(table.address(load<u16>(at, 12)), units, 6);
  return v128.load16_lane(table.address(load<u16>(at, 14)), units, 7);
}

/** Writes `at` plus the place of each set bit. Writing four whether or not there are so many saves a branch. */
function writeEdges(spans: Span<i32>, bits: i32, at: i32): void {
  do {
    spans[0] = at + ctz(bits);
    spans[1] = at + ctz((bits &= bits - 1));
    spans[2] = at + ctz((bits &= bits - 1));
    spans[3] = at + ctz((bits &= bits - 1));
    spans = spans.from(4);
  } while ((bits &= bits - 1) != 0);
}

function splitLine(splitter: Splitter, line: i32, start: i32, end: i32, first: i32): i32 {
  const text = splitter.text;
  const plain = splitter.plain;
  const tokens = splitter.tokens;
  const spans = splitter.spans;
  const tracked = changetype<usize>(splitter.finals) != 0;
  const padded = splitter.edges == PADDED;
  while (end > start && splitter.roleAt(end - 1, end) & SPACE) end--;
  if (splitter.edges == STRIPPED) while (start < end && splitter.roleAt(start, end) & SPACE) start++;

  let out = first;
  let count = splitter.lineStarts[line];
  let open = false;
  // The open token stands alone: only marks may join it.
  let marksOnly = false;
  let afterDigit = false;
  // mteval splits points by two regular expressions. The first takes a non-digit and a point, and its matches
  // cannot overlap, so in a run of points it takes every other one. The second takes any before a non-digit.
  let takes = padded;
  for (let at = start; at < end;) {
    const role = splitter.roleAt(at, end);
    const from = at;
    at += splitter.width;
    let alone = (role & ALONE) != 0;
    let breaks = marksOnly && !(role & MARK);
    const taken: bool = takes && (role & POINT) != 0;
    if (role & (POINT | DASH | CLITIC)) {
      if (role & POINT) alone = taken || (at < end ? !(splitter.roleAt(at, end) & DIGIT) : padded);
      else if (role & DASH) alone = afterDigit;
      else breaks = breaks || isPossessive(splitter, at, end);
    }
    afterDigit = (role & DIGIT) != 0;
    takes = !afterDigit && !taken;
    if (open && (alone || breaks || (role & SPACE) != 0)) {
      tokens[out++] = 32;
      open = false;
    }
    marksOnly = open ? marksOnly : alone;
    if (role & (SPACE | DROP)) {
      if (tracked && role & TERMINAL && count > 0) splitter.finals[count - 1] = 1;
      continue;
    }
    if (!open && tracked) spans[2 * count] = from;
    count += <i32>!open;
    open = true;
    let code = role & CODE;
    if (code > 0xffff) {
      tokens[out++] = <u16>(0xd7c0 + (code >> 10));
      code = 0xdc00 | (code & 1023);
    }
    tokens[out++] = <u16>code;
    if (role & DOUBLED) tokens[out++] = <u16>code;
    if (tracked) {
      spans[2 * count - 1] = at;
      splitter.finals[count - 1] = 0;
    }
    if (marksOnly || role > 0xffff) continue;

    // Most text is plain characters and single spaces, which go eight at a time.
    // `edge` counts the starts and ends of tokens so far, and is odd inside one.
    let edge = 2 * count - 1;
    let stops: i32;
    do {
      const units = lookUpEight(plain, text.from(at));
      tokens.setVector(out, units);
      const spaces = i16x8.bitmask(i16x8.eq(units, i16x8.splat(32)));
      const afterSpace = (spaces << 1) | (~edge & 1);
      stops =
        i16x8.bitmask(i16x8.eq(units, i16x8.splat(0))) |
        (spaces & afterSpace) |
        (256 >> max(0, 8 - (end - at)));
      const edges = (spaces ^ afterSpace) & ((stops ^ (stops - 1)) >> 1);
      if (tracked) writeEdges(spans.from(edge), edges, at);
      edge += popcnt(edges);
      at += 8;
      out += 8;
    } while (stops == 256);
    at += ctz(stops) - 8;
    out += ctz(stops) - 8;
    if (tracked) spans[edge] = at;
    count = (edge + 1) >> 1;
    open = (edge & 1) != 0;
  }
  if (open) tokens[out++] = 32;
  splitter.lineStarts[line + 1] = count;
  return out;
}

/** Returns the number of tokens. */
export function split(splitter: Splitter, lines: i32): i32 {
  splitter.lineStarts[0] = 0;
  for (let line = 0, start = 0, out = 0; line < lines; line++) {
    const end = splitter.lineEnds[line];
    out = splitLine(splitter, line, start, end, out);
    splitter.lineEnds[line] = out;
    start = end;
  }
  return splitter.lineStarts[lines];
}
