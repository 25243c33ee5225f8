// The functions and constants of the search module. scripts/bindings.js writes their TypeScript side.

export { fitNode } from './boxes';
export { buildGroup, placeRows } from './build';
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
export { SPLIT_BYTES, childOf, emitNodes, forceNode, join, startPlan } from './plan';
export { hashBuckets, route } from './route';
export {
  UNIT,
  LOGITS,
  LOG_PROBABILITIES,
  PROBABILITIES,
  firstInvalidRow,
  firstUniformRow,
  takeRoots,
  toProbabilities,
} from '../frames/rows';
export { QUERY_BYTES, searchExhaustive, searchPruned } from './search';
export { SAMPLE } from './split';
export { listSlots } from './top-k';
export { FAN, NONE, areLeavesSound } from './tree';
