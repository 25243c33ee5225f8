// Python Lattice Format: a line is a tuple of nodes, each a tuple of arcs (word, scores..., nodes to skip).
// It is parsed, never evaluated.

import { quote } from '../../core/errors.js';
import type { Lattice, Piece } from '../../core/types.js';
import { lineError } from '../table.js';

const ARC = /\(\s*u?(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\s*,([^()]*(?:\([^()]*\)[^()]*)?)\)\s*,?\s*/y;
const OPEN = /\s*\(\s*/y;
const CLOSE = /\)\s*,?\s*/y;

export function looksLikePlf(lines: readonly string[]): boolean {
  return /^\s*\(\s*\(\s*\(\s*u?['"]/.test(lines.find((line) => !/^\s*(\(\s*\))?\s*$/.test(line)) ?? '');
}

function parsePlf(line: string, number: number): Lattice {
  const arcs: Lattice['arcs'] = [];
  let [at, node] = [0, 0];
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(line);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const malformed = (): Error =>
    lineError(
      number,
      `is not PLF at character ${at + 1}, ${quote(line.slice(at, at + 20))}; write arcs as ('word', score, skip)`,
    );
  if (line.trim()) {
    if (!take(OPEN)) throw malformed();
    for (; take(OPEN); node++) {
      for (let arc, from = at; (arc = take(ARC)); from = at) {
        const scores = (arc[3].match(/[^\s,()]+/g) ?? []).map(Number);
        const skip = scores.pop()!;
        const score = scores.reduce((a, b) => a + b, 0);
        if (scores.length === 0 || !Number.isFinite(score) || !Number.isInteger(skip)) {
          at = from;
          throw malformed();
        }
        if (skip < 1)
          throw lineError(
            number,
            `has an arc that skips ${skip} nodes, which makes a cycle; every arc must lead forward`,
          );
        const word = (arc[1] ?? arc[2]).replace(/\\(.)/g, '$1');
        arcs.push({ from: node, to: node + skip, word: word === '*EPS*' ? '' : word, score });
      }
      if (!take(CLOSE)) throw malformed();
    }
    if (!take(CLOSE) || at < line.length) throw malformed();
  }
  const beyond = arcs.find(({ to }) => to > node);
  if (beyond)
    throw lineError(number, `has an arc ${quote(beyond.word)} that leads past the last node; mend its skip`);
  return { nodes: node + 1, start: 0, end: node, arcs };
}

export function* readPlf(lines: Iterable<string>): Generator<Piece, void> {
  let number = 0;
  for (const line of lines) yield { text: '', lattice: parsePlf(line, ++number) };
}
