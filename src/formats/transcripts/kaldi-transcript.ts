// Kaldi's `text`: an utterance id, then its words.

import { quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { lineError } from '../table.js';
import { AS_TEXT } from './reading.js';

/** Letters or separators with digits, as in utt1 or 84-121123-0000; or a number with leading zeros. */
const ID =
  /^(?=\S*\d)(?:[\w.-]*[a-z_][\w.-]*[\d_]|[\w.-]*[_-]\w+[_-]\w+|\d+[_-]\d{3,}|[a-z]+\d+_\w+|0\d\d+)$/i;

function splitId(line: string): { id: string; text: string } {
  const [, id, text] = /^\s*(\S*)\s*(.*)$/s.exec(line)!;
  return { id, text: text.trimEnd() };
}

/** Every line must start with its own id. A line or two could as well start with "Q3", so they must be a plainer case. */
export function looksLikeKaldiText(lines: readonly string[]): boolean {
  const ids = new Set<string>();
  for (const line of lines) {
    const id = /\S{1,200}/.exec(line)?.[0];
    if (id && (ids.has(id) || !ID.test(id))) return false;
    if (id) ids.add(id);
  }
  return ids.size > 2 || (ids.size > 0 && [...ids].every((id) => /_|^utt|^0|-.*-/i.test(id)));
}

export function* readKaldiText(lines: Iterable<string>, mayRepeat = false): Generator<Piece, void> {
  const seen = new Set<string>();
  let number = 0;
  for (const line of lines) {
    number++;
    const piece = splitId(line);
    if (!piece.id) continue;
    if (!mayRepeat && seen.has(piece.id))
      throw lineError(number, `repeats the utterance id ${quote(piece.id)}; keep one, or ${AS_TEXT}`);
    seen.add(piece.id);
    yield piece;
  }
}
