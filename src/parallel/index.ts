import { pool } from './sharing.js';

export { buildIndex, fitClassifier } from './build.js';
export { type BuildCorpusOptions, buildCorpus } from './build-corpus.js';
export type { ThreadOptions } from './pool.js';
export { evaluate, predict, predictProba, search } from './search.js';
export { translate } from './translate.js';
export { tune } from './tune.js';

/** Ends the workers and frees their memory, once the calls so far are over. The next call starts new ones. */
export function stopThreads(): Promise<void> {
  return pool.stop();
}
