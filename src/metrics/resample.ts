// Confidence intervals and paired tests for several systems, by bootstrap resampling (Koehn 2004).

import { EarshotError, formatCount } from '../core/errors.js';
import { checkInteger, invalidOption, option } from '../core/options.js';
import { textModule } from '../wasm/text.js';
import { type Statistics, sumRows } from './statistics.js';

/** Up to this many recordings, the test tries every way of swapping two systems' outputs. */
const FEW_RECORDINGS = 16;

export interface ResampleOptions {
  /** The id of each line's recording. Where there are several, whole recordings are drawn. */
  recordings?: readonly (string | number)[];
  /** Default 1,000. */
  samples?: number;
  /** Default 12,345. */
  seed?: number;
}

/** In the metric's own units. */
export interface Interval {
  score: number;
  mean: number;
  /** The middle 95% of the resampled scores. */
  low: number;
  high: number;
}

export interface Resampling {
  /** What was drawn, and how many of them there are. */
  resampled: 'lines' | 'recordings';
  units: number;
}

export interface ResampledSystems extends Resampling {
  intervals: Interval[];
  /** For each pair of systems, how often chance alone would give a difference as large. */
  pValues: number[][];
}

/** Sums the rows of each recording. `numbers` gives each line's, from 0. */
function byRecording({ rows, width, score }: Statistics, numbers: number[], count: number): Statistics {
  const sums = new Float64Array(count * width);
  numbers.forEach((number, line) => {
    for (let i = 0; i < width; i++) sums[number * width + i] += rows[line * width + i];
  });
  return { rows: sums, width, score };
}

/** One seed draws the same rows for every system, which is what pairs them. */
function resample({ rows, width, score }: Statistics, samples: number, seed: number): Float64Array {
  return textModule().borrow((workspace) => {
    const [source, sums] = [workspace.put(rows), workspace.allocate(8 * (width + 1))];
    return new Float64Array(samples).map((_, sample) => {
      workspace.kernels.resample(source, rows.length / width, width, seed, sample, sums);
      return score(new Float64Array(workspace.memory.buffer, sums, width));
    });
  });
}

function meanOf(values: Float64Array): number {
  return values.reduce((a, b) => a + b) / values.length;
}

/** Centred on zero, the resampled differences stand for those of two equally good systems. */
function bootstrapTest(first: Float64Array, second: Float64Array, observed: number): number {
  const differences = first.map((score, i) => score - second[i]);
  const centre = meanOf(differences);
  const asLarge = differences.filter((difference) => Math.abs(difference - centre) >= observed).length;
  return (asLarge + 1) / (first.length + 1);
}

/**
 * The exact paired permutation test. The bootstrap is far too sure of itself on few rows: it gives p = 0.001 to a
 * system that wins two recordings of two. Swaps go in Gray code order, one row at a time. The last row stays,
 * since swapping every row only changes the sign.
 */
function permutationTest(first: Statistics, second: Statistics, observed: number): number {
  const { width, score } = first;
  const [own, other] = [sumRows(first), sumRows(second)];
  const ways = 2 ** (first.rows.length / width - 1);
  let asLarge = 1;
  for (let way = 1; way < ways; way++) {
    const row = 31 - Math.clz32(way & -way);
    const sign = ((way ^ (way >> 1)) >> row) & 1 ? 1 : -1;
    for (let i = 0; i < width; i++) {
      const moved = sign * (second.rows[row * width + i] - first.rows[row * width + i]);
      own[i] += moved;
      other[i] -= moved;
    }
    // Rounding must not break a tie.
    if (Math.abs(score(own) - score(other)) >= observed - 1e-12) asLarge++;
  }
  return asLarge / ways;
}

/** The systems have one metric and the same lines. */
export function resampleSystems(
  systems: readonly Statistics[],
  options: ResampleOptions = {},
): ResampledSystems {
  const samples = checkInteger('samples', options.samples ?? 1000, 1, 1_000_000);
  const seed = checkInteger('seed', options.seed ?? 12_345, 0, 2 ** 31 - 1);
  const lines = systems[0].rows.length / systems[0].width;
  const recordings = options.recordings ?? [];
  if (!Array.isArray(recordings) || recordings.some((id) => typeof id !== 'string' && typeof id !== 'number'))
    throw invalidOption(`${option('recordings')} must be an array with an id for each line`);
  if (options.recordings && recordings.length !== lines) {
    throw new EarshotError(
      `there are ${formatCount(recordings.length)} recording ids for ${formatCount(lines)} lines; give one for each line`,
    );
  }
  const ids = new Map<string, number>();
  const numbers = recordings.map(String).map((id) => ids.get(id) ?? ids.set(id, ids.size).size - 1);
  const whole = ids.size > 1;
  const drawn = whole ? systems.map((system) => byRecording(system, numbers, ids.size)) : systems;
  const scores = drawn.map((system) => resample(system, samples, seed));
  const intervals = drawn.map((system, i) => {
    const [sorted, tail] = [scores[i].toSorted(), Math.floor(samples / 40)];
    const score = system.score(sumRows(system));
    return { score, mean: meanOf(scores[i]), low: sorted[tail], high: sorted[samples - 1 - tail] };
  });
  const pValues = drawn.map(() => drawn.map(() => 1));
  for (let a = 0; a < drawn.length; a++) {
    for (let b = 0; b < a; b++) {
      const observed = Math.abs(intervals[a].score - intervals[b].score);
      pValues[a][b] = pValues[b][a] =
        whole && ids.size <= FEW_RECORDINGS
          ? permutationTest(drawn[a], drawn[b], observed)
          : bootstrapTest(scores[a], scores[b], observed);
    }
  }
  return { resampled: whole ? 'recordings' : 'lines', units: whole ? ids.size : lines, intervals, pValues };
}
