export { EarshotError } from './errors.js';
export type { LevelStatistics } from './posteriors/buckets.js';
export { type FitOptions, KnnClassifier, type PredictOptions } from './posteriors/classifier.js';
export type { Context } from './posteriors/context/offsets.js';
export type { Confusion, Evaluation } from './posteriors/evaluation.js';
export type { Ids } from './posteriors/ids.js';
export type { LabelList } from './posteriors/labels.js';
export type { Rows } from './posteriors/matrix.js';
export type { Neighbours } from './posteriors/neighbours.js';
export {
  type AddOptions,
  type BuildOptions,
  PosteriorIndex,
  type SearchCost,
  type SearchOptions,
} from './posteriors/posterior-index.js';
export type { Input, SearchMetric } from './posteriors/row-buffer.js';
export type { Mode } from './posteriors/searcher.js';
export type { ParseMethod } from './posteriors/parsing/frame-voter.js';
export { type Parsed, type ParserOptions, SegmentParser } from './posteriors/parsing/parser.js';
export type { ParserSettings, ParserValidation } from './posteriors/parsing/validate.js';
export { labelRuns } from './segments.js';
export { quantize } from './posteriors/quantize.js';
export type { FoldOptions, FoldUnit } from './posteriors/tuning/folds.js';
export { type Candidate, type TuneOptions, type Tuning, tune } from './posteriors/tuning/tune.js';
export type { Weights } from './posteriors/vote.js';
export type { VoteOptions } from './posteriors/vote-settings.js';
export type {
  Label,
  Labels,
  Lattice,
  Matrix,
  Piece,
  Progress,
  Quantized,
  RowRange,
  Segment,
  TimedText,
  Utterance,
} from './types.js';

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
export { CorpusBuilder, type CorpusOptions, type Pair, type Talk } from './transcripts/corpus.js';
export type { CorpusReport, CorpusStatistics } from './transcripts/corpus-report.js';
export { type Path, nBest } from './transcripts/lattice.js';
export { pseudoAsr } from './transcripts/pseudo-asr.js';
export type { Hypothesis } from './transcripts/recognition.js';
export { type ResegmentInput, type Resegmented, resegment } from './transcripts/resegment.js';
