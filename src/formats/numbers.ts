// Decimal numbers in text.

const POWERS = /* @__PURE__ */ Float64Array.from({ length: 129 }, (_, power) => Number(`1e${power}`));
const TAB = 9;
const SPACE = 32;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const LOWER_E = 101;

/** Rules out what else `Number` takes: nothing at all, white space at either end, and 0x, 0o or 0b. */
function isPlain(cell: string): boolean {
  const [first, last] = [cell.charCodeAt(0), cell.charCodeAt(cell.length - 1)];
  return first >= PLUS && first <= NINE && last >= ZERO && last <= NINE && !(cell.charCodeAt(1) > NINE);
}

/** The value of a cell, or undefined if it is no number. A comma may be the decimal mark. */
export function parseNumber(cell: string): number | undefined {
  const plain = Number(cell);
  if (Number.isFinite(plain) && isPlain(cell)) return plain;
  const text = cell.replace('\u2212', '-');
  if (/^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) return Number(text.replace(',', '.'));
  if (/^[-+]?inf(inity)?$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  return /^[-+]?nan$/i.test(text) ? NaN : undefined;
}

/**
 * The common case of `parseNumber`, a row at a time and with no strings made.
 * Fills `row` from `line` after `from`, and returns false unless that is exactly a row of plain numbers.
 * A `separator` of ' ' stands for any run of spaces and tabs.
 */
export function scanRow(line: string, from: number, separator: string, row: Float32Array): boolean {
  const between = separator.charCodeAt(0);
  const otherPoint = between === COMMA ? POINT : COMMA;
  const otherSpace = between === SPACE ? TAB : SPACE;
  // A line feed, which no line holds, ends the text, so that no read is out of bounds.
  const text = `${line}\n`;
  if (from >= text.length) return false;
  let at = from;
  let code = text.charCodeAt(at);
  for (let column = 0; column < row.length; column++) {
    if (column > 0) {
      if (code !== between && (between !== SPACE || code !== TAB)) return false;
      code = text.charCodeAt(++at);
    }
    while (code === SPACE || code === otherSpace) code = text.charCodeAt(++at);
    const negative = code === MINUS;
    if (negative) code = text.charCodeAt(++at);
    const first = at;
    let point = -1;
    let value = 0;
    for (; ; code = text.charCodeAt(++at)) {
      if (code >= ZERO && code <= NINE) value = value * 10 + (code - ZERO);
      else if (point < 0 && (code === POINT || code === otherPoint)) point = at;
      else break;
    }
    if (at - first === (point < 0 ? 0 : 1) || at - first > 100) return false;
    let power = point < 0 ? 0 : point + 1 - at;
    if ((code | SPACE) === LOWER_E) {
      const sign = (code = text.charCodeAt(++at));
      if (sign === MINUS || sign === PLUS) code = text.charCodeAt(++at);
      const start = at;
      let exponent = 0;
      for (; code >= ZERO && code <= NINE; code = text.charCodeAt(++at))
        exponent = exponent * 10 + (code - ZERO);
      if (at === start) return false;
      power += sign === MINUS ? -exponent : exponent;
    }
    if (Math.abs(power) >= POWERS.length) return false;
    value = power < 0 ? value / POWERS[-power] : value * POWERS[power];
    row[column] = negative ? -value : value;
  }
  while (code === SPACE) code = text.charCodeAt(++at);
  return at === line.length;
}

/** The fewest of 7 or 9 digits that read back as the same float32. */
export function formatFloat(value: number): string {
  if (value === 0) return '0';
  const short = Number(value.toPrecision(7));
  return String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
}
