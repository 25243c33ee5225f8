export { EarshotError, type ErrorCode } from './core/errors.js';
export type { LevelStatistics } from './search/buckets.js';
export { type FitOptions, KnnClassifier, type PredictOptions } from './classify/classifier.js';
export type { Context } from './frames/context.js';
export type { Confusion, Evaluation } from './classify/evaluation.js';
export type { Ids } from './search/ids.js';
export type { LabelList } from './classify/labels.js';
export type { Rows } from './frames/matrix.js';
export type { Neighbours } from './search/neighbours.js';
export {
  type AddOptions,
  type BuildOptions,
  PosteriorIndex,
  type SearchCost,
  type SearchOptions,
} from './search/posterior-index.js';
export type { Input, SearchMetric } from './frames/row-buffer.js';
export type { Mode } from './search/searcher.js';
export type { ParseMethod } from './classify/parsing/frame-voter.js';
export { type Parsed, type ParserOptions, SegmentParser } from './classify/parsing/parser.js';
export type { ParserSettings, ParserValidation } from './classify/parsing/validate.js';
export { labelRuns } from './frames/segments.js';
export { quantize } from './search/quantize.js';
export type { FoldOptions, FoldUnit } from './classify/tuning/folds.js';
export { type Candidate, type TuneOptions, type Tuning, tune } from './classify/tuning/tune.js';
export type { Weights } from './classify/vote.js';
export type { VoteOptions } from './classify/vote-settings.js';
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
} from './core/types.js';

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
export {
  type ConfusionNetwork,
  type ConfusionNetworkOptions,
  confusionNetwork,
} from './transcripts/confusion-network.js';
export { CorpusBuilder, type CorpusOptions, type Pair, type Talk } from './transcripts/corpus.js';
export type { CorpusReport, CorpusStatistics } from './transcripts/corpus-report.js';
export { type Path, nBest } from './transcripts/lattice.js';
export { pseudoAsr } from './transcripts/pseudo-asr.js';
export type { Hypothesis } from './transcripts/recognition.js';
export { type ResegmentInput, type Resegmented, resegment } from './transcripts/resegment.js';
