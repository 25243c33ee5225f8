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
