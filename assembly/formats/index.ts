// The functions and constants of the formats module. scripts/bindings.js writes their TypeScript side.

export { printNeighbours } from './print';
export { MOST_POWER, scanRow } from './scan';
