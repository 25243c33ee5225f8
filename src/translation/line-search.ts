// Finds the weights that do best on a pool of candidates, one direction at a time.

import type { Ref } from '../wasm/struct.js';
import { CandidatesStruct, type TranslationWorkspace, floatsOf, listOf } from '../wasm/translation.js';
import type { Pointer } from '../wasm/workspace.js';
import type { CandidatePool } from './candidates.js';

/** A step is judged by its mean score over this share of the range on either side, which passes over lucky spikes. */
const SMOOTHING = 1 / 50;
const STEPS = 200;

export class LineSearch {
  /** Whether each feature differs among some sentence's candidates. */
  readonly varies: boolean[];
  private readonly pointer: Ref<'Candidates'>;
  private readonly padded: number;
  private readonly counts: Float32Array;

  constructor(
    private readonly workspace: TranslationWorkspace,
    private readonly pool: CandidatePool,
    width: number,
  ) {
    const { lists, metric } = pool;
    const firsts = new Int32Array(lists.length + 1);
    lists.forEach(({ counts }, i) => (firsts[i + 1] = firsts[i] + counts.length));
    const total = firsts[lists.length];
    const padded = (this.padded = 4 * Math.ceil(width / 4));
    const features = workspace.allocate(4 * padded * total);
    const placed = workspace.floats(features, padded * total).fill(0);
    this.counts = new Float32Array(total * metric.width);
    this.varies = Array.from({ length: width }, () => false);
    for (const [sentence, list] of lists.entries()) {
      for (const [rank, counts] of list.counts.entries()) {
        this.counts.set(counts, (firsts[sentence] + rank) * metric.width);
        // Only differences within a list matter, and small ones round less.
        for (let i = 0; i < width; i++) {
          const difference = list.features[rank * width + i] - list.features[i];
          placed[(firsts[sentence] + rank) * padded + i] = difference;
          if (Math.abs(difference) > 1e-4) this.varies[i] = true;
        }
      }
    }
    const room = 4 * lists.reduce((most, { counts }) => Math.max(most, counts.length), 0) + 64;
    this.pointer = CandidatesStruct.create(workspace, {
      firsts: workspace.put(firsts),
      sentences: lists.length,
      features,
      width: padded,
      heights: workspace.allocate(room),
      slopes: workspace.allocate(room),
      choices: workspace.allocate(4 * lists.length),
      places: 0,
      changes: 0,
    });
  }

  /** The best step along `direction`, of at most `reach` either way, and the BLEU that it gains. */
  search(
    weights: readonly number[],
    direction: readonly number[],
    reach: number,
  ): { step: number; gain: number } {
    const { workspace, pointer, counts } = this;
    const { width, score } = this.pool.metric;
    const mark = workspace.top;
    const put = (values: readonly number[]): Pointer =>
      workspace.put(Float32Array.from({ length: this.padded }, (_, i) => values[i] ?? 0));
    workspace.kernels.findBreakpoints(
      pointer,
      put(weights.map((weight, i) => weight - reach * direction[i])),
      put(direction),
      2 * reach,
    );
    workspace.top = mark;
    const found = CandidatesStruct.read(workspace, pointer);

    // What each of STEPS + 1 evenly spaced points adds to the counts of the one before.
    const changes = new Float64Array((STEPS + 1) * width);
    const add = (point: number, candidate: number, sign: number): void => {
      for (let i = 0; i < width; i++) changes[point * width + i] += sign * counts[candidate * width + i];
    };
    for (const choice of workspace.integers(found.choices, this.pool.lists.length)) add(0, choice, 1);
    const swaps = listOf(workspace, found.changes);
    for (const [i, place] of floatsOf(workspace, found.places).entries()) {
      const point = Math.min(STEPS, Math.ceil((place / (2 * reach)) * STEPS));
      add(point, swaps[2 * i], -1);
      add(point, swaps[2 * i + 1], 1);
    }
    const sums = new Float64Array(width);
    const scores = Array.from({ length: STEPS + 1 }, (_, point) => {
      for (let i = 0; i < width; i++) sums[i] += changes[point * width + i];
      return score(sums);
    });
    const around = (point: number): number => {
      const near = scores.slice(Math.max(0, point - STEPS * SMOOTHING), point + STEPS * SMOOTHING + 1);
      return near.reduce((a, b) => a + b) / near.length;
    };
    let best = STEPS / 2;
    for (let away = 1; away <= STEPS / 2; away++)
      for (const point of [STEPS / 2 - away, STEPS / 2 + away])
        if (around(point) > around(best) + 1e-9) best = point;
    return { step: reach * ((2 * best) / STEPS - 1), gain: around(best) - around(STEPS / 2) };
  }
}
