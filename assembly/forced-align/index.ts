// The functions and constants of the forced alignment module. scripts/bindings.js writes their TypeScript side.

export { AT_GAP, AT_LABEL, CLOSED, advance, bestLabels, finish, start, takeLogarithms } from './viterbi';
