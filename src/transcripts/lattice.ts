// Lattices in order, and their best distinct paths.

import { EarshotError } from '../core/errors.js';
import { checkInteger } from '../core/options.js';
import type { Lattice } from '../core/types.js';

export const MOST_PATHS = 10_000;

/** Only what lies on a path from start to end. Every arc leads to a higher node, and the last node is the end. */
export interface SortedLattice {
  /** Node n's arcs are `firsts[n]` up to `firsts[n + 1]`. */
  firsts: number[];
  /** By arc. A word is a place in `words`, where 0 is none. */
  arcs: { from: number; to: number; word: number; score: number }[];
  words: string[];
}

export interface Path {
  /** Its words, parted by spaces. */
  text: string;
  /** The sum of its arcs' scores. */
  score: number;
}

/** The arcs that leave each node, as lists through `nexts` that keep their order. */
function linkArcs({ nodes, start, end, arcs }: Lattice): { heads: number[]; nexts: number[] } {
  checkInteger('the number of nodes', nodes, 1, 2 ** 24);
  const [heads, nexts] = [filled(nodes, -1), filled(arcs.length, -1)];
  let sound = heads[start] !== undefined && heads[end] !== undefined;
  for (let arc = arcs.length - 1; arc >= 0 && sound; arc--) {
    const { from, to, score } = arcs[arc];
    sound = heads[from] !== undefined && heads[to] !== undefined && Number.isFinite(score);
    nexts[arc] = heads[from];
    heads[from] = arc;
  }
  if (sound) return { heads, nexts };
  throw new EarshotError(
    `the lattice names a node outside 0 to ${nodes - 1}, or has a score that is not finite; mend it`,
  );
}

/** Most lattices are small, and a plain array is much quicker to make than a typed one. */
function filled(length: number, value: number): number[] {
  const values: number[] = [];
  for (let i = 0; i < length; i++) values.push(value);
  return values;
}

function topologicalOrder({ nodes, arcs }: Lattice, heads: number[], nexts: number[]): number[] {
  const waiting = filled(nodes, 0);
  for (const { to } of arcs) waiting[to]++;
  const order: number[] = [];
  for (let node = 0; node < nodes; node++) if (waiting[node] === 0) order.push(node);
  for (const node of order)
    for (let arc = heads[node]; arc >= 0; arc = nexts[arc])
      if (--waiting[arcs[arc].to] === 0) order.push(arcs[arc].to);
  if (order.length === nodes) return order;
  // Every node left has a predecessor that is left, so going back for long enough ends on the cycle.
  const before = new Map(arcs.filter(({ from }) => waiting[from] > 0).map(({ from, to }) => [to, from]));
  let node = waiting.findIndex((count) => count > 0);
  for (let step = 0; step < nodes; step++) node = before.get(node)!;
  throw new EarshotError(`the lattice has a cycle through node ${node}; every arc must lead forward`);
}

export function sortLattice(lattice: Lattice): SortedLattice {
  const { nodes, start, end, arcs } = lattice;
  const { heads, nexts } = linkArcs(lattice);
  const order = topologicalOrder(lattice, heads, nexts);
  const [reached, useful, numbers] = [filled(nodes, 0), filled(nodes, 0), filled(nodes, -1)];
  reached[start] = useful[end] = 1;
  for (const node of order)
    for (let arc = heads[node]; arc >= 0; arc = nexts[arc]) reached[arcs[arc].to] |= reached[node];
  for (const node of order.toReversed())
    for (let arc = heads[node]; arc >= 0; arc = nexts[arc]) useful[node] |= useful[arcs[arc].to];
  if (!useful[start])
    throw new EarshotError("no path leads from the lattice's start to its end; mend its arcs");
  const kept = order.filter((node) => reached[node] && useful[node]);
  kept.forEach((node, number) => (numbers[node] = number));

  const sorted: SortedLattice = { firsts: [0], arcs: [], words: [''] };
  const places = new Map([['', 0]]);
  for (const node of kept) {
    for (let arc = heads[node]; arc >= 0; arc = nexts[arc]) {
      const { to, word: text, score } = arcs[arc];
      if (numbers[to] < 0) continue;
      let word = text ? places.get(text) : 0;
      if (word === undefined) places.set(text, (word = sorted.words.push(text) - 1));
      sorted.arcs.push({ from: numbers[node], to: numbers[to], word, score });
    }
    sorted.firsts.push(sorted.arcs.length);
  }
  return sorted;
}

/** The words from some node to the end. Equal word sequences are one object. */
interface Suffix {
  word: number;
  rest: Suffix | undefined;
  /** A list of the suffixes that are one word longer. */
  longer: Suffix | undefined;
  sibling: Suffix | undefined;
  /** The last node that kept it. */
  node: number;
}

function prepend(word: number, rest: Suffix): Suffix {
  if (!word) return rest;
  let known = rest.longer;
  while (known && known.word !== word) known = known.sibling;
  return known ?? (rest.longer = { word, rest, longer: undefined, sibling: rest.longer, node: -1 });
}

export function bestPaths({ firsts, arcs }: SortedLattice, n: number): { words: number[]; score: number }[] {
  // A path among the n best distinct ones ends in one of each node's n best distinct suffixes. Those of all nodes
  // share two lists, last node first.
  const suffixes: Suffix[] = [{ word: 0, rest: undefined, longer: undefined, sibling: undefined, node: -1 }];
  const scores = [0];
  const last = firsts.length - 2;
  const ends = filled(last + 2, 0);
  ends[last] = 1;
  for (let node = last - 1; node >= 0; node--) {
    // Each arc with its best suffix not yet taken, the best arc last.
    const queue: { arc: number; at: number; score: number }[] = [];
    for (let arc = firsts[node + 1] - 1; arc >= firsts[node]; arc--) {
      const at = ends[arcs[arc].to + 1];
      queue.push({ arc, at, score: arcs[arc].score + scores[at] });
    }
    if (queue.length > 1) queue.sort((a, b) => a.score - b.score);
    while (queue.length > 0 && suffixes.length < ends[node + 1] + n) {
      const next = queue.pop()!;
      const { word, to, score } = arcs[next.arc];
      const suffix = prepend(word, suffixes[next.at]);
      if (suffix.node !== node) {
        suffix.node = node;
        suffixes.push(suffix);
        scores.push(next.score);
      }
      if (++next.at === ends[to]) continue;
      next.score = score + scores[next.at];
      let place = queue.length;
      for (
        ;
        place > 0 && (queue[place - 1].score - next.score || next.arc - queue[place - 1].arc) > 0;
        place--
      )
        queue[place] = queue[place - 1];
      queue[place] = next;
    }
    ends[node] = suffixes.length;
  }
  return suffixes.slice(ends[1]).map((suffix, i) => {
    const words: number[] = [];
    for (let at = suffix; at.rest; at = at.rest) words.push(at.word);
    return { words, score: scores[ends[1] + i] };
  });
}

export function textOf({ words }: SortedLattice, path: readonly number[]): string {
  return path.map((word) => words[word]).join(' ');
}

/** Up to n paths with different words, best first. */
export function nBest(lattice: Lattice, n: number): Path[] {
  const sorted = sortLattice(lattice);
  return bestPaths(sorted, checkInteger('n', n, 1, MOST_PATHS)).map(({ words, score }) => ({
    text: textOf(sorted, words),
    score,
  }));
}
