export type { ByteSource, Bytes } from './byte-reader.js';
export { readClassNames } from './label-table.js';
export { type NpyValues, writeNpy } from './npy.js';
export { writeNpz } from './npz.js';
export { type ReadOptions, alignLabels, readLabels, readMatrix } from './posteriors.js';
export { confusionTable, neighbourTable, predictionTable, probabilityTable } from './results.js';
export type { Opener } from './scp.js';
export { readUtterances } from './utterance-table.js';
