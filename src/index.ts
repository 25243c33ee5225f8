export { EarshotError } from './errors.js';
export type { LevelStatistics } from './posteriors/buckets.js';
export {
  type FitOptions,
  KnnClassifier,
  type PredictOptions,
  type VoteOptions,
} from './posteriors/classifier.js';
export type { Confusion, Evaluation } from './posteriors/evaluation.js';
export type { LabelList } from './posteriors/labels.js';
export type { Rows } from './posteriors/matrix.js';
export type { Neighbours } from './posteriors/neighbours.js';
export {
  type BuildOptions,
  type Mode,
  PosteriorIndex,
  type SearchCost,
  type SearchOptions,
} from './posteriors/posterior-index.js';
export type { Input } from './posteriors/row-buffer.js';
export type { Weights } from './posteriors/vote.js';
export type { Label, Labels, Lattice, Matrix, Piece, Progress, TimedText, Utterance } from './types.js';

export { type BleuOptions, type BleuScore, bleu } from './metrics/bleu.js';
export {
  type BootstrapInput,
  type BootstrapResult,
  type Interval,
  type Metric,
  bootstrap,
} from './metrics/bootstrap.js';
export { type ChrfOptions, type ChrfScore, chrf } from './metrics/chrf.js';
export type { ScoreInput } from './metrics/statistics.js';
export { type TerOptions, type TerScore, ter } from './metrics/ter.js';
export {
  type CerScore,
  type ErrorRateOptions,
  type WerOptions,
  type WerScore,
  cer,
  wer,
} from './metrics/wer.js';
export { type Edit, type SequencePair, align, editDistance } from './text/edit-distance.js';
export type { References } from './text/references.js';
export type { Unit } from './text/words.js';
export { type ConfusionNetwork, confusionNetwork } from './transcripts/confusion-network.js';
export {
  CorpusBuilder,
  type CorpusOptions,
  type CorpusReport,
  type CorpusStatistics,
  type Pair,
  type Talk,
} from './transcripts/corpus.js';
export { type Path, nBest } from './transcripts/lattice.js';
export { pseudoAsr } from './transcripts/pseudo-asr.js';
export type { Hypothesis } from './transcripts/recognition.js';
export { type ResegmentInput, type Resegmented, resegment } from './transcripts/resegment.js';
