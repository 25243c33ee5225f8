export { EarshotError, type ErrorCode } from './core/errors.js';
export type { Context } from './frames/context.js';
export type { Lengths, Rows, Tensor } from './frames/matrix.js';
export { Posteriorgram, type PosteriorgramOptions, type RowOptions } from './frames/posteriorgram.js';
export type { SearchMetric } from './frames/row-buffer.js';
export { labelRuns } from './frames/segments.js';

export type { LevelStatistics } from './search/buckets.js';
export type { BuildOptions } from './search/build.js';
export type { ExemplarShard } from './search/description.js';
export type { Ids } from './search/ids.js';
export type { Mode } from './search/modes.js';
export type { Neighbours } from './search/neighbours.js';
export {
  type AddOptions,
  type IndexSummary,
  PosteriorIndex,
  type SearchCost,
  type SearchOptions,
} from './search/posterior-index.js';
export { quantize } from './search/quantize.js';

export {
  type Classified,
  type ClassifierSummary,
  type ClassifyOptions,
  type FitOptions,
  KnnClassifier,
  type PredictOptions,
} from './classify/classifier.js';
export type { Confusion, Evaluation } from './classify/evaluation.js';
export type { FoldOptions, FoldUnit } from './classify/folds.js';
export type { LabelList } from './classify/labels.js';
export { mergeModels } from './classify/model.js';
export { type Parsed, type ParserOptions, SegmentParser } from './classify/parsing/parser.js';
export type { ParseMethod } from './classify/parsing/segment-voter.js';
export type { ParserSettings, ParserValidation } from './classify/parsing/validate.js';
export { type Candidate, type TuneOptions, type Tuning, tune } from './classify/tuning/tune.js';
export type { VoteOptions } from './classify/vote-settings.js';
export type { Weights } from './classify/vote.js';
export type {
  Input,
  Label,
  Labels,
  Lattice,
  Matrix,
  Piece,
  Progress,
  Quantized,
  Recording,
  RowRange,
  Segment,
  TimedText,
  Transcript,
  TranscriptSegment,
  Utterance,
  Word,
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
export type { F1Score } from './metrics/f1.js';
export { type KeywordOptions, type KeywordScore, keywords } from './metrics/keywords.js';
export { type PunctuationScore, punctuation } from './metrics/punctuation.js';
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
export { type Normalizer, normalize } from './text/normalize.js';
export type { References } from './text/references.js';
export type { Unit } from './text/words.js';
export {
  type ConfusionNetwork,
  type ConfusionNetworkOptions,
  confusionNetwork,
} from './transcripts/confusion-network.js';
export { type CompareInput, compare } from './transcripts/compare.js';
export type { ComparedSystem, Comparison, Difference, Passage } from './transcripts/comparison.js';
export { CorpusBuilder, type CorpusOptions, type Pair, type Talk } from './transcripts/corpus.js';
export type { CorpusReport, CorpusStatistics } from './transcripts/corpus-report.js';
export { type Path, nBest } from './transcripts/lattice.js';
export { pseudoAsr } from './transcripts/pseudo-asr.js';
export type { Hypothesis } from './transcripts/recognition.js';
export { type Paired, type PairedLine, type PairingOptions, pairTranscripts } from './transcripts/pairing.js';
export {
  type ResegmentInput,
  type ResegmentTranscriptInput,
  type Resegmented,
  type ResegmentedTranscript,
  resegment,
} from './transcripts/resegment.js';
export {
  type ScoreMetric,
  type ScoreOptions,
  type ScoreTranscriptsInput,
  type Scores,
  score,
} from './transcripts/score.js';
export { type SubtitleOptions, toSubtitles } from './transcripts/subtitles.js';
