// The exports of the numbers module. src/wasm/formats.ts gives their types.

export { printNeighbours } from './print';
export { MOST_POWER, scanRow } from './scan';
