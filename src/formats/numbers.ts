// Decimal numbers in text.

const POWERS = /* @__PURE__ */ Float64Array.from({ length: 129 }, (_, power) => Number(`1e${power}`));
const [TAB, SPACE, PLUS, COMMA, MINUS, POINT, ZERO, LOWER_E] = [9, 32, 43, 44, 45, 46, 48, 101];

/** The value of a cell, or undefined if it is no number. A comma may be the decimal mark. */
export function parseNumber(cell: string): number | undefined {
  const text = cell.replace('\u2212', '-');
  if (/^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) return Number(text.replace(',', '.'));
  if (/^[-+]?inf(inity)?$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  return /^[-+]?nan$/i.test(text) ? NaN : undefined;
}

/**
 * The common case of `parseNumber`, a row at a time and with no strings made, which is five times as fast.
 * Fills `row` from `line` after `from`, and returns false unless that is exactly a row of plain numbers.
 * A `separator` of ' ' stands for any run of spaces and tabs.
 */
export function scanRow(line: string, from: number, separator: string, row: Float32Array): boolean {
  const between = separator.charCodeAt(0);
  const otherPoint = between === COMMA ? POINT : COMMA;
  const end = line.length;
  let at = from;
  const peek = (): number => (at < end ? line.charCodeAt(at) : 0);
  for (let column = 0; column < row.length; column++) {
    if (column > 0) {
      if (peek() !== between && (between !== SPACE || peek() !== TAB)) return false;
      at++;
    }
    while (peek() === SPACE || (between === SPACE && peek() === TAB)) at++;
    const negative = peek() === MINUS;
    if (negative) at++;
    const first = at;
    let point = -1;
    let value = 0;
    for (let code = peek(); ; at++, code = peek()) {
      if (code >= ZERO && code <= ZERO + 9) value = value * 10 + (code - ZERO);
      else if (point < 0 && (code === POINT || code === otherPoint)) point = at;
      else break;
    }
    if (at - first === (point < 0 ? 0 : 1) || at - first > 100) return false;
    let power = point < 0 ? 0 : point + 1 - at;
    if ((peek() | SPACE) === LOWER_E) {
      at++;
      const sign = peek();
      if (sign === MINUS || sign === PLUS) at++;
      const start = at;
      let exponent = 0;
      for (; peek() >= ZERO && peek() <= ZERO + 9; at++) exponent = exponent * 10 + (peek() - ZERO);
      if (at === start) return false;
      power += sign === MINUS ? -exponent : exponent;
    }
    if (Math.abs(power) >= POWERS.length) return false;
    value = power < 0 ? value / POWERS[-power] : value * POWERS[power];
    row[column] = negative ? -value : value;
  }
  while (peek() === SPACE) at++;
  return at === end;
}

/** The fewest of 7 or 9 digits that read back as the same float32. */
export function formatFloat(value: number): string {
  const short = Number(value.toPrecision(7));
  return String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
}
