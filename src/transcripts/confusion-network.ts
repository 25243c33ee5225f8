// Confusion-network decoding by the edit-distance recursion of Xu, Povey, Mangu and Zhu (2011), which needs no times.
//
// The current guess, with an empty slot before and after each word, is aligned with the whole lattice. Each slot
// gathers the posterior of the words that land in it, and takes the likeliest. That repeats until nothing changes.

import { EarshotError } from '../errors.js';
import { allocateArray } from '../memory.js';
import type { Lattice } from '../types.js';
import { type Arc, sortLattice, wordsOfBestPaths } from './lattice.js';

const MOST_ROUNDS = 20;
/** Makes a word take an empty slot, where it is counted, rather than fall between two. */
const SKIP_COST = 1 + 1e-5;
const [IN_SLOT, WORD_SKIPPED, SLOT_SKIPPED] = [0, 1, 2];

export interface ConfusionNetwork {
  /** The likeliest word of each slot. */
  text: string;
  /** Each slot's words, likeliest first; '' is no word. */
  slots: { word: string; posterior: number }[][];
  expectedErrors: number;
}

/** The arcs in order, each scored by its share of the probability that reaches its end node. */
function toShares(sorted: Arc[][], scale: number): Arc[] {
  const forward = new Float64Array(sorted.length).fill(-Infinity, 1);
  const arcs = sorted.flat();
  for (const { from, to, score } of arcs) {
    const [a, b] = [forward[to], forward[from] + scale * score];
    forward[to] = Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
  }
  return arcs.map((arc) => ({
    ...arc,
    score: Math.exp(forward[arc.from] + scale * arc.score - forward[arc.to]),
  }));
}

function fillSlots(
  arcs: Arc[],
  nodes: number,
  guess: string[],
): { slots: Map<string, number>[]; expectedErrors: number } {
  const width = guess.length + 1;
  const allocate = (): Float64Array => allocateArray(Float64Array, nodes * width, 'decoding this lattice');
  // For each node and number of slots: the expected edit distance, and the probability that the alignment passes there.
  const [distance, occupancy] = [allocate(), allocate()];
  const [row, moves] = [new Float64Array(width), new Uint8Array(width)];
  const alignArc = ({ from, word }: Arc): void => {
    const skip = word ? SKIP_COST : 0;
    row[0] = distance[from * width] + skip;
    moves[0] = WORD_SKIPPED;
    for (let q = 1; q < width; q++) {
      const inSlot = distance[from * width + q - 1] + Number(word !== guess[q - 1]);
      const wordSkipped = distance[from * width + q] + skip;
      row[q] = Math.min(inSlot, wordSkipped, row[q - 1] + Number(guess[q - 1] !== ''));
      moves[q] = row[q] === inSlot ? IN_SLOT : row[q] === wordSkipped ? WORD_SKIPPED : SLOT_SKIPPED;
    }
  };
  for (let q = 1; q < width; q++) distance[q] = distance[q - 1] + Number(guess[q - 1] !== '');
  for (const arc of arcs) {
    alignArc(arc);
    for (let q = 0; q < width; q++) distance[arc.to * width + q] += arc.score * row[q];
  }

  const slots = guess.map(() => new Map<string, number>());
  const gather = (q: number, word: string, mass: number): void =>
    void slots[q - 1].set(word, (slots[q - 1].get(word) ?? 0) + mass);
  occupancy[nodes * width - 1] = 1;
  for (const arc of arcs.toReversed()) {
    alignArc(arc);
    for (let q = width - 1, mass = 0; q >= 0; q--) {
      if ((mass += arc.score * occupancy[arc.to * width + q]) === 0) continue;
      if (moves[q] !== WORD_SKIPPED) gather(q, moves[q] === IN_SLOT ? arc.word : '', mass);
      if (moves[q] === SLOT_SKIPPED) continue;
      occupancy[arc.from * width + q - Number(moves[q] === IN_SLOT)] += mass;
      mass = 0;
    }
  }
  for (let q = width - 1, mass = 0; q > 0; q--) if ((mass += occupancy[q]) > 0) gather(q, '', mass);
  return { slots, expectedErrors: distance[nodes * width - 1] };
}

/** Seeks the words with the fewest expected errors. `scale` multiplies the scores before they become posteriors. */
export function confusionNetwork(lattice: Lattice, { scale = 1 }: { scale?: number } = {}): ConfusionNetwork {
  if (!(scale > 0 && scale < Infinity))
    throw new EarshotError(`scale must be a positive number, not ${scale}`);
  const sorted = sortLattice(lattice);
  const arcs = toShares(sorted, scale);
  let { words } = wordsOfBestPaths(sorted, 1)[0];
  for (let round = 1; ; round++) {
    const guess = ['', ...words.flatMap((word) => [word, ''])];
    const filled = fillSlots(arcs, sorted.length, guess);
    const slots = filled.slots.map((slot, q) =>
      Array.from(slot, ([word, posterior]) => ({ word, posterior })).toSorted(
        (a, b) => b.posterior - a.posterior || Number(b.word === guess[q]) - Number(a.word === guess[q]),
      ),
    );
    words = slots.map(([best]) => best.word).filter(Boolean);
    if (round === MOST_ROUNDS || slots.every(([best], q) => best.word === guess[q])) {
      return {
        text: words.join(' '),
        slots: slots.filter((slot) => slot.some(({ word }) => word)),
        expectedErrors: filled.expectedErrors,
      };
    }
  }
}
