// A sentence's first word is capitalised for its place, not for itself. Training takes that capital off, so that
// the word shares its counts with its usual form, and translating puts it back.

import { isPunctuation, isTerminal } from './tokens.js';

/** Whether the target text usually has a capital at a line's start, and after a full stop inside a line. */
export interface Casing {
  lineStart: boolean;
  sentenceStart: boolean;
}

export function capitalise(word: string): string {
  const first = String.fromCodePoint(word.codePointAt(0)!);
  return first.toUpperCase() + word.slice(first.length);
}

/** Calls `visit` on each token, with the kind of start that it is, if it is one. */
function eachToken(tokens: readonly string[], visit: (at: number, start?: keyof Casing) => void): void {
  let start: keyof Casing | undefined = 'lineStart';
  for (let at = 0; at < tokens.length; at++) {
    if (isTerminal(tokens[at])) start ??= 'sentenceStart';
    else if (!isPunctuation(tokens[at])) {
      visit(at, start);
      start = undefined;
    }
  }
}

/** Changes the lines in place. A word never seen inside a sentence is lowered only with `lowerUnseen`. */
export function takeCapitals(lines: readonly string[][], lowerUnseen: boolean): Casing {
  const inside = new Map<string, number>();
  for (const tokens of lines)
    eachToken(tokens, (at, start) => start || inside.set(tokens[at], (inside.get(tokens[at]) ?? 0) + 1));
  const usualForm = (word: string): string | undefined => {
    const lower = word.toLowerCase();
    const [own, other] = [inside.get(capitalise(lower)) ?? 0, inside.get(lower) ?? 0];
    const restorable = capitalise(lower) !== lower && (word === lower || word === capitalise(lower));
    return restorable && (other > own || (lowerUnseen && own === 0)) ? lower : undefined;
  };
  const leads = { lineStart: 0, sentenceStart: 0 };
  for (const tokens of lines)
    eachToken(
      tokens,
      (at, start) =>
        start && usualForm(tokens[at]) && (leads[start] += usualForm(tokens[at]) === tokens[at] ? -1 : 1),
    );
  const casing = { lineStart: leads.lineStart > 0, sentenceStart: leads.sentenceStart > 0 };
  for (const tokens of lines)
    eachToken(
      tokens,
      (at, start) => start && casing[start] && (tokens[at] = usualForm(tokens[at]) ?? tokens[at]),
    );
  return casing;
}

/** Changes the tokens in place. */
export function putCapitals(tokens: string[], casing: Casing): string[] {
  eachToken(tokens, (at, start) => {
    if (start && casing[start] && tokens[at] === tokens[at].toLowerCase())
      tokens[at] = capitalise(tokens[at]);
  });
  return tokens;
}
