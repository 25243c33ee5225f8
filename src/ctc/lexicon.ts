// Spells a recogniser's labels, a language model's words and hot words alike, so that the kernels can match them.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { invalidOption, option } from '../core/options.js';
import { LanguageModel } from '../lm/language-model.js';
import { putNgrams } from '../lm/ngrams.js';
import { SPECIAL_WORDS, putLines } from '../lm/sequences.js';
import { toNfc } from '../text/words.js';
import type { CtcWorkspace } from '../wasm/ctc.js';
import type { Ref } from '../wasm/struct.js';
import { type CtcVocabulary, letterCaseOf, toBytes } from './vocabulary.js';

/** A recogniser may write these, though a language model of bare words has none. */
const MARKS = /[.,;:!?"“”„«»()¿¡…。，、！？]/g;
/** A language model is judged by its words that are at least a hundredth as likely as the likeliest. */
const COMMON_RANGE = 2;
const MOST_COMMON = 500;
/** Bytes in the longest n-gram of the model of spelling. */
const SPELLING_ORDER = 5;
const MOST_HOTWORDS = 1_000_000;

/** Puts strings whose characters are bytes in the workspace. */
export function putBytes(workspace: CtcWorkspace, strings: readonly string[]): Ref<'Lines'> {
  const starts = new Int32Array(strings.length + 1);
  for (let i = 0; i < strings.length; i++) starts[i + 1] = starts[i] + strings[i].length;
  const all = strings.join('');
  const ids = new Int32Array(all.length);
  for (let i = 0; i < all.length; i++) ids[i] = all.charCodeAt(i);
  return putLines(workspace, { ids, starts });
}

function commonWords({ ngrams: { words, probabilities } }: LanguageModel): string[] {
  const ids = [...words.keys()].slice(SPECIAL_WORDS.length);
  const top = ids.reduce((best, id) => Math.max(best, probabilities[id + 1]), -Infinity);
  return ids
    .filter((id) => probabilities[id + 1] >= top - COMMON_RANGE)
    .sort((a, b) => probabilities[b + 1] - probabilities[a + 1])
    .slice(0, MOST_COMMON)
    .map((id) => words[id]);
}

export class Lexicon {
  /** Words are matched in one case, unless both the recogniser and the language model have two. */
  private readonly keepsCase: boolean;
  private readonly keepsMarks: boolean;

  constructor(
    private readonly workspace: CtcWorkspace,
    private readonly vocabulary: CtcVocabulary,
    lm?: LanguageModel,
  ) {
    const common = lm ? commonWords(lm) : [];
    this.keepsCase = vocabulary.letterCase === 'mixed' && !!lm && letterCaseOf(common, 0) === 'mixed';
    this.keepsMarks = common.some((word) => /.[,!?]$/.test(word));
    const foreign = common.filter((word) => /\p{L}/u.test(word) && !this.canWrite(word));
    if (lm && (common.length === 0 || foreign.length > 0.8 * common.length)) {
      const cause = common.length
        ? `has words such as ${quote(foreign[0])}, which the recogniser's labels cannot write`
        : 'has no words';
      const units = vocabulary.boundaries === 'each' ? 'labels, with spaces between' : 'language and script';
      throw new EarshotError(`the language model ${cause}; build it from text in the recogniser's ${units}`);
    }
  }

  private canWrite(word: string): boolean {
    const { labels } = this.vocabulary.spell(word);
    return !!labels && (labels.length === 1 || this.vocabulary.boundaries !== 'each');
  }

  /** The bytes by which a text is matched. Upper case is used because Greek's lower case depends on the place. */
  private keyOf(text: string): string {
    const bare = this.keepsMarks ? text : text.replace(MARKS, '');
    return toBytes(toNfc((this.keepsCase ? bare : bare.toUpperCase()).replaceAll('’', "'")));
  }

  /** A label that is only part of a letter is matched as it is. */
  putKeys(): Ref<'Lines'> {
    return putBytes(
      this.workspace,
      this.vocabulary.labels.map(({ text, bytes }) => (toBytes(text) === bytes ? this.keyOf(text) : bytes)),
    );
  }

  putLanguageModel(lm: LanguageModel): Ref<'Lexicon'> {
    const { workspace } = this;
    const spellings = lm.ngrams.words.map((word) => this.keyOf(word));
    const distinct = [...new Set(spellings.slice(SPECIAL_WORDS.length))];
    const letters = LanguageModel.train(
      distinct.map((bytes) => bytes.split('')),
      { order: SPELLING_ORDER },
    ).ngrams;
    // A byte that no word has is the unknown one, which comes first.
    const letterIds = new Int32Array(256).map((_, byte) =>
      Math.max(0, letters.words.indexOf(String.fromCharCode(byte))),
    );
    return workspace.kernels.createLexicon(
      putNgrams(workspace, lm.ngrams),
      putBytes(workspace, spellings),
      putNgrams(workspace, letters),
      workspace.put(letterIds),
    );
  }

  /** The words of a phrase as the recogniser would write them. A hyphen that it lacks parts two words. */
  private wordsOf(phrase: string): string[] {
    const { vocabulary } = this;
    return phrase.split(/\s+/).flatMap((word) => {
      const { labels, lacks } = vocabulary.spell(word);
      if (labels)
        return vocabulary.boundaries === 'each' ? labels.map((label) => vocabulary.join([label])) : [word];
      if (lacks === '’') return this.wordsOf(word.replaceAll(lacks, "'"));
      if (/\p{Pd}/u.test(lacks)) return this.wordsOf(word.replaceAll(lacks, ' '));
      if (lacks.search(MARKS) === 0) return this.wordsOf(word.replaceAll(lacks, ''));
      throw invalidOption(
        `the hot word ${quote(phrase)} has ${quote(lacks)}, which the model cannot write; spell it as it is said, in the model's letters`,
      );
    });
  }

  putHotwords(phrases: readonly string[]): Ref<'Hotwords'> {
    if (!Array.isArray(phrases) || phrases.some((phrase) => typeof phrase !== 'string'))
      throw invalidOption(`${option('hotwords')} must be an array of words and phrases`);
    if (phrases.length > MOST_HOTWORDS)
      throw new EarshotError(
        `there are ${formatCount(phrases.length)} hot words, but the most is ${formatCount(MOST_HOTWORDS)}; put them in a language model`,
        { code: 'LIMIT_EXCEEDED' },
      );
    const patterns = new Set<string>();
    for (const phrase of phrases) {
      const keys = this.wordsOf(phrase).map((word) => this.keyOf(word));
      if (keys.some(Boolean)) patterns.add(` ${keys.filter(Boolean).join(' ')} `);
    }
    if (patterns.size === 0) return 0;
    const longestFirst = [...patterns].sort((a, b) => b.length - a.length);
    return this.workspace.kernels.createHotwords(putBytes(this.workspace, longestFirst));
  }
}
