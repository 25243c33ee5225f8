// The exports of the translation module. src/wasm/translation.ts gives their types.

export { findBends } from './envelope';
export { createExtractor, extractPairs, survey } from './extract';
export {
  chooseLinks,
  createAligner,
  expectLinks,
  linkEndsOf,
  linksOf,
  maximise,
  numberCells,
  startTraining,
} from './align';
export { estimateNgrams } from './kneser-ney';
export { decode } from './n-best';
export { MEMO_BYTES, linkNgrams, scoreSentence } from './ngrams';
export { addPair, createPairs, createTrie, loadTrie } from './pair-table';
