// The functions and constants of the CTC decoder's module. scripts/bindings.js writes their TypeScript side.

export { createSearch, finishSearch, searchFrames } from './beam';
export { createHotwords } from './hotwords';
export { createLexicon } from './lexicon';
export { BOUNDARY, CONTINUES, MOST_LIVE, SILENT, STARTS } from './frame';
export { ENDING, JOIN, WORD } from './trace';
export { linkNgrams } from '../lm/ngrams';
export { loadTrie } from '../lm/pair-table';
