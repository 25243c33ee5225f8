export { buildIndex, fitClassifier } from './build.js';
export { type BuildCorpusOptions, buildCorpus } from './corpus.js';
export { stopThreads } from './pool.js';
export { classify, evaluate, predict, predictProba, search } from './search.js';
export type { ThreadOptions } from './thread-count.js';
export { translate } from './translate.js';
export { tune } from './tune.js';
