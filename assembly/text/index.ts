// The functions and constants of the text module. scripts/bindings.js writes their TypeScript side.

export { beamCells } from '../metrics/beam';
export { intern, moveLexicon } from './lexicon';
export { countMatches } from '../metrics/ngrams';
export { alignShortPairs, countEdits } from './pairs';
export { resample } from '../metrics/resample';
export { fallBy, lowest, mergeRows, rise } from './row';
export {
  ALONE,
  CLITIC,
  DASH,
  DIGIT,
  DOUBLED,
  DROP,
  MARK,
  PADDED,
  POINT,
  SPACE,
  STRIPPED,
  TERMINAL,
  split,
} from './split';
export { RECORD_BYTES, STRIP_ROWS, advanceStrip, recordStrip } from './strip';
export { countTerEdits } from '../metrics/ter';
export { COLUMN, DISTANCE, LINK, SENTENCE_ENDS, readCuts, walkStrip } from './walk';
