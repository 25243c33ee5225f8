// Shows the alignment of a whole recording in the lines of its reference.

import { type Edit, align } from '../text/edit-distance.js';
import { type Paired, linesByStretch } from './pairing.js';

/**
 * `wholes` has an alignment for each stretch, and `byLine` one for each line, which only says what words it has. The two
 * are normalised apart, so a number across two lines can give other words; aligning them finds each word's line.
 */
export function splitAlignments(
  wholes: readonly Edit<string>[][],
  byLine: readonly Edit<string>[][],
  paired: Paired,
): Edit<string>[][] {
  const result = byLine.map((): Edit<string>[] => []);
  const wordsOf = (edits: readonly Edit<string>[]): string[] =>
    edits.flatMap(({ reference }) => reference ?? []);
  for (const [stretch, lines] of linesByStretch(paired).entries()) {
    const words = lines.map((line) => wordsOf(byLine[line]));
    const owners = lines.flatMap((line, i) => words[i].map(() => line));
    let seen = 0;
    const lineOfWord = align({ reference: words.flat(), hypothesis: wordsOf(wholes[stretch]) }).edits.flatMap(
      ({ type }) => {
        if (type !== 'insertion') seen++;
        return type === 'deletion' ? [] : (owners[Math.max(0, seen - 1)] ?? lines[0]);
      },
    );
    // An insertion stays with the word before it.
    let [word, line] = [0, lines[0]];
    for (const edit of wholes[stretch]) {
      if (edit.reference !== undefined) line = lineOfWord[word++];
      result[line].push(edit);
    }
  }
  return result;
}
