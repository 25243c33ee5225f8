// From a word as people write it to the labels that a model would give for it.

import { speakWritten } from '../text/numbers/speak.js';
import type { CtcVocabulary } from './vocabulary.js';

/** In place of a label: some letter, whose sound is not known. */
export const ANY_LETTER = -1;

export interface SpeltWord {
  /** With a delimiter after each spoken word, if the model has one. Empty for a word that has no sound, such as a dash. */
  labels: number[];
  /** The text of each label: as written if each letter has one label, and else as spoken. Empty for a delimiter. */
  letters: string[];
  /** Whether the labels are a guess, so that the speaker may have said more between them. */
  guessed: boolean;
  /** How many letters it has, how many of them are in parts that the model cannot write, and the first that it lacks. */
  length: number;
  unknown: number;
  lacks?: string;
}

const ENGLISH = new Map(
  Object.entries({
    mr: 'mister',
    mrs: 'missus',
    dr: 'doctor',
    prof: 'professor',
    jr: 'junior',
    vs: 'versus',
    etc: 'et cetera',
    ok: 'okay',
    '&': 'and',
    '+': 'plus',
    '%': 'percent',
    '=': 'equals',
    '@': 'at',
    '°': 'degrees',
    '×': 'times',
    '§': 'section',
    $: 'dollars',
    '€': 'euros',
    '£': 'pounds',
    '½': 'a half',
    '¼': 'a quarter',
    '¾': 'three quarters',
  }),
);
/** Latin letters that Unicode does not take apart. */
const PLAIN: Record<string, string> = {
  æ: 'ae',
  œ: 'oe',
  ß: 'ss',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'th',
  þ: 'th',
  ı: 'i',
};

/** A number with its signs, a run of letters with the apostrophes inside it, or a symbol that is said. */
const PART =
  /(?:(?<![\p{L}\p{N}%])[-−])?[$€£¥]?\d+(?:[.,:]\d+)*(?:%|(?:st|nd|rd|th|'?s)(?!\p{L}))?|[\p{L}\p{M}]+(?:'[\p{L}\p{M}]+)*|[&+%=@°×§$€£\p{N}]/gu;
/** A note such as [music] or <unk>. */
const NOTE = /^(\[.*\]|<.*>)\p{P}*$/u;

/** The currency of "$5 million" is said last. Gives such pairs of words in the order in which they are said. */
export function moveCurrencies(words: readonly string[]): string[] {
  const moved = [...words];
  for (let i = 1; i < words.length; i++) {
    const amount = /^\p{P}*([$€£])([\d.,]+)$/u.exec(words[i - 1]);
    if (!amount || !/^(thousand|(m|b|tr)illion)\b/i.test(words[i])) continue;
    moved[i - 1] = amount[2];
    moved[i] = `${words[i]} ${amount[1]}`;
  }
  return moved;
}

export class Speller {
  private readonly known = new Map<string, SpeltWord>();

  /** Numbers, symbols and titles are said in English if `english`. Otherwise they match whatever is heard. */
  constructor(
    private readonly vocabulary: CtcVocabulary,
    readonly english: boolean,
  ) {}

  spell(written: string): SpeltWord {
    let word = this.known.get(written);
    if (word) return word;
    word = { labels: [], letters: [], guessed: false, length: 0, unknown: 0 };
    this.known.set(written, word);
    if (NOTE.test(written)) return word;
    // The name of a phone may hold digits and marks.
    const isLabel =
      this.vocabulary.boundaries === 'each' && this.vocabulary.spell(written).labels?.length === 1;
    const tidy = written.replace(/[‘’ʼ`]/g, "'").replace(/\p{Cf}/gu, '');
    for (const part of isLabel ? [written] : (tidy.normalize().match(PART) ?? [])) {
      const spoken = this.english && !isLabel ? this.say(part) : undefined;
      word.guessed ||= spoken !== undefined;
      for (const piece of spoken ?? [part]) this.append(word, piece);
    }
    return word;
  }

  private say(part: string): string[] | undefined {
    if (!/\d/.test(part)) return ENGLISH.get(part.toLowerCase())?.split(' ');
    return speakWritten(part) ?? part.match(/\d+/g)!.flatMap((digits) => speakWritten(digits) ?? digits);
  }

  /** The piece with each letter that the model lacks in its plainest form. */
  private withoutAccents(piece: string): string {
    return piece.replace(/\P{ASCII}|'/gu, (letter) => {
      if (this.vocabulary.spell(letter).labels) return letter;
      return PLAIN[letter.toLowerCase()] ?? letter.normalize('NFKD').replace(/[\p{M}']/gu, '');
    });
  }

  private append(word: SpeltWord, piece: string): void {
    const { vocabulary } = this;
    let spelling = vocabulary.spell(piece);
    if (!spelling.labels) spelling = vocabulary.spell(this.withoutAccents(piece));
    const written = [...piece];
    const letters = /\p{L}/u.test(piece) && !/\d/.test(piece) ? written.length : 0;
    word.length += letters;
    // Two labels of unknown sound are the fewest that can hold both edges of a word.
    const labels = spelling.labels ?? Array<number>(Math.max(2, written.length)).fill(ANY_LETTER);
    if (!spelling.labels) {
      word.guessed = true;
      word.unknown += letters;
      if (letters) word.lacks ??= spelling.lacks;
    }
    const asWritten = !vocabulary.hasSubwords && labels.length === written.length;
    for (const [i, label] of labels.entries()) {
      word.labels.push(label);
      word.letters.push(
        asWritten || label === ANY_LETTER ? (written[i] ?? '') : vocabulary.labels[label].text,
      );
    }
    if (vocabulary.delimiter === undefined || labels.length === 0) return;
    word.labels.push(vocabulary.delimiter);
    word.letters.push('');
  }
}
