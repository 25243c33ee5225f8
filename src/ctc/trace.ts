// Reads the words and the lattice of a finished search. assembly/ctc/trace.ts describes its nodes.

import type { Lattice } from '../core/types.js';
import { MOST_PATHS, nBest } from '../transcripts/lattice.js';
import { type CtcWorkspace, ENDING, JOIN, SearchStruct, TraceNodeStruct, TraceStruct } from '../wasm/ctc.js';
import type { Ref } from '../wasm/struct.js';
import type { CtcVocabulary } from './vocabulary.js';
import type { WordFrames } from './word-times.js';

const WIDTH = TraceNodeStruct.bytes / 4;
const { label: LABEL, previous: PREVIOUS, other: OTHER, value: VALUE } = TraceNodeStruct.offsets;
const { first: FIRST, last: LAST } = TraceNodeStruct.offsets;

/** Further paths that are drawn to settle a tie for the last place in an n-best list. */
const MOST_TIES = 100;

export interface TracedWord extends WordFrames {
  text: string;
  /** The product of its labels' peak probabilities. */
  confidence: number;
}

export class Trace {
  private readonly integers: Int32Array;
  private readonly floats: Float32Array;
  /** One node for each text that the search ended with. */
  private readonly endings: number[] = [];
  private readonly logScore: number;

  /** Ends the search's hypotheses. It is good until the next frame is searched. */
  constructor(
    workspace: CtcWorkspace,
    search: Ref<'Search'>,
    private readonly vocabulary: CtcVocabulary,
  ) {
    this.logScore = workspace.kernels.finishSearch(search);
    const { trace, count } = SearchStruct.read(workspace, search);
    const { nodes, size } = TraceStruct.read(workspace, trace);
    this.integers = workspace.integers(nodes, size * WIDTH);
    this.floats = workspace.floats(nodes, size * WIDTH);
    for (let node = size - count; node < size; node++) this.endings.push(node);
  }

  private get(node: number, offset: number): number {
    return this.integers[node * WIDTH + offset / 4];
  }

  private valueAt(node: number): number {
    return this.floats[node * WIDTH + VALUE / 4];
  }

  private wordAt(node: number): TracedWord {
    const labels: number[] = [];
    const last = this.get(this.get(node, OTHER), LAST);
    let [first, confidence] = [last, 1];
    for (let at = this.get(node, OTHER); at > 0; at = this.get(at, PREVIOUS)) {
      labels.push(this.get(at, LABEL));
      first = this.get(at, FIRST);
      confidence *= Math.min(1, this.valueAt(at));
    }
    return { text: this.vocabulary.join(labels.reverse()), first, last, confidence };
  }

  private wordsBefore(ending: number): TracedWord[] {
    const words: TracedWord[] = [];
    for (let node = this.get(ending, PREVIOUS); node > 0; node = this.get(node, PREVIOUS))
      if (this.get(node, LABEL) !== JOIN) words.push(this.wordAt(node));
    return words.reverse();
  }

  /** Of texts that tie, it is the first in the order of their characters. */
  bestWords(): TracedWord[] {
    return this.endings
      .filter((ending) => this.valueAt(ending) === 0)
      .map((ending) => this.wordsBefore(ending))
      .reduce((best, words) => (textOf(words) < textOf(best) ? words : best));
  }

  /** Words score 0. An arc into the end has its text's whole score, and an arc that joins it has the difference. */
  lattice(): Lattice {
    const arcs: Lattice['arcs'] = [];
    // The start is 0 and the end is 1. The loop over the map also visits the nodes that it adds.
    const numbers = new Map(this.endings.map((ending) => [ending, 1]));
    let nodes = 2;
    const link = (node: number, to: number, word: string, score: number): void => {
      if (node > 0 && !numbers.has(node)) numbers.set(node, nodes++);
      arcs.push({ from: numbers.get(node) ?? 0, to, word, score });
    };
    for (const [node, to] of numbers) {
      const [kind, previous] = [this.get(node, LABEL), this.get(node, PREVIOUS)];
      if (kind === ENDING) link(previous, to, '', this.logScore + this.valueAt(node));
      else link(previous, to, kind === JOIN ? '' : this.wordAt(node).text, 0);
      if (kind === JOIN) link(this.get(node, OTHER), to, '', this.valueAt(node));
    }
    return { nodes, start: 0, end: 1, arcs };
  }
}

export function textOf(words: readonly { text: string }[]): string {
  return words.map(({ text }) => text).join(' ');
}

/** The n best texts, from `best` on. Those that tie are in the order of their characters. */
export function alternativesOf(lattice: Lattice, best: string, n: number): string[] {
  let paths = nBest(lattice, Math.min(n + 1, MOST_PATHS));
  if (paths[n] && paths[n].score === paths[n - 1].score)
    paths = nBest(lattice, Math.min(n + MOST_TIES, MOST_PATHS));
  const others = paths
    .filter(({ text }) => text !== best)
    .sort((a, b) => b.score - a.score || (a.text < b.text ? -1 : 1));
  return [best, ...others.slice(0, n - 1).map(({ text }) => text)];
}
