// The functions and constants of the translation module. scripts/bindings.js writes their TypeScript side.

export { findBreakpoints } from './envelope';
export { createExtractor, extractPairs, countWordLinks } from './extract';
export { chooseLinks, createAligner, expectLinks, maximise, numberCells, startTraining } from './align';
export { estimateNgrams } from '../lm/kneser-ney';
export { decode } from './n-best';
export { MEMO_BYTES, UNKNOWN, linkNgrams, scoreSentence } from '../lm/ngrams';
export {
  COPIES,
  DISTORTION,
  INSERTABLE,
  INSERTIONS,
  LANGUAGE,
  PHRASES,
  TABLE,
  TERMINAL,
  WORDS,
} from './options';
export { addPair, createTrie, loadTrie } from '../lm/pair-table';
