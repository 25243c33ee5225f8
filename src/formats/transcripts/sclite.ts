// sclite's trn, `words (id)`, and STM, `recording channel speaker start end [<labels>] words`.

import { EarshotError, quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { firstBranches, hasAlternation } from '../../transcripts/alternations.js';
import { parseNumber } from '../numbers.js';
import { lineError } from '../table.js';
import { AS_TEXT } from './reading.js';

/** PocketSphinx adds a score after the id. */
const TRN_ID = /\(([^\s()]+)(?: -?\d+)?\)\s*$/;
const STM_LINE = /^\s*(\S+)\s+(\S+)\s+(\S+)\s+(\S+)\s+(\S+)(?:\s+<\S*>(?=\s|$))?(.*)$/s;

export function isBlankOrComment(line: string): boolean {
  return /^\s*(;;|$)/.test(line);
}

/** Whether there are lines to judge by, and all of them pass. */
export function allRecords(lines: readonly string[], test: (line: string) => boolean): boolean {
  return !lines.every(isBlankOrComment) && lines.every((line) => isBlankOrComment(line) || test(line));
}

/** Not "(Applause)", nor a year. */
export function endsInId(line: string): boolean {
  const id = TRN_ID.exec(line.slice(-300))?.[1] ?? '';
  return /[\d_]/.test(id) && !/^(\d{1,2}|(1\d|20)\d\d|[\d.,]+%)$/.test(id);
}

export function looksLikeTrn(lines: readonly string[]): boolean {
  return allRecords(lines, endsInId);
}

/** A third field with decimals is the start of a CTM's word, and SPEAKER starts a line of RTTM. */
export function looksLikeStm(lines: readonly string[]): boolean {
  const row = /^\s*(?!SPEAKER\s)\S+\s+\S+\s+(?!\d+[.,]\d+\s)\S+\s+\d+([.,]\d+)?\s+\d+([.,]\d+)?(\s|$)/;
  return allRecords(lines, (line) => row.test(line)) && lines.some((line) => /\s\d+[.,]\d+\s/.test(line));
}

export function toAlternation(text: string, line: number): Piece {
  try {
    return { text: firstBranches(text), alternation: text };
  } catch (error) {
    throw error instanceof EarshotError ? lineError(line, error.message, error.code) : error;
  }
}

function toText(words: string, number: number): Piece {
  const text = words.trim();
  if (/^ignore_time_segment_in_scoring$/i.test(text)) return { text: '', ignored: true };
  return hasAlternation(text) ? toAlternation(text, number) : { text };
}

export function* readTrn(lines: Iterable<string>): Generator<Piece, void> {
  let number = 0;
  for (const line of lines) {
    number++;
    if (isBlankOrComment(line)) continue;
    const id = TRN_ID.exec(line);
    if (!id) throw lineError(number, `does not end in an id in brackets; add one, or ${AS_TEXT}`);
    yield { id: id[1], ...toText(line.slice(0, id.index), number) };
  }
}

export function* readStm(lines: Iterable<string>): Generator<Piece, void> {
  let number = 0;
  for (const line of lines) {
    number++;
    if (isBlankOrComment(line)) continue;
    const [, document, channel, speaker, from = '', to = '', words] = STM_LINE.exec(line) ?? [];
    const [start, end] = [parseNumber(from)!, parseNumber(to)!];
    if (!Number.isFinite(start + end) || end < start)
      throw lineError(
        number,
        `is ${quote(line)}; an STM line has a recording, a channel, a speaker, a start, a later end and the words`,
      );
    yield { document, channel, speaker, start, end, ...toText(words, number) };
  }
}
