// Moses-style n-best lists: `id ||| text ||| features ||| score`, best first for each id.

import { quote } from '../../core/errors.js';
import type { Piece } from '../../core/types.js';
import { lineError } from '../table.js';

/** Guards against a damaged id, which would stand for that many empty utterances. */
const LONGEST_GAP = 10_000;

export function looksLikeNbest(lines: readonly string[]): boolean {
  return (
    lines.some((line) => line.trim()) && lines.every((line) => !line.trim() || /^\s*\d+\s*\|\|\|/.test(line))
  );
}

/** Numbers count lines from 0, and one that is skipped is an utterance with no words. Other ids name utterances. */
export function* readNbest(lines: Iterable<string>): Generator<Piece, void> {
  let [number, expected] = [0, -1];
  let key: string | undefined;
  let piece: Piece | undefined;
  for (const line of lines) {
    number++;
    if (!line.trim()) continue;
    const [id, text] = line.split('|||', 2).map((field) => field.trim());
    if (text === undefined)
      throw lineError(number, `is ${quote(line)}; write each entry as id ||| text ||| score`);
    if (id === key) {
      piece!.alternatives!.push(text);
      continue;
    }
    if (piece) yield piece;
    const counted = /^(0|[1-9]\d*)$/.test(id);
    if (counted) {
      if (expected < 0) expected = Number(id) < LONGEST_GAP ? 0 : Number(id);
      if (Number(id) < expected || Number(id) > expected + LONGEST_GAP)
        throw lineError(number, `has the id ${id} after ${key}; sort the list by id`);
      while (expected++ < Number(id)) yield { text: '', alternatives: [''] };
    }
    key = id;
    piece = { text, alternatives: [text], ...(!counted && { id }) };
  }
  if (piece) yield piece;
}

export function* writeNbest(
  id: string | number,
  paths: readonly { text: string; score: number }[],
): Generator<string> {
  for (const { text, score } of paths) yield `${id} ||| ${text} ||| ${score.toFixed(4)}\n`;
}
