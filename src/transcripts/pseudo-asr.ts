const LETTER = /[\p{L}\p{N}\p{M}]/u;

function isLetter(char = ' '): boolean {
  return (char >= 'a' && char <= 'z') || (char > ' ' && LETTER.test(char));
}

/**
 * A manual transcript as a perfect recogniser would print it: lower case, without punctuation. Marks that
 * are spoken (%, &, #, @) or that hold a word or number together (it's, e-mail, 3.5) stay.
 */
export function pseudoAsr(line: string): string {
  // The commonest case first, since it needs no callback.
  const lower = line.toLowerCase().replace(/[.,?!](?= |$)/g, '');
  const stripped = lower.replace(/[^\P{P}%&#@]+/gu, (marks, at: number) => {
    if (!isLetter(lower[at + marks.length]) || !isLetter(lower[at - 1])) return '';
    if (/^['’\-.,:/_·]$/.test(marks)) return marks;
    return marks >= '\u3000' ? '' : ' ';
  });
  return (stripped.includes('  ') ? stripped.replace(/ +/g, ' ') : stripped).trim();
}
