// Confusion-network decoding by the edit-distance recursion of Xu, Povey, Mangu and Zhu (2011), which needs no times.
//
// The current guess, with an empty slot before and after each word, is aligned with the whole lattice. Each slot
// gathers the posterior of the words that land in it, and takes the likeliest. That repeats until nothing changes.

import { type OptionTypes, checkOptions, invalidOption, option } from '../core/options.js';
import { allocateArray } from '../core/memory.js';
import type { Lattice } from '../core/types.js';
import { type SortedLattice, bestPaths, sortLattice, textOf } from './lattice.js';

const MOST_ROUNDS = 20;
/** Makes a word take an empty slot, where it is counted, rather than fall between two. */
const SKIP_COST = 1 + 1e-5;
/** At each node, alignments are dropped that are this many errors behind its best. So time grows linearly. */
const BEAM = 64;
/** How far a node's range of slots may pass those before it. */
const STRIDE = 8;
const [IN_SLOT, WORD_SKIPPED, SLOT_SKIPPED] = [0, 1, 2];

export interface ConfusionNetworkOptions {
  /** Multiplies the arcs' scores before they become posteriors. Default 1. */
  scale?: number;
}

export const CONFUSION_NETWORK_OPTIONS: OptionTypes<ConfusionNetworkOptions> = { scale: 'number' };

export interface ConfusionNetwork {
  /** The likeliest word of each slot. */
  text: string;
  /** Each slot's words, likeliest first; '' is no word. */
  slots: { word: string; posterior: number }[][];
  expectedErrors: number;
}

type Arc = SortedLattice['arcs'][number];

/** The arcs that reach each node, each scored by its share of the probability that reaches it. */
function toShares({ firsts, arcs }: SortedLattice, scale: number): Arc[][] {
  const forward = firsts.map((_, node) => (node > 0 ? -Infinity : 0));
  const reaching = firsts.slice(1).map((): Arc[] => []);
  for (const { from, to, score } of arcs) {
    const [a, b] = [forward[to], forward[from] + scale * score];
    forward[to] = a === -Infinity ? b : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
  }
  for (const { from, to, word, score } of arcs)
    reaching[to].push({ from, to, word, score: Math.exp(forward[from] + scale * score - forward[to]) });
  return reaching;
}

/** For each node and number of slots in its range: the expected edit distance. */
class Alignment {
  /** Node n has slots `lows[n]` to `highs[n]`, and slot q's cell is at `bases[n] + q`. */
  readonly lows = [0];
  readonly highs: number[];
  readonly bases = [0];
  distances: Float64Array;
  /** The last arc aligned, by slot. */
  private readonly row: Float64Array;
  readonly moves: Uint8Array;

  constructor(
    reaching: Arc[][],
    private readonly guess: number[],
  ) {
    const last = guess.length;
    this.highs = [Math.min(last, 2 * BEAM)];
    this.row = new Float64Array(last + 1);
    this.moves = new Uint8Array(last + 1);
    this.distances = allocateArray(
      Float64Array,
      reaching.length * (Math.min(last, 5 * BEAM) + 1),
      'decoding this lattice',
    );
    for (let q = 1; q <= this.highs[0]; q++) this.distances[q] = q >> 1;
    for (let node = 1; node < reaching.length; node++)
      this.addNode(reaching[node], node === reaching.length - 1);
  }

  get cells(): number {
    return this.bases.at(-1)! + this.highs.at(-1)! + 1;
  }

  private addNode(arcs: Arc[], isEnd: boolean): void {
    const { lows, highs, row, guess, cells } = this;
    let [low, high] = [0, isEnd ? guess.length : 0];
    for (const { from } of arcs) {
      low = Math.max(low, lows[from]);
      high = Math.max(high, Math.min(highs[from] + STRIDE, guess.length));
    }
    const base = cells - low;
    if (base + high >= this.distances.length) {
      const known = this.distances;
      this.distances = allocateArray(Float64Array, 2 * (base + high), 'decoding this lattice');
      this.distances.set(known);
    }
    const { distances } = this;
    distances.fill(0, base + low, base + high + 1);
    for (const arc of arcs) {
      this.alignArc(arc, high);
      for (let q = low; q <= high; q++) distances[base + q] += arc.score * row[q];
    }
    if (!isEnd && guess.length > 2 * BEAM) {
      let least = Infinity;
      for (let q = low; q <= high; q++) least = Math.min(least, distances[base + q]);
      while (distances[base + low] > least + BEAM) low++;
      while (distances[base + high] > least + BEAM) high--;
    }
    lows.push(low);
    highs.push(high);
    this.bases.push(base);
  }

  /** Words stand in the even slots, counted from 1. */
  alignArc({ from, word }: Arc, high: number): void {
    const { distances, row, moves, guess } = this;
    const [low, end, base] = [this.lows[from], this.highs[from], this.bases[from]];
    const skip = word ? SKIP_COST : 0;
    let before = distances[base + low];
    let best = (row[low] = before + skip);
    moves[low] = WORD_SKIPPED;
    for (let q = low + 1; q <= high; q++) {
      const inSlot = before + (word === guess[q - 1] ? 0 : 1);
      before = q <= end ? distances[base + q] : Infinity;
      let move = SLOT_SKIPPED;
      best += 1 - (q & 1);
      if (before + skip <= best) {
        best = before + skip;
        move = WORD_SKIPPED;
      }
      if (inSlot <= best) {
        best = inSlot;
        move = IN_SLOT;
      }
      row[q] = best;
      moves[q] = move;
    }
  }
}

type Slot = { word: number; posterior: number }[];

function fillSlots(reaching: Arc[][], guess: number[]): { slots: Slot[]; expectedErrors: number } {
  const alignment = new Alignment(reaching, guess);
  const { lows, highs, bases, moves, cells } = alignment;
  // The probability that the alignment passes each cell.
  const occupancy = allocateArray(Float64Array, cells, 'decoding this lattice');
  const slots = guess.map((): Slot => []);
  const gather = (q: number, word: number, posterior: number): void => {
    for (const entry of slots[q - 1]) if (entry.word === word) return void (entry.posterior += posterior);
    slots[q - 1].push({ word, posterior });
  };
  occupancy[cells - 1] = 1;
  for (let node = reaching.length - 1; node > 0; node--) {
    let high = highs[node];
    while (high > lows[node] && occupancy[bases[node] + high] === 0) high--;
    for (const arc of reaching[node]) {
      alignment.alignArc(arc, high);
      for (let q = high, mass = 0; q >= lows[arc.from]; q--) {
        if (q >= lows[node]) mass += arc.score * occupancy[bases[node] + q];
        if (mass === 0) continue;
        if (moves[q] !== WORD_SKIPPED) gather(q, moves[q] === IN_SLOT ? arc.word : 0, mass);
        if (moves[q] === SLOT_SKIPPED) continue;
        occupancy[bases[arc.from] + q - Number(moves[q] === IN_SLOT)] += mass;
        mass = 0;
      }
    }
  }
  for (let q = highs[0], mass = 0; q > 0; q--) if ((mass += occupancy[q]) > 0) gather(q, 0, mass);
  return { slots, expectedErrors: alignment.distances[cells - 1] };
}

/** Seeks the words with the fewest expected errors. `scale` multiplies the scores before they become posteriors. */
export function confusionNetwork(lattice: Lattice, options: ConfusionNetworkOptions = {}): ConfusionNetwork {
  const scale = checkOptions(options, CONFUSION_NETWORK_OPTIONS).scale ?? 1;
  if (!(scale > 0 && scale < Infinity))
    throw invalidOption(`${option('scale')} must be a positive number, not ${scale}`);
  const sorted = sortLattice(lattice);
  const reaching = toShares(sorted, scale);
  let { words } = bestPaths(sorted, 1)[0];
  for (let round = 1; ; round++) {
    const guess = [0];
    for (const word of words) guess.push(word, 0);
    const { slots, expectedErrors } = fillSlots(reaching, guess);
    for (const [q, slot] of slots.entries()) {
      if (slot.length > 1)
        slot.sort(
          (a, b) => b.posterior - a.posterior || Number(b.word === guess[q]) - Number(a.word === guess[q]),
        );
    }
    words = slots.map((slot) => slot[0].word).filter(Boolean);
    if (round < MOST_ROUNDS && slots.some((slot, q) => slot[0].word !== guess[q])) continue;
    return {
      text: textOf(sorted, words),
      slots: slots
        .filter((slot) => slot.some(({ word }) => word))
        .map((slot) => slot.map(({ word, posterior }) => ({ word: sorted.words[word], posterior }))),
      expectedErrors,
    };
  }
}
