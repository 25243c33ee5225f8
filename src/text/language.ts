// Language codes: one language, such as zh or zh-CN, or a pair as sacreBLEU writes it, such as zh-en.

import { quote } from '../core/errors.js';
import { invalidOption, option } from '../core/options.js';

/** Regions that people type in lower case, as in zh-cn, where they could pass for the target of a pair. */
const REGIONS = /^(cn|tw|hk|mo|sg|jp|kh|mm|us|gb|au|nz|ie|in|za|mx|br)$/i;

/** The bare code, in lower case, of the language that the text is in. Of a pair, that is the target. */
export function targetLanguage(language: string): string {
  if (!/^[a-z]{2,3}([-_][a-z\d]+)*$/i.test(language)) {
    throw invalidOption(
      `${option('language')} must be a code such as en or zh-CN, or a source and a target such as zh-en, not ${quote(language)}`,
    );
  }
  const [first, second = ''] = language.split('-').map((part) => part.split('_')[0]);
  // A region is in capitals after a language in lower case, as in ms-MY.
  const paired =
    /^([a-z]+-[a-z]{2,3}|[A-Z]+-[A-Z]{2,3})$/.test(`${first}-${second}`) && !REGIONS.test(second);
  return (paired ? second : first).toLowerCase();
}

export function isChinese(language: string): boolean {
  return /^(zh|zho|cmn|yue)$/.test(targetLanguage(language));
}

/** Whether the language is written without spaces between its words. */
export function isUnspacedLanguage(language: string): boolean {
  return isChinese(language) || /^(ja|jpn|th|tha|lo|lao|km|khm|my|mya)$/.test(targetLanguage(language));
}

/** A fifth of English speech. Words that are also common in another language, such as "to", "in" and "was", are left out. */
const ENGLISH_WORDS =
  /^(the|and|that|you|your|it|this|with|they|their|there|what|which|our|from|would|were|been|she|his|not|about|two|three|twenty|hundred|thousand|percent)$/;

/** By `language` if there is one, and else by the share of the commonest English words in lines from all over the text. */
export function isEnglish(lines: readonly string[], language?: string): boolean {
  if (language) return /^eng?$/.test(targetLanguage(language));
  const step = Math.ceil(lines.length / 500);
  const sample = lines.flatMap((line, at) => (at % step === 0 ? line.slice(0, 5000).toLowerCase() : []));
  // A character of a script without spaces counts as a word.
  const words = sample.join(' ').match(/[\u0e00-\u9fff]|[\p{L}\p{M}]+/gu) ?? [];
  return words.filter((word) => ENGLISH_WORDS.test(word)).length > 0.05 * words.length;
}
