// Which of the decoder's changes to the words `rewrite` may make.

import { UNIT_WORDS } from '../text/numbers/quantities.js';
import { isNumberWord } from '../text/numbers/read.js';
import type { Token } from '../text/written/token.js';

/** Words that `rewrite` put in the place of others. Either side may be empty. */
export interface Edit {
  /** The line, or the segment among all of a Transcript's, and the first word changed in it. Both count from 0. */
  segment: number;
  word: number;
  from: string;
  to: string;
  /** The segment's id, and the time of the word or else of its segment, where they are known. */
  id?: string;
  start?: number;
}

/** Of English, Spanish, Portuguese, Italian, French, German, Dutch, Russian and Chinese. */
const NEGATIONS: ReadonlySet<string> = /* @__PURE__ */ new Set(
  /* @__PURE__ */ (
    'no not non never none nor neither nothing nobody nowhere nope cannot without hardly barely scarcely ' +
    'ni nunca jamás nada nadie ningún ninguno ninguna tampoco sin não nem ninguém nenhum nenhuma sem né mai niente ' +
    'nulla nessun nessuno nessuna senza ne pas jamais rien aucun aucune sans nicht nichts nie niemals niemand nein ' +
    'kein keine keinen keinem keiner keines ohne weder niet niets nooit geen nee zonder не нет ни без никогда 不 没 沒 无 無 未 非 别'
  ).split(' '),
);
const NEGATED =
  /n['’]t$|^n['’]|^(?:ca|wo|ai|do|does|did|is|are|was|were|has|have|had|could|would|should)nt$|^non-/;
const NEGATIVE_PREFIX = /^(?:un|in|im|il|ir|non|dis)-?$/;
/** A word this near a number may be part of it, as in "five per cent", or all that parts it from the next. */
const NUMBER_REACH = 2;

function isNumeric({ lower }: Token): boolean {
  return (
    /\p{N}/u.test(lower) ||
    lower.split('-').some((part) => isNumberWord(part) || UNIT_WORDS.has(part) || part === 'half')
  );
}

function isFixed(token: Token): boolean {
  return token.verbatim || isNumeric(token) || NEGATIONS.has(token.lower) || NEGATED.test(token.lower);
}

function negates(word: Token, other: Token): boolean {
  return word.lower.endsWith(other.lower) && NEGATIVE_PREFIX.test(word.lower.slice(0, -other.lower.length));
}

/** Whether `made` may replace the words from `start` up to `end`: no number, negation, code or tag is touched. */
export function mayEdit(
  words: readonly Token[],
  start: number,
  end: number,
  made: readonly Token[],
): boolean {
  const around = (reach: number): Token[] => words.slice(Math.max(0, start - reach), end + reach);
  const taken = around(0);
  return !(
    taken.some(isFixed) ||
    made.some(isFixed) ||
    around(NUMBER_REACH).some(isNumeric) ||
    // A word put beside `<unk>` would be a guess at it.
    around(1).some(({ verbatim }) => verbatim) ||
    taken.some(
      ({ lead, trail }, at) =>
        (lead && (at > 0 || !made.length)) || (trail && (at < taken.length - 1 || !made.length)),
    ) ||
    taken.some((word) => made.some((other) => negates(word, other) || negates(other, word)))
  );
}
