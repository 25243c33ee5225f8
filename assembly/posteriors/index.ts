// The exports of the posteriors module. src/wasm/posteriors.ts gives their types.

export { fitNode } from './boxes';
export { buildCell, placeRows } from './build';
export { countKeys } from './census';
export { rehash } from './key-table';
export { keyBytes, nearestKey, packKeys } from './keys';
export { localityKeys } from './peaks';
export { SPLIT_BYTES, childOf, emitNodes, join, seal, startPlan } from './plan';
export { hashBuckets, route } from './route';
export { toProbabilities } from './rows';
export { QUERY_BYTES, searchExhaustive, searchPruned } from './search';
export { listSlots } from './top-k';
