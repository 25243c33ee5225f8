// Edit distance, cuts and n-gram matches as plain loops: the yardstick for the kernels, and the tests' oracle.

/** The distances from `reference` to every start of `hypothesis`. */
export function lastRow<T>(reference: ArrayLike<T>, hypothesis: ArrayLike<T>): Int32Array {
  const row = Int32Array.from({ length: hypothesis.length + 1 }, (_, column) => column);
  for (let i = 0; i < reference.length; i++) {
    let corner = row[0]++;
    for (let j = 1; j < row.length; j++) {
      const paired = corner + (reference[i] === hypothesis[j - 1] ? 0 : 1);
      corner = row[j];
      row[j] = Math.min(paired, corner + 1, row[j - 1] + 1);
    }
  }
  return row;
}

export function editDistance<T>(reference: ArrayLike<T>, hypothesis: ArrayLike<T>): number {
  return lastRow(reference, hypothesis)[hypothesis.length];
}

export function foldedWords(text: string): string[] {
  return text.normalize().toLowerCase().replace(/\p{P}/gu, '').match(/\S+/g) ?? [];
}

/**
 * Tries every end for every line. `lines[i]` holds each reference's words for line i. The best cut has the
 * fewest errors, then the most cuts after a word for which `endsSentence` holds, then the latest ends.
 */
export function bestCut(
  lines: string[][][],
  hypothesis: string[],
  endsSentence: boolean[],
): { errors: number; ends: number[] } {
  const count = hypothesis.length;
  let rest = Array.from({ length: count + 1 }, (_, start) => ({
    errors: start === count ? 0 : Infinity,
    rewards: 0,
    ends: [] as number[],
  }));
  for (let line = lines.length - 1; line >= 0; line--) {
    const after = rest;
    rest = after.map((_, start) => {
      const rows = lines[line].map((words) => lastRow(words, hypothesis.slice(start)));
      let best = { errors: Infinity, rewards: 0, end: count };
      for (let end = count; end >= start; end--) {
        const errors = Math.min(...rows.map((row) => row[end - start])) + after[end].errors;
        const rewards =
          after[end].rewards + Number(line < lines.length - 1 && end > 0 && endsSentence[end - 1]);
        if (errors < best.errors || (errors === best.errors && rewards > best.rewards))
          best = { errors, rewards, end };
      }
      return { ...best, ends: [best.end, ...after[best.end].ends] };
    });
  }
  return rest[0];
}

export function numberWords(lines: string[]): number[][] {
  const numbers = new Map<string, number>();
  return lines.map((line) =>
    (line.match(/\S+/g) ?? []).map((word) => numbers.get(word) ?? numbers.set(word, numbers.size + 1).size),
  );
}

function countNgrams(words: unknown[], order: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let at = 0; at + order <= words.length; at++) {
    const ngram = words.slice(at, at + order).join(' ');
    counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
  }
  return counts;
}

export function clippedMatches(hypothesis: unknown[], references: unknown[][], order: number): number {
  const limits = references.map((words) => countNgrams(words, order));
  let matches = 0;
  for (const [ngram, count] of countNgrams(hypothesis, order))
    matches += Math.min(count, Math.max(...limits.map((limit) => limit.get(ngram) ?? 0)));
  return matches;
}

/** How often `phrase` occurs in `words`, overlaps included. */
export function occurrences(words: string[], phrase: string[]): number {
  return words.filter((_, start) => phrase.every((word, i) => words[start + i] === word)).length;
}

/** The share of all ways of swapping two systems' errors, recording by recording, that leave them as far apart. */
export function permutationPValue(first: number[], second: number[]): number {
  const gap = (way: number): number =>
    Math.abs(first.reduce((sum, errors, i) => sum + ((way >> i) & 1 ? -1 : 1) * (errors - second[i]), 0));
  const gaps = Array.from({ length: 2 ** first.length }, (_, way) => gap(way));
  return gaps.filter((other) => other >= gaps[0]).length / gaps.length;
}
