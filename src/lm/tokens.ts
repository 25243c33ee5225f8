// The tokens of a language model, and the escapes that keep them apart from its special words.

import { toNfc } from '../text/words.js';

/** Sentence marks, the unknown word and Moses' separator are ordinary text, spelt so that no file format minds. */
export function escapeToken(token: string): string {
  if (token === '|||') return '&#124;'.repeat(3);
  return token[0] === '<' && /^<(\/?s|unk)>$/.test(token) ? `&lt;${token.slice(1, -1)}&gt;` : token;
}

export function unescapeToken(token: string): string {
  if (token[0] !== '&') return token;
  return token === '&#124;'.repeat(3) ? '|||' : token.replace(/^&lt;(\/?s|unk)&gt;$/, '<$1>');
}

/** The tokens of text that has been tokenised already. */
export function splitTokens(line: string): string[] {
  return (toNfc(line).match(/[^ \t\r\n]+/g) ?? []).map(escapeToken);
}
