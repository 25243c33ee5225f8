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

/** Each word, and the number of its line. */
export function* readCtmLines(lines: Iterable<string>): Generator<[Piece, number], void> {
  let number = 0;
  for (const line of lines) {
    number++;
    if (!line.trim() || line.trimStart().startsWith(';;')) continue;
    const [document, channel, from = '', length = '', text, score] = line.trim().split(/[ \t]+/);
    const [start, duration] = [parseNumber(from)!, parseNumber(length)!];
    if (from === '*' && /^<ALT/i.test(text ?? '')) throw alternationError(number);
    if (text === undefined || !Number.isFinite(start + duration) || duration < 0) {
      throw lineError(
        number,
        `is ${quote(line)}; a CTM line has a recording, a channel, a start, a duration and a word`,
      );
    }
    const piece: Piece = { document, channel, text, start, end: start + duration };
    const confidence = score === undefined ? NaN : parseNumber(score)!;
    if (confidence >= 0 && confidence <= 1) piece.confidence = confidence;
    yield [piece, number];
  }
}

export function* readCtm(lines: Iterable<string>): Generator<Piece, void> {
  for (const [piece] of readCtmLines(lines)) yield piece;
}
