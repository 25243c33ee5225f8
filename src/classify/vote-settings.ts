// How a classifier votes.

import { type OptionTypes, checkChoice, checkInteger, invalidOption } from '../core/options.js';
import { MAX_K } from '../search/neighbours.js';
import { type Mode, checkMode } from '../search/modes.js';
import { MAX_SPREAD, WEIGHTS, type Weights } from './vote.js';

/** Stored with the model. Each call can override them. */
export interface VoteOptions {
  /** Default: chosen from the exemplars, up to the hashing paper's 150, or in its two modes its 20 and 11. */
  k?: number;
  /** Default 'exact'. */
  mode?: Mode;
  /** 'distance' weights a neighbour by 1 / distance. Default 'uniform'. */
  weights?: Weights;
  /** The say of the query's own posterior: a class scores vote^(1 - mix) × posterior^mix. Default 0. */
  mix?: number;
  /** A neighbour also votes for this many frames on either side, with the labels of its own. Default 0. */
  spread?: number;
}

export const VOTE_OPTIONS: OptionTypes<VoteOptions> = {
  k: 'number',
  mode: 'string',
  weights: 'string',
  mix: 'number',
  spread: 'number',
};

export type VoteSettings = VoteOptions & Required<Omit<VoteOptions, 'k'>>;

export function checkMix(mix: number): number {
  if (typeof mix === 'number' && mix >= 0 && mix <= 1) return mix;
  throw invalidOption(`mix must be a number from 0 to 1, not ${mix}`);
}

/** Checks the options of a vote in one of `modes`, and fills in the rest. */
export function toVoteSettings(
  options: VoteOptions,
  modes: readonly Mode[],
  defaults: VoteOptions = {},
): VoteSettings {
  const k = options.k ?? defaults.k;
  return {
    k: k === undefined ? k : checkInteger('k', k, 1, MAX_K),
    mode: checkMode(options.mode ?? defaults.mode ?? 'exact', modes),
    weights: checkChoice('weights', options.weights ?? defaults.weights ?? 'uniform', WEIGHTS),
    mix: checkMix(options.mix ?? defaults.mix ?? 0),
    spread: checkInteger('spread', options.spread ?? defaults.spread ?? 0, 0, MAX_SPREAD),
  };
}
