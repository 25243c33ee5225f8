// What the `english` normaliser makes of one word, with no regard to its neighbours.

import { americanSpelling } from './english-spelling.js';
import { readWritten } from './numbers/written.js';

const FILLER = /^(?:u+h+m*|u+m+|e+r+m*|a+h+|h+m+|m{2,}|m+h+m+)$/;

function table(entries: string): Map<string, string> {
  return new Map(entries.split(', ').map((entry) => entry.split('=') as [string, string]));
}

/** Contractions that follow no rule, abbreviations, and compounds that are written both open and closed. */
const EXPANSIONS: ReadonlyMap<string, string> = /* @__PURE__ */ table(
  "won't=will not, can't=can not, cannot=can not, shan't=shall not, ain't=aint, let's=let us, y'all=you all, " +
    'gonna=going to, wanna=want to, gotta=got to, kinda=kind of, sorta=sort of, outta=out of, dunno=do not know, ' +
    'lemme=let me, gimme=give me, coulda=could have, shoulda=should have, woulda=would have, ' +
    'mr=mister, mrs=missus, dr=doctor, prof=professor, jr=junior, vs=versus, etc=et cetera, etcetera=et cetera, ' +
    'ok=okay, alright=all right, &=and, +=plus, %=percent, email=e mail, emails=e mails, ecommerce=e commerce, ' +
    'healthcare=health care, online=on line, offline=off line, cooperate=co operate, cooperation=co operation, ' +
    'coordinate=co ordinate, coordination=co ordination',
);
const ENDINGS: ReadonlyMap<string, string> = /* @__PURE__ */ table(
  "n't=not, 're=are, 've=have, 'll=will, 'm=am, 'd=would, 's=is",
);
/** After any other word, "'s" may be a possessive. */
const BEFORE_IS =
  /^(?:it|he|she|that|there|here|what|who|where|when|why|how|(?:every|some|no)(?:thing|body))$/;

/** A number with its signs; a word with the apostrophes in it; initials with their stops; or any other character. */
const PIECE =
  /(?:(?<![\p{L}\p{N}%.,\p{Pd}])[-−])?[$€£¥]?(?:\d+(?:[.,:]\d+)*|(?<![\p{L}\p{N}.])\.\d+)(?:[%¢]|(?:st|nd|rd|th|'?s|k|mm?|bn?|tn)(?![\p{L}\p{N}]))?|\p{L}(?:\.\p{L}(?!\p{L}))+\.?|[\p{L}\p{M}]+(?:'\p{L}+)*|[^]/gu;

function expand(word: string): string[] {
  const listed = EXPANSIONS.get(word);
  if (listed) return listed.split(' ');
  const [, stem, ending] = (word.length < 40 && /^(.+)(n't|'(?:re|ve|ll|m|d|s))$/.exec(word)) || [];
  if (ending === "'s" && !BEFORE_IS.test(stem)) return [`${americanSpelling(stem.replaceAll("'", ''))}s`];
  if (ending) return [...expand(stem), ENDINGS.get(ending)!];
  // Recognisers that write no apostrophes write "dont".
  const [, verb] = /^(do|does|did|is|are|was|were|has|have|had|could|should|would)nt$/.exec(word) ?? [];
  return verb ? [verb, 'not'] : [americanSpelling(word.replace(/['.]/g, ''))];
}

/**
 * The words in a token, which has no white space. Hyphens part words. Other punctuation comes out as "," or ".",
 * for the number grammar to see.
 */
export function splitToken(token: string): string[] {
  const folded = token
    .normalize()
    .toUpperCase()
    .toLowerCase()
    .replace(/[‘’ʼ`]/g, "'")
    .replace(/\p{Cf}/gu, '')
    .replace(/^(?:uh-huh|mm-hm+|%hesitation)(?!\p{L})/u, '');
  const words: string[] = [];
  for (const piece of folded.match(PIECE) ?? []) {
    if (/\d/.test(piece)) {
      // Letters that are no part of the number make a word of their own, as in "10k".
      const [figure, letters] = readWritten(piece) ? [piece] : piece.split(/(?<=\d)'?(?=[a-z%¢])/);
      words.push(figure, ...(letters ? expand(letters) : []));
    } else if (/^\p{P}$/u.test(piece) && !EXPANSIONS.has(piece)) {
      if (!/[-‐‑']/.test(piece)) words.push(piece === ',' ? ',' : '.');
    } else if (!FILLER.test(piece) || (piece === 'mm' && words.length > 0) || piece === 'err') {
      words.push(...expand(piece));
    }
  }
  return words;
}
