export { AcousticModel, type AcousticModelOptions, type Samples } from './acoustic-model.js';
export type { AudioBytes } from './byte-queue.js';
export { decodeAudio } from './decode.js';
export type { Runtime } from './session.js';
export { DEFAULT_MODEL, type ModelConfig } from './settings.js';
