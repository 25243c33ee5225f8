export type { PhrasePair } from '../formats/models/moses.js';
export { type ParallelText, alignWords } from './alignment.js';
export type { Candidate } from './candidates.js';
export {
  type DecodeSettings,
  Decoder,
  type DecoderSettings,
  type SearchSettings,
  type Translation,
} from './decoder.js';
export type { Edit } from './edits.js';
export type { Rewritten, Translatable, Translated } from './passages.js';
export type { Combination } from './estimate.js';
export type { ExtractionOptions } from './extraction.js';
export { type SentenceOptions, spokenSentences } from '../lm/sentences.js';
export { LanguageModel, type LanguageModelOptions, type Perplexity } from '../lm/language-model.js';
export { type MertInput, type MertOptions, type MertResult, mert } from './mert.js';
export type { TranslatorSettings } from './model.js';
export { type ExtractionInput, PhraseTable } from './phrase-table.js';
export type { Tokenised } from '../lm/sequences.js';
export { detokenize, tokenize } from './tokens.js';
export { type Corpus, type TrainOptions, type TrainingReport, train } from './train.js';
export { type TranslateOptions, Translator } from './translator.js';
export type { Features } from './weights.js';
