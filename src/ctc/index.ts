// earshot/ctc: from a CTC model's posteriors to words and their times.

export { type CtcLabel, CtcVocabulary, type Spelling, type VocabularyOptions } from './vocabulary.js';
export {
  type Alignment,
  type ForcedAlignOptions,
  type Unspoken,
  type Untranscribed,
  forcedAlign,
} from './align.js';
export { type CtcDecodeOptions, CtcDecoder, type CtcDecoderOptions } from './decoder.js';
export type { SearchOptions as CtcSearchOptions } from './decoder-options.js';
export { type TranscribeOptions, transcribe } from './transcribe.js';
export { LanguageModel } from '../lm/language-model.js';
