// Python Lattice Format: a line is a tuple of nodes, each a tuple of arcs (word, scores..., nodes to skip).
// It is parsed, never evaluated.

import { quote } from '../../core/errors.js';
import type { Lattice, Piece } from '../../core/types.js';
import { lineError } from '../table.js';
import type { Reading } from './reading.js';

const ARC = /\(\s*u?(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\s*,([^()]*(?:\([^()]*\)[^()]*)?)\)\s*,?\s*/y;
/** Logarithms of 1 are written with rounding errors up to this. */
const ROUNDING = 1e-3;
/** What Moses gives a probability of 0. */
const LOWEST_SCORE = -100;
const OPEN = /\s*\(\s*/y;
const CLOSE = /\)\s*,?\s*/y;

export function looksLikePlf(lines: readonly string[]): boolean {
  return /^\s*\(\s*\(\s*\(\s*u?['"]/.test(lines.find((line) => !/^\s*(\(\s*\))?\s*$/.test(line)) ?? '');
}

/** Sums each arc's scores, and adds them as they are written to `written`. */
function parsePlf(line: string, number: number, written?: number[][]): Lattice {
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
        written?.push(scores);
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

/** Moses' scores are probabilities; cdec's and Joshua's are logarithms. The first lattice that can tell decides. */
export function* readPlf(lines: Iterable<string>, reading: Reading): Generator<Piece, void> {
  let number = 0;
  let kind: 'probabilities' | 'logarithms' | undefined;
  for (const line of lines) {
    const written: number[][] = [];
    const lattice = parsePlf(line, ++number, kind === 'logarithms' ? undefined : written);
    if (written.some((scores) => scores.some((score) => score < 0))) {
      if (kind)
        throw lineError(
          number,
          'has a negative score after lattices of probabilities; write all as one or the other',
        );
      kind = 'logarithms';
    } else if (written.some((scores) => scores.some((score) => score > ROUNDING))) kind = 'probabilities';
    if (kind === 'probabilities')
      for (const [i, scores] of written.entries())
        lattice.arcs[i].score = scores.reduce((sum, p) => sum + Math.max(Math.log(p), LOWEST_SCORE), 0);
    if (kind) reading.kind = `PLF lattices of ${kind}`;
    yield { text: '', lattice };
  }
}
