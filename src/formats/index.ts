export type { ByteSource, Bytes } from '../core/byte-reader.js';
export { readClassNames } from './posteriors/label-table.js';
export { type NpyValues, writeNpy } from './posteriors/npy.js';
export { writeNpz } from './posteriors/npz.js';
export {
  type LabelOptions,
  type ReadOptions,
  alignLabels,
  readLabels,
  readMatrix,
} from './posteriors/read.js';
export { confusionTable, neighbourTable, predictionTable, probabilityTable } from './results/tables.js';
export type { Opener } from './posteriors/scp.js';
export { type SegmentFileOptions, writeSegments } from './segments/write.js';
export { type SegmentOptions, readSegments } from './segments/read.js';
export { readUtterances } from './posteriors/utterance-table.js';
export { readLines } from './lines.js';
export {
  type TranscriptFormat,
  type TranscriptOptions,
  parseTranscript,
  readTranscript,
} from './transcripts/read.js';
export { type WrittenFormat, transcriptFormatOf, writeTranscript } from './transcripts/write.js';
