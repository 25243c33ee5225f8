// NIST's CTM: `recording channel start duration word [confidence]`.

import { quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { parseNumber } from '../numbers.js';
import { lineError } from '../table.js';
import { allRecords, alternationError } from './sclite.js';

export function looksLikeCtm(lines: readonly string[]): boolean {
  const row = /^\s*\S+\s+\S+\s+(\d+[.,]\d+\s+[\d.,]+|\d+\s+\d+[.,]\d+)\s+\S+(\s+\S+){0,3}\s*$/;
  return allRecords(lines, (line) => row.test(line) || /\s<ALT(_BEGIN|_END)?>/i.test(line));
}

function parseLine(line: string, number: number): Piece | undefined {
  const trimmed = line.trim();
  if (!trimmed || trimmed.startsWith(';;')) return undefined;
  const [document, channel, from = '', length = '', text, score] = trimmed.split(/[ \t]+/);
  if (text?.[0] === '<' && /^<ALT(_BEGIN|_END)?>$/i.test(text)) throw alternationError(number);
  const start = parseNumber(from)!;
  const duration = parseNumber(length)!;
  if (text === undefined || !Number.isFinite(start + duration) || duration < 0) {
    throw lineError(
      number,
      `is ${quote(line)}; a CTM line has a recording, a channel, a start, a duration and a word`,
    );
  }
  const end = start + duration;
  const confidence = score === undefined ? NaN : parseNumber(score)!;
  return confidence >= 0 && confidence <= 1
    ? { document, channel, text, start, end, confidence }
    : { document, channel, text, start, end };
}

/** Each word, and the number of its line. */
export function* readCtmLines(lines: Iterable<string>): Generator<[Piece, number], void> {
  let number = 0;
  for (const line of lines) {
    const piece = parseLine(line, ++number);
    if (piece) yield [piece, number];
  }
}

export function* readCtm(lines: Iterable<string>): Generator<Piece, void> {
  let number = 0;
  for (const line of lines) {
    const piece = parseLine(line, ++number);
    if (piece) yield piece;
  }
}
