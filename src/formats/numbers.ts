// Decimal numbers in text.

const [PLUS, ZERO, NINE] = [43, 48, 57];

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

/** The fewest of 7 or 9 digits that read back as the same float32. */
export function formatFloat(value: number): string {
  if (value === 0) return '0';
  const short = Number(value.toPrecision(7));
  return String(Math.fround(short) === value ? short : Number(value.toPrecision(9)));
}
