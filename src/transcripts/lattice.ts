// Lattices in order, and their best distinct paths.

import { EarshotError, checkInteger } from '../errors.js';
import type { Lattice } from '../types.js';

export const MOST_PATHS = 10_000;

export type Arc = Lattice['arcs'][number];

export interface Path {
  /** Its words, parted by spaces. */
  text: string;
  /** The sum of its arcs' scores. */
  score: number;
}

function arcsByNode({ nodes, start, end, arcs }: Lattice): Arc[][] {
  checkInteger('the number of nodes', nodes, 1, 2 ** 24);
  const leaving = Array.from({ length: nodes }, (): Arc[] => []);
  if (
    !leaving[start] ||
    !leaving[end] ||
    arcs.some(({ from, to, score }) => !leaving[from] || !leaving[to] || !Number.isFinite(score))
  ) {
    throw new EarshotError(
      `the lattice names a node outside 0 to ${nodes - 1}, or has a score that is not finite; mend it`,
    );
  }
  for (const arc of arcs) leaving[arc.from].push(arc);
  return leaving;
}

function topologicalOrder(leaving: Arc[][]): number[] {
  const waiting = new Int32Array(leaving.length);
  for (const arcs of leaving) for (const { to } of arcs) waiting[to]++;
  const order = [...waiting.keys()].filter((node) => waiting[node] === 0);
  for (const node of order) for (const { to } of leaving[node]) if (--waiting[to] === 0) order.push(to);
  if (order.length === leaving.length) return order;
  // Every node left has a predecessor that is left, so going back for long enough ends on the cycle.
  const before = new Map(
    leaving.flatMap((arcs, node) => (waiting[node] > 0 ? arcs.map(({ to }) => [to, node] as const) : [])),
  );
  let node = waiting.findIndex((count) => count > 0);
  for (let step = 0; step < leaving.length; step++) node = before.get(node)!;
  throw new EarshotError(`the lattice has a cycle through node ${node}; every arc must lead forward`);
}

/** The arcs that leave each node on a path from start to end. Nodes are numbered anew, so that every arc leads forward. */
export function sortLattice(lattice: Lattice): Arc[][] {
  const leaving = arcsByNode(lattice);
  const order = topologicalOrder(leaving);
  const [reached, useful] = [new Set([lattice.start]), new Set([lattice.end])];
  for (const node of order) if (reached.has(node)) for (const { to } of leaving[node]) reached.add(to);
  for (const node of order.toReversed()) if (leaving[node].some(({ to }) => useful.has(to))) useful.add(node);
  if (!useful.has(lattice.start))
    throw new EarshotError("no path leads from the lattice's start to its end; mend its arcs");
  const numbers = new Map(
    order.filter((node) => reached.has(node) && useful.has(node)).map((node, i) => [node, i]),
  );
  return Array.from(numbers, ([node, from]) =>
    leaving[node]
      .filter(({ to }) => numbers.has(to))
      .map((arc) => ({ ...arc, from, to: numbers.get(arc.to)! })),
  );
}

/** The words from some node to the end. Equal word sequences are one object. */
interface Suffix {
  word: string;
  rest?: Suffix;
  longer?: Map<string, Suffix>;
}

function prepend(word: string, rest: Suffix): Suffix {
  if (!word) return rest;
  rest.longer ??= new Map();
  return rest.longer.get(word) ?? rest.longer.set(word, { word, rest }).get(word)!;
}

export function wordsOfBestPaths(sorted: Arc[][], n: number): { words: string[]; score: number }[] {
  // A path among the n best distinct ones ends in one of each node's n best distinct suffixes.
  const best: [Suffix, number][][] = sorted.map(() => [[{ word: '' }, 0]]);
  for (let node = sorted.length - 2; node >= 0; node--) {
    const candidates = sorted[node].flatMap(({ to, word, score }) =>
      best[to].map(([rest, sum]) => ({ word, rest, score: score + sum })),
    );
    const kept = new Map<Suffix, number>();
    for (const { word, rest, score } of candidates.toSorted((a, b) => b.score - a.score)) {
      const suffix = prepend(word, rest);
      if (!kept.has(suffix) && kept.set(suffix, score).size === n) break;
    }
    best[node] = [...kept];
  }
  return best[0].map(([suffix, score]) => {
    const words: string[] = [];
    for (let at = suffix; at.rest; at = at.rest) words.push(at.word);
    return { words, score };
  });
}

/** Up to n paths with different words, best first. */
export function nBest(lattice: Lattice, n: number): Path[] {
  return wordsOfBestPaths(sortLattice(lattice), checkInteger('n', n, 1, MOST_PATHS)).map(
    ({ words, score }) => ({ text: words.join(' '), score }),
  );
}
