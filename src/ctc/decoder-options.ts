// The decoder's options, and the settings of a search that follow from them.

import { type OptionTypes, checkInteger, invalidOption, option } from '../core/options.js';
import { MOST_PATHS } from '../transcripts/lattice.js';
import { MOST_LIVE } from '../wasm/ctc.js';

/** A frame's candidates are numbered in 20 bits. */
const MOST_BEAM = 10_000;
const MOST_WEIGHT = 100;

/** What may change from one utterance to the next. Scores are natural logarithms. */
export interface SearchOptions {
  /** Words and phrases to favour, in any letter case. */
  hotwords?: readonly string[];
  /** Added for each word of a hot word or phrase. Default 6, or 3 with a language model, which favours them too. */
  hotwordWeight?: number;
  /** Multiplies the language model's log-probabilities. Default 0.4. */
  lmWeight?: number;
  /** Added for each word. Default 0. */
  wordBonus?: number;
  /** Taken from the log-probability of a word that the language model lacks, beside its spelling's. Default 10. */
  unknownPenalty?: number;
  /** The most hypotheses kept. Default 32, or `nbest` if that is more. */
  beam?: number;
  /** Hypotheses that score this far below the best are dropped. Default 10. Infinity drops none. */
  beamThreshold?: number;
  /** Labels this far below a frame's best are not tried. Default 6. */
  labelThreshold?: number;
  /** Gives up to this many texts as `alternatives`. */
  nbest?: number;
  /** Gives the `lattice` of words. */
  lattice?: boolean;
}

export const SEARCH_OPTIONS: OptionTypes<SearchOptions> = {
  hotwords: 'object',
  hotwordWeight: 'number',
  lmWeight: 'number',
  wordBonus: 'number',
  unknownPenalty: 'number',
  beam: 'number',
  beamThreshold: 'number',
  labelThreshold: 'number',
  nbest: 'number',
  lattice: 'boolean',
};

type SearchSettings = Required<Omit<SearchOptions, 'hotwords' | 'nbest' | 'lattice'>> & {
  mostLabels: number;
  keepsJoins: number;
};

const NEED_SEARCH = ['beam', 'beamThreshold', 'labelThreshold', 'wordBonus', 'nbest', 'lattice'] as const;

function checkThreshold(name: string, value: number): number {
  if (value > 0) return value;
  throw invalidOption(`${option(name)} must be a positive number, not ${value}`);
}

function checkWeight(name: string, value: number, least: number): number {
  if (value >= least && value <= MOST_WEIGHT) return value;
  throw invalidOption(`${option(name)} must be a number from ${least} to ${MOST_WEIGHT}, not ${value}`);
}

/** The numbers of the kernels' Settings. A greedy search is one that tries only each frame's likeliest label. */
export function searchSettings(options: SearchOptions, hasLm: boolean): SearchSettings {
  const { nbest, lattice, hotwords } = options;
  const paths = checkInteger(option('nbest'), nbest ?? 1, 1, MOST_PATHS);
  const beam = checkInteger(option('beam'), options.beam ?? Math.max(32, paths), 1, MOST_BEAM);
  const beamThreshold = checkThreshold('beamThreshold', options.beamThreshold ?? 10);
  const labelThreshold = checkThreshold('labelThreshold', options.labelThreshold ?? 6);
  const searches = hasLm || hotwords?.length || NEED_SEARCH.some((name) => options[name]);
  return {
    lmWeight: checkWeight('lmWeight', options.lmWeight ?? 0.4, 0),
    wordBonus: checkWeight('wordBonus', options.wordBonus ?? 0, -MOST_WEIGHT),
    hotwordWeight: checkWeight('hotwordWeight', options.hotwordWeight ?? (hasLm ? 3 : 6), 0),
    unknownPenalty: checkWeight('unknownPenalty', options.unknownPenalty ?? 10, 0),
    beam: searches ? beam : 1,
    mostLabels: searches ? MOST_LIVE : 1,
    beamThreshold,
    labelThreshold: searches ? labelThreshold : 0,
    keepsJoins: Number(!!(nbest || lattice)),
  };
}
