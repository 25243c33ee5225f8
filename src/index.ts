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
export type { Label, Labels, Matrix, Progress, Utterance } from './types.js';
