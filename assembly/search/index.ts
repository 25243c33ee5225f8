// The exports of the posteriors module. src/wasm/search.ts gives their types.

export { fitNode } from './boxes';
export { buildCell, placeRows } from './build';
export { countKeys } from './census';
export { splitCell, squareCentres } from './context/cells';
export { scanDiagonals, scanEveryRow, startScan } from './context/diagonals';
export { finishUtterance, storeFrames } from './context/frames';
export { fillSteps } from './context/stacks';
export { track } from './context/track';
export { clearLists, finishLists } from './context/window';
export { rehash } from './key-table';
export { keyBytes, nearestKey, packKeys } from './keys';
export { localityKeys } from './peaks';
export { SPLIT_BYTES, childOf, emitNodes, join, seal, startPlan } from './plan';
export { hashBuckets, route } from './route';
export { takeRoots, toProbabilities } from '../frames/rows';
export { QUERY_BYTES, searchExhaustive, searchPruned } from './search';
export { listSlots } from './top-k';
export { areLeavesSound } from './tree';
