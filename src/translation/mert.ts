// Minimum error rate training (Och 2003), for BLEU.

import { type OptionTypes, checkInteger, checkOptions } from '../core/options.js';
import { type References, checkReferences } from '../text/references.js';
import { lacksSpaces } from '../text/words.js';
import type { Progress } from '../core/types.js';
import { translationModule } from '../wasm/translation.js';
import { type Candidate, CandidatePool } from './candidates.js';
import { MOST_BEST } from './decoder.js';
import { LineSearch } from './line-search.js';

/** Passes over all directions end when one gains less BLEU than this. */
const [MOST_PASSES, LEAST_GAIN] = [4, 0.03];
/** How far one step may move a weight. A list says little of weights far from those that made it. */
const REACH = 0.5;

export interface MertOptions {
  /** Rounds of decoding and optimising. Default 5. */
  rounds?: number;
  /** Candidates for each sentence in each round. Default 100. */
  nbest?: number;
  seed?: number;
  onProgress?: Progress;
}

export const TUNING_OPTIONS: OptionTypes<MertOptions> = {
  rounds: 'number',
  nbest: 'number',
  seed: 'number',
  onProgress: 'function',
};

export interface MertInput extends MertOptions {
  reference: References;
  /** The first stays as it is, and sets the scale of the others. */
  weights: readonly number[];
  /** A sentence's `count` best candidates under these weights, best first. */
  decode(sentence: number, weights: readonly number[], count: number): readonly Candidate[];
}

const MERT_OPTIONS: OptionTypes<MertInput> = {
  ...TUNING_OPTIONS,
  reference: ['string', 'object'],
  weights: 'object',
  decode: 'function',
};

export interface MertResult {
  weights: number[];
  /** BLEU of what was really decoded, with the weights given and with those kept. */
  startScore: number;
  score: number;
}

/** Uniform in (-1, 1), by Park and Miller's generator. */
function seeded(seed: number): () => number {
  let state = ((Math.imul(seed, 0x9e3779b1) >>> 1) % 2147483646) + 1;
  return () => (state = (state * 48271) % 2147483647) / 1073741823.5 - 1;
}

function optimise(pool: CandidatePool, start: readonly number[], random: () => number): number[] {
  return translationModule().borrow((workspace) => {
    const lines = new LineSearch(workspace, pool, start.length);
    const free = lines.varies.map((varies, i) => varies && i > 0);
    const axes = [...free.keys()]
      .filter((i) => free[i])
      .map((axis) => free.map((_, i) => Number(i === axis)));
    const reach = REACH * (Math.abs(start[0]) || 1);
    let weights = [...start];
    for (let pass = 0, gained = Infinity; pass < MOST_PASSES && gained > LEAST_GAIN; pass++) {
      const oblique = axes.map(() => free.map((moves) => (moves ? random() : 0)));
      const shuffled = axes.map((axis) => [random(), axis] as const).sort((a, b) => a[0] - b[0]);
      gained = 0;
      for (const direction of [...shuffled.map(([, axis]) => axis), ...oblique]) {
        const { step, gain } = lines.search(weights, direction, reach);
        weights = weights.map((weight, i) => weight + step * direction[i]);
        gained += gain;
      }
    }
    return weights;
  });
}

/** A feature that never differs among a sentence's candidates keeps its weight. The result never scores below the start. */
export function mert(input: MertInput): MertResult {
  const references = checkReferences(checkOptions(input, MERT_OPTIONS).reference);
  const rounds = checkInteger('rounds', input.rounds ?? 5, 0, 100);
  const count = checkInteger('nbest', input.nbest ?? 100, 2, MOST_BEST);
  const random = seeded(checkInteger('seed', input.seed ?? 1, 0, 2 ** 31 - 1));
  const pool = new CandidatePool(references, lacksSpaces(references[0]) ? 'zh' : '13a');
  const tried: { weights: number[]; score: number }[] = [];
  const lines = references[0].length;
  for (let round = 0, weights = [...input.weights]; ; round++) {
    const { added, score } = pool.add((sentence) => {
      input.onProgress?.(round * lines + sentence, (rounds + 1) * lines);
      return input.decode(sentence, weights, round < rounds ? count : 1);
    });
    tried.push({ weights, score });
    if (round === rounds || added === 0) break;
    weights = optimise(pool, weights, random);
  }
  input.onProgress?.((rounds + 1) * lines, (rounds + 1) * lines);
  return {
    ...tried.reduce((best, next) => (next.score > best.score ? next : best)),
    startScore: tried[0].score,
  };
}
