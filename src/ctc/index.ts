// earshot/ctc: from a CTC model's posteriors to words and their times.

export { type CtcLabel, CtcVocabulary, type Spelling, type VocabularyOptions } from './vocabulary.js';
