// What Whisper, whisper.cpp and faster-whisper print: `[start --> end]  text`, among lines of their logs.

import { quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { lineError } from '../table.js';
import { AS_TEXT, type Reading, toNumber } from './reading.js';
import { spokenPieces } from './spoken.js';

/** whisper.cpp puts two spaces before a text, which has a third if it starts a word. */
const SEGMENT = /^\s*\[([\d:.,]+s?) ?--?> ?([\d:.,]+s?)\] {0,2}(.*)$/s;
const LOG = /^(\w+_\w+ ?:|main:|Detect(ing|ed) language|\s*warnings\.warn|\S+\.py:\d+: |\s*\d+%\|)/;
// eslint-disable-next-line no-control-regex -- whisper.cpp can colour words by their confidence.
const COLOUR = /\x1b\[[\d;]*m/g;

export function looksLikeConsole(lines: readonly string[]): boolean {
  return lines.some((line) => SEGMENT.test(line));
}

export function readConsole(lines: Iterable<string>, reading: Reading): Piece[] {
  const pieces: Piece[] = [];
  let number = 0;
  for (const line of lines) {
    number++;
    const [, from, to, text] = SEGMENT.exec(line) ?? [];
    const [start, end] = [toNumber(from), toNumber(to)];
    if (start !== undefined && end !== undefined) pieces.push({ text: text.replace(COLOUR, ''), start, end });
    else if (LOG.test(line)) reading.setAside('log line');
    else if (line.trim())
      throw lineError(number, `is ${quote(line)}, with no [start --> end]; remove it, or ${AS_TEXT}`);
  }
  return spokenPieces(pieces, reading);
}
