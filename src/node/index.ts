export { loadClassifier, loadIndex, loadModel, saveModel } from './models.js';
export { writeFileAtomic } from './output.js';
export { type LoadOptions, loadLabels, loadMatrix } from './posteriors.js';
export { loadSegments } from './segments.js';
export { loadCorpus, loadTranslator } from './translation.js';
export { type WriteCorpusOptions, writeCorpus } from './corpus.js';
export { type TalkSources, type Talks, openTalks } from './talks.js';
export { type TranscriptFileOptions, loadTranscript, streamTranscript } from './transcripts.js';
