// The classes that the tagger chooses among, and where their scores stand.

export const MARKS = ['', ',', '.', '?'] as const;
export type Mark = (typeof MARKS)[number];

/** `SPECIAL` is upper case, unless the model lists another form of the word, such as "iPhone". */
export const [LOWER, CAPITALIZED, SPECIAL] = [0, 1, 2];

/**
 * The groups of scores. Whether a word is part of a question is asked only in training: it teaches the network to
 * remember how the sentence began.
 */
export const HEADS = {
  mark: { first: 0, classes: MARKS.length },
  case: { first: 4, classes: 3 },
  question: { first: 7, classes: 2 },
} as const;

export function endsSentence(mark: Mark): boolean {
  return mark === '.' || mark === '?';
}

/** Leaves the word alone if more than its case would change, as from "ß" to "SS". */
function ifSameWord(word: string, form: string): string {
  return form.toLowerCase() === word ? form : word;
}

export function capitalize(word: string): string {
  return ifSameWord(
    word,
    word.replace(/^\p{L}/u, (letter) => letter.toUpperCase()),
  );
}

export function upperCase(word: string): string {
  return ifSameWord(word, word.toUpperCase());
}
