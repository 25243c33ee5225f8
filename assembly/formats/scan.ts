// Rows of decimal numbers in UTF-8. The text ends with a line feed, and 16 bytes may be read past it.

import { Span } from '../span';
import { COMMA, LINE_FEED, LOWER_E, MINUS, PLUS, POINT, SPACE, TAB } from './ascii';

/** `powers` has 10^0 up to this. Numbers beyond it are left to the caller. */
export const MOST_POWER = 128;

/** How many of eight bytes, less '0' each, are digits before the first that is not. */
function countDigits(bytes: u64): i32 {
  return (<i32>ctz(((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080)) >> 3;
}

/** The value of the first `count` of them. Neighbours are joined, then pairs, then fours. */
function valueOf(bytes: u64, count: i32): f64 {
  let digits = select<u64>(bytes << (64 - 8 * count), 0, count > 0);
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  return <f64>(<i32>(digits * 10000 + (digits >> 32)));
}

function eightAt(at: usize): u64 {
  return load<u64>(at) ^ 0x3030303030303030;
}

function byteAt(at: usize): i32 {
  return load<u8>(at);
}

/**
 * Fills `row`, and returns false unless the text is exactly `dim` plain numbers. A `separator` of a space stands
 * for any run of spaces and tabs. The decimal mark may be a comma, unless that is the separator.
 */
export function scanRow(text: usize, separator: i32, row: Span<f32>, dim: i32, powers: Span<f64>): bool {
  const otherPoint = separator == COMMA ? POINT : COMMA;
  const otherSpace = separator == SPACE ? TAB : SPACE;
  let at = text;
  for (let column = 0; column < dim; column++) {
    if (column > 0) {
      if (byteAt(at) != separator && (separator != SPACE || byteAt(at) != TAB)) return false;
      at++;
    }
    while (byteAt(at) == SPACE || byteAt(at) == otherSpace) at++;
    const negative = byteAt(at) == MINUS;
    at += <usize>negative;
    let count = countDigits(eightAt(at));
    let value = valueOf(eightAt(at), count);
    let digits = count;
    let power = 0;
    at += count;
    if (byteAt(at) == POINT || byteAt(at) == otherPoint) {
      at++;
      do {
        count = countDigits(eightAt(at));
        value = value * powers[count] + valueOf(eightAt(at), count);
        at += count;
        power -= count;
      } while (count == 8);
      digits -= power;
    }
    if ((byteAt(at) | SPACE) == LOWER_E) {
      const sign = byteAt(at + 1);
      at += 1 + <usize>((<i32>(sign == MINUS)) | (<i32>(sign == PLUS)));
      count = countDigits(eightAt(at));
      if (count == 0) return false;
      const exponent = <i32>valueOf(eightAt(at), count);
      power += select(-exponent, exponent, sign == MINUS);
      at += count;
    }
    if (digits == 0 || digits > 100 || abs(power) > MOST_POWER) return false;
    value = power < 0 ? value / powers[-power] : value * powers[power];
    row[column] = <f32>select(-value, value, negative);
  }
  while (byteAt(at) == SPACE) at++;
  return byteAt(at) == LINE_FEED;
}
