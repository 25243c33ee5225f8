// earshot/ctc: from a CTC model's posteriors to words and their times.

export { type CtcLabel, CtcVocabulary, type Spelling, type VocabularyOptions } from './vocabulary.js';
export {
  type Alignment,
  type ForcedAlignOptions,
  type Unspoken,
  type Untranscribed,
  forcedAlign,
} from './align.js';
