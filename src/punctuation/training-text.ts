// Turns punctuated text, and recogniser output beside it, into words with the tags that they should get.

import { EarshotError } from '../core/errors.js';
import type { TimedText } from '../core/types.js';
import { align } from '../text/edit-distance.js';
import { speakWritten } from '../text/numbers/speak.js';
import { type Mark, endsSentence } from './tags.js';

export interface TaggedWord {
  /** In lower case, without marks. */
  word: string;
  /** As the transcript writes it; undefined if it has another word here. */
  form?: string;
  mark: Mark;
  /** Whether a capital may be owed to its place alone. */
  initial: boolean;
  /** The silence before it in seconds, or NaN. */
  pause: number;
}

/** What stands before a word, the word, and what follows it. A word keeps signs such as "$", "%" and a last hyphen. */
const TOKEN =
  /^([\p{Ps}\p{Pi}\p{Pf}"'¿¡*_…–—-]*)(.*?)([\p{Pe}\p{Pi}\p{Pf}\p{Terminal_Punctuation}"'*_…–—]{0,12})$/su;

function markOf(text: string): Mark {
  if (/[?？؟]/.test(text)) return '?';
  if (/\p{Sentence_Terminal}/u.test(text)) return '.';
  return /\p{Terminal_Punctuation}/u.test(text) ? ',' : '';
}

export function readPunctuated(text: string): TaggedWord[] {
  const words: TaggedWord[] = [];
  const cased = /\p{Lu}/u.test(text);
  for (const line of text.normalize('NFC').split('\n')) {
    let initial = true;
    for (const token of line.match(/\S+/g) ?? []) {
      const [, before, form, after] = TOKEN.exec(token)!;
      const last = words.at(-1);
      if (!/[\p{L}\p{N}&]/u.test(form)) {
        // A mark may stand apart from its word, as in French.
        if (last) last.mark ||= markOf(token);
        continue;
      }
      // A point before a word in lower case closes an abbreviation or an ellipsis.
      if (cased && last?.mark === '.' && !initial && /^\p{Ll}+$/u.test(form)) last.mark = '';
      initial ||= before !== '' || endsSentence(last!.mark);
      words.push({ word: form.toLowerCase(), form, mark: markOf(after), initial, pause: NaN });
      initial = false;
    }
  }
  return words;
}

/** English as a recogniser gives it: numbers in words, and compounds apart. */
export function asSpoken(words: readonly TaggedWord[]): TaggedWord[] {
  const spoken: TaggedWord[] = [];
  for (let i = 0; i < words.length; i++) {
    const first = words[i];
    let forms = first.form!.split(/(?<=\p{L}{2})-(?=\p{L}{2})/u);
    if (/^[$€£]?\d/.test(first.word)) {
      // The currency of "$5 million" is said last.
      const scaled =
        !first.mark &&
        /^(m|b|tr)illion$/.test(words[i + 1]?.word) &&
        speakWritten(`${first.word} ${words[i + 1].word}`);
      if (scaled) i++;
      forms = scaled || speakWritten(first.word) || forms;
    }
    forms.forEach((form, part) => {
      const mark = part === forms.length - 1 ? words[i].mark : '';
      spoken.push({ word: form.toLowerCase(), form, mark, initial: first.initial && part === 0, pause: NaN });
    });
  }
  return spoken;
}

/** Gives a recogniser's words the tags of the transcript's words that they align with. */
export function carryTags(transcript: readonly TaggedWord[], recognized: readonly TimedText[]): TaggedWord[] {
  const words = recognized.flatMap(({ text, start = NaN }, i) =>
    readPunctuated(text).map((read, part): TaggedWord => {
      const pause = part > 0 ? NaN : start - (recognized[i - 1]?.end ?? NaN);
      return { word: read.word, mark: '', initial: false, pause };
    }),
  );
  const [reference, hypothesis] = [transcript, words].map((side) => side.map(({ word }) => word));
  let [i, j] = [0, 0];
  for (const { type } of align({ reference, hypothesis }).edits) {
    if (type !== 'deletion') j++;
    if (type === 'insertion') continue;
    const { form, mark, initial } = transcript[i++];
    if (type === 'match') Object.assign(words[j - 1], { form, initial });
    // The comma after a word that was missed goes with it, but the end of a sentence stays.
    if (type !== 'deletion' || (j > 0 && endsSentence(mark))) words[j - 1].mark = mark;
  }
  if (words.length >= 20 && words.filter(({ form }) => form).length < words.length / 4)
    throw new EarshotError(
      "under a quarter of the recogniser's words are in it; pair each text with output for the same speech",
    );
  return words;
}
