// The exports of the text module. src/wasm/text.ts gives their types.

export { beamCells } from './beam';
export { intern, moveLexicon } from './lexicon';
export { countMatches } from './ngrams';
export { alignShortPairs, countEdits } from './pairs';
export { resample } from './resample';
export { fallBy, lowest, mergeRows, rise } from './row';
export { split } from './split';
export { advanceStrip, recordStrip } from './strip';
export { countTerEdits } from './ter';
export { readCuts, walkStrip } from './walk';
