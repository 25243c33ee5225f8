// Gives the words of a text the times that a file lists beside it.

import type { TranscriptSegment, Word } from '../../core/types.js';

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/**
 * The listed `parts` may lack the text's case and punctuation, or be pieces of its words, as "e" and "-mail" are, so
 * the two are matched letter by letter. Where the letters differ, it changes nothing and returns false.
 */
export function timeWords(segments: TranscriptSegment[], parts: Word[]): boolean {
  const tokens = segments.map(({ text }) => text.match(/\S+/g) ?? []);
  const all = tokens.length === 1 ? tokens[0] : tokens.flat();
  let words = parts;
  if (all.length !== parts.length || all.some((token, i) => token !== parts[i].text)) {
    const [wanted, listed] = [all.map(lettersOf), parts.map(({ text }) => lettersOf(text))];
    if (parts.length === 0 || wanted.join('') !== listed.join('')) return false;
    // `used` counts the letters that earlier words took from the part `at`.
    let [at, used] = [0, 0];
    let previous = parts[0].start;
    words = all.map((text, i) => {
      // A mark that stands alone takes no time.
      if (!wanted[i]) return previous === undefined ? { text } : { text, start: previous, end: previous };
      while (used === listed[at].length) [at, used] = [at + 1, 0];
      const word = { ...parts[at], text };
      for (used += wanted[i].length; used > listed[at].length;) used -= listed[at++].length;
      if (parts[at].end !== undefined) previous = word.end = parts[at].end;
      return word;
    });
  }
  let from = 0;
  for (const [i, segment] of segments.entries()) {
    const own = words.slice(from, (from += tokens[i].length));
    if (own.length === 0) continue;
    segment.words = own;
    if (segment.start === undefined && own[0].start !== undefined)
      Object.assign(segment, { start: own[0].start, end: own.at(-1)!.end ?? segment.end });
  }
  return true;
}

/** A segment made of words, which keeps them if they have times or confidences. */
export function segmentOfWords(words: Word[]): TranscriptSegment {
  const segment: TranscriptSegment = { text: words.map(({ text }) => text).join(' ') };
  if (words[0]?.speaker !== undefined) segment.speaker = words[0].speaker;
  if (words.some(({ start, confidence }) => (start ?? confidence) !== undefined)) timeWords([segment], words);
  return segment;
}
