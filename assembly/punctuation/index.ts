// The functions and constants of the punctuation module. scripts/bindings.js writes their TypeScript side.

export { adam, adamOnRows } from './adam';
export { embed, embedBackward, gate, gateBackward, softmaxLoss } from './layers';
export { multiply, sumRows, transpose } from './matrix';
