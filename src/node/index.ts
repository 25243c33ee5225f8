export { loadClassifier, loadIndex, loadModel, saveModel } from './models.js';
export { loadLanguageModel } from './language-model.js';
export {
  type LoadAcousticModelOptions,
  type StreamAudioOptions,
  isAudioFile,
  loadAcousticModel,
  streamAudio,
} from './audio.js';
export { writeFileAtomic } from './output.js';
export { type LoadOptions, loadLabels, loadMatrix } from './posteriors.js';
export { loadSegments } from './segments.js';
export { type SaveTranscriptOptions, saveTranscript } from './save-transcript.js';
export { loadCorpus, loadTranslator } from './translation.js';
export { type WriteCorpusOptions, writeCorpus } from './corpus.js';
export { type TalkSources, type Talks, openTalks } from './talks.js';
export {
  type OpenTranscriptOptions,
  type TranscriptFileOptions,
  loadTranscript,
  openTranscript,
  streamTranscript,
} from './transcripts.js';
export { type PosteriorFileOptions, loadPosteriors } from './posteriorgram.js';

// The commands, as calls.
export { type AlignJobOptions, type Aligned, align } from './jobs/align.js';
export { type Classified, type ClassifyJobOptions, classify } from './jobs/classify.js';
export { type CompareJobOptions, compare } from './jobs/compare.js';
export { type CorpusJobOptions, corpus } from './jobs/corpus.js';
export {
  type AddJobOptions,
  type IndexJobOptions,
  type TuneJobOptions,
  add,
  index,
  remove,
  tune,
} from './jobs/exemplars.js';
export {
  type InfoJobOptions,
  type LanguageModelInfo,
  type ModelInfo,
  type PunctuatorInfo,
  type TranslatorInfo,
  info,
} from './jobs/info.js';
export { type LatticeJobOptions, lattice } from './jobs/lattice.js';
export { type LmJobOptions, type LmReport, lm } from './jobs/lm.js';
export { type Merged, merge } from './jobs/merge.js';
export { type ParseJobOptions, type ParseReport, parse } from './jobs/parse.js';
export { type PlotJobOptions, plot } from './jobs/plot.js';
export { type PosteriorsJobOptions, type PosteriorsReport, posteriors } from './jobs/posteriors.js';
export { type PunctuateJobOptions, punctuate } from './jobs/punctuate.js';
export { type PunctuatorJobOptions, type PunctuatorReport, punctuator } from './jobs/punctuator.js';
export { type ResegmentJobOptions, resegment } from './jobs/resegment.js';
export { type ScoreJobOptions, score } from './jobs/score.js';
export { type SearchJobOptions, search } from './jobs/search.js';
export { type TrainJobOptions, type Trained, train } from './jobs/train.js';
export { type TranscribeJobOptions, type Transcribed, transcribe } from './jobs/transcribe.js';
export { type TranslateJobOptions, translate } from './jobs/translate.js';
