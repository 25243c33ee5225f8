// Between languages, a line that has digits comes out with the same figures, and no others.

import { joinsLeft, joinsRight, textOf } from './tokens.js';

const DIGIT = /\p{Nd}/u;

/** The decoder's key for a token with a digit, so that no phrase pair can change, drop or add one. */
export function figureOf(token: string): string | undefined {
  // An escaped token, such as "&#124;", has digits only in its spelling.
  return DIGIT.test(token) && DIGIT.test(textOf(token)) ? textOf(token).toLowerCase() : undefined;
}

/** Makes one token of a figure with its sign and symbols, as in "-$5", "25%" or "1/2", so that they stay together. */
export function joinFigures(tokens: readonly string[]): string[] {
  const joined: string[] = [];
  for (const token of tokens) {
    joined.push(token);
    while (joined.length > 1) {
      const [left, right] = joined.slice(-2);
      if (!joinsRight(left) && !joinsLeft(right)) break;
      const leads = figureOf(right) && (figureOf(left) || /^[-−+.\p{Sc}]￭$|^￭[-−–+/×*^\p{Sc}]￭$/u.test(left));
      if (!leads && !(figureOf(left) && /^￭[%‰\p{Sc}]/u.test(right))) break;
      joined.splice(-2, 2, left.replace(/￭$/, '') + right.replace(/^￭/, ''));
    }
  }
  return joined;
}

/** Parts each figure from a token that the decoder put against it, if that could read as its sign or more of it. */
export function partFigures(tokens: readonly string[]): string[] {
  const parted = [...tokens];
  for (let at = 1; at < parted.length; at++) {
    if (!figureOf(parted[at]) || !/[-−–+.,:/\p{Nd}]￭?$/u.test(parted[at - 1])) continue;
    parted[at - 1] = parted[at - 1].replace(/￭$/, '');
    parted[at] = parted[at].replace(/^￭/, '');
  }
  return parted;
}
