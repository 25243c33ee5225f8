// The decoder's options, and the settings of a search that follow from them.

import { type OptionTypes, checkInteger, invalidOption, option } from '../core/options.js';
import { LanguageModel } from '../lm/language-model.js';
import { MOST_PATHS } from '../transcripts/lattice.js';
import { MOST_LIVE } from '../wasm/ctc.js';

/** A frame's candidates are numbered in 20 bits. */
const MOST_BEAM = 10_000;
const MOST_WEIGHT = 100;

/** What may change from one utterance to the next. Scores are natural logarithms. */
export interface SearchOptions {
  /** Words and phrases to favour, in any letter case. */
  hotwords?: readonly string[];
  /** Added for each word of a hot word or phrase. Default 6. */
  hotwordWeight?: number;
  /** Multiplies the language model's log-probabilities. Default 0.5. */
  lmWeight?: number;
  /** Added for each word. Default 1 with a language model, or else 0. */
  wordBonus?: number;
  /** Minus the unigram log-probability of a word that the language model lacks, before its letters. Default 12. */
  unknownPenalty?: number;
  /** The most hypotheses kept. Default 32. */
  beam?: number;
  /** Hypotheses and labels that score this far below the best are dropped. Default 10. Infinity drops none. */
  beamThreshold?: number;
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
  nbest: 'number',
  lattice: 'boolean',
};

function checkWeight(name: string, value: number, least: number): number {
  if (value >= least && value <= MOST_WEIGHT) return value;
  throw invalidOption(`${option(name)} must be a number from ${least} to ${MOST_WEIGHT}, not ${value}`);
}

/** The numbers of the kernels' Settings. A greedy search is one that tries only each frame's likeliest label. */
export function searchSettings(options: SearchOptions, lm?: LanguageModel) {
  const { nbest, lattice, hotwords } = options;
  if (lm && !(lm instanceof LanguageModel)) throw invalidOption(`${option('lm')} must be a LanguageModel`);
  const paths = checkInteger(option('nbest'), nbest ?? 1, 1, MOST_PATHS);
  const beam = checkInteger(option('beam'), options.beam ?? Math.max(32, paths), 1, MOST_BEAM);
  const beamThreshold = options.beamThreshold ?? 10;
  if (!(beamThreshold > 0))
    throw invalidOption(`${option('beamThreshold')} must be a positive number, not ${beamThreshold}`);
  const searches =
    lm || hotwords?.length || nbest || lattice || options.beam || options.beamThreshold || options.wordBonus;
  return {
    lmWeight: checkWeight('lmWeight', options.lmWeight ?? 0.5, 0),
    wordBonus: checkWeight('wordBonus', options.wordBonus ?? (lm ? 1 : 0), -MOST_WEIGHT),
    hotwordWeight: checkWeight('hotwordWeight', options.hotwordWeight ?? 6, -MOST_WEIGHT),
    unknownPenalty: checkWeight('unknownPenalty', options.unknownPenalty ?? 12, 0),
    bytePenalty: 1,
    beam: searches ? beam : 1,
    mostLabels: searches ? MOST_LIVE : 1,
    beamThreshold,
    labelThreshold: searches ? beamThreshold : 0,
    keepsJoins: Number(!!(nbest || lattice)),
  };
}
