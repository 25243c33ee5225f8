// NIST's CTM: `recording channel start duration word [confidence]`.

import { quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { parseNumber } from '../numbers.js';
import { lineError } from '../table.js';
import { allRecords, toAlternation } from './sclite.js';

/** The lines that open, part and close an alternation, and their marks in sclite's other formats. */
const ALTERNATION: Record<string, string> = { '<ALT_BEGIN>': '{', '<ALT>': '/', '<ALT_END>': '}' };

export function looksLikeCtm(lines: readonly string[]): boolean {
  const row = /^\s*\S+\s+\S+\s+(\d+[.,]\d+\s+[\d.,]+|\d+\s+\d+[.,]\d+)\s+\S+(\s+\S+){0,3}\s*$/;
  return allRecords(lines, (line) => row.test(line) || /\s<ALT(_BEGIN|_END)?>/i.test(line));
}

function parseLine(line: string, number: number): Piece | undefined {
  const trimmed = line.trim();
  if (!trimmed || trimmed.startsWith(';;')) return undefined;
  const [document, channel, from = '', length = '', text, score] = trimmed.split(/[ \t]+/);
  if (text?.[0] === '<' && text.toUpperCase() in ALTERNATION)
    return { text: ALTERNATION[text.toUpperCase()] };
  if (text === '@' && from === '*') return undefined;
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

/** Each word, and the number of its line. An alternation is one word, which spans all of its branches. */
export function* readCtmLines(lines: Iterable<string>): Generator<[Piece, number], void> {
  let [number, depth] = [0, 0];
  let open: Piece[] = [];
  for (const line of lines) {
    const piece = parseLine(line, ++number);
    if (!piece) continue;
    if (piece.start !== undefined && depth === 0) {
      yield [piece, number];
      continue;
    }
    open.push(piece);
    if (piece.start === undefined) depth += Number(piece.text === '{') - Number(piece.text === '}');
    if (depth > 0) continue;
    const words = open.filter(({ start }) => start !== undefined);
    if (open[0].text !== '{') throw lineError(number, 'is in no alternation; open one with <ALT_BEGIN>');
    const start = words.reduce((least, word) => Math.min(least, word.start!), Infinity);
    const end = words.reduce((most, word) => Math.max(most, word.end!), 0);
    if (words.length > 0)
      yield [
        { ...words[0], ...toAlternation(open.map(({ text }) => text).join(' '), number), start, end },
        number,
      ];
    open = [];
  }
  if (depth > 0) throw lineError(number, 'ends inside an alternation; close it with <ALT_END>');
}

export function* readCtm(lines: Iterable<string>): Generator<Piece, void> {
  for (const [piece] of readCtmLines(lines)) yield piece;
}
