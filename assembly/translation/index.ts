// The functions and constants of the translation module. scripts/bindings.js writes their TypeScript side.

export { findBends } from './envelope';
export { createExtractor, extractPairs, survey } from './extract';
export { chooseLinks, createAligner, expectLinks, maximise, numberCells, startTraining } from './align';
export { estimateNgrams } from './kneser-ney';
export { decode } from './n-best';
export { MEMO_BYTES, linkNgrams, scoreSentence } from './ngrams';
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
export { addPair, createPairs, createTrie, loadTrie } from './pair-table';
