// Phrase extraction, back-off scoring and decoding by their definitions: the tests' oracle.

export interface Pair {
  source: string[];
  target: string[];
  features: number[];
}

type Link = readonly [number, number];

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** By "source ||| target": the count, then Moses' four unsmoothed scores. */
export function phrasePairs(
  sources: string[][],
  targets: string[][],
  alignment: Link[][],
  longest: number,
): Map<string, number[]> {
  const partners = (line: number, side: number, at: number): string[] => {
    const words = alignment[line]
      .filter((link) => link[side] === at)
      .map((link) => [targets, sources][side][line][link[1 - side]]);
    return words.length > 0 ? words : [''];
  };
  const wordPairs = sources.flatMap((source, line) => [
    ...source.flatMap((word, i) => partners(line, 0, i).map((other) => [word, other])),
    ...targets[line].flatMap((word, j) => (partners(line, 1, j)[0] ? [] : [['', word]])),
  ]);
  const lexical = (line: number, side: number, from: number, to: number): number =>
    [sources, targets][side][line].slice(from, to).reduce((product, word, at) => {
      const chances = partners(line, side, from + at).map((other) => {
        const given = wordPairs.filter((pair) => pair[1 - side] === other);
        return given.filter((pair) => pair[side] === word).length / given.length;
      });
      return (product * chances.reduce((a, b) => a + b)) / chances.length;
    }, 1);
  const spans = (length: number): Link[] =>
    Array.from({ length }, (_, from) =>
      Array.from({ length: Math.min(longest, length - from) }, (__, n): Link => [from, from + n + 1]),
    ).flat();
  const found = sources.flatMap((source, line) =>
    spans(source.length).flatMap(([a, b]) =>
      spans(targets[line].length).flatMap(([c, d]) => {
        const touching = alignment[line].map(([i, j]) => Number(i >= a && i < b) + Number(j >= c && j < d));
        if (touching.includes(1) || !touching.includes(2)) return [];
        const sides = [source.slice(a, b).join(' '), targets[line].slice(c, d).join(' ')];
        return { sides, key: sides.join(' ||| '), weights: [lexical(line, 0, a, b), lexical(line, 1, c, d)] };
      }),
    ),
  );
  const margins = [0, 1].map((side) => tally(found.map(({ sides }) => sides[side])));
  return new Map(
    found.map(({ key, sides }) => {
      const same = found.filter((other) => other.key === key);
      const scores = [0, 1].flatMap((side) => [
        same.length / margins[1 - side].get(sides[1 - side])!,
        Math.max(...same.map(({ weights }) => weights[side])),
      ]);
      return [key, [same.length, ...scores]];
    }),
  );
}

/** Scores a sentence and its end by an ARPA file's text. */
export function arpaScorer(arpa: string): (words: string[]) => number {
  const entries = new Map(
    arpa
      .split('\n')
      .map((line) => line.split('\t'))
      .map(([probability, words, backoff = 0]) => [words, [Number(probability), Number(backoff)]]),
  );
  const score = (ngram: string[]): number =>
    entries.get(ngram.join(' '))?.[0] ??
    (entries.get(ngram.slice(0, -1).join(' '))?.[1] ?? 0) + score(ngram.slice(1));
  return (words) => {
    const marked = ['<s>', ...words.map((word) => (entries.has(word) ? word : '<unk>')), '</s>'];
    return marked.reduce((sum, _, at) => (at > 0 ? sum + score(marked.slice(0, at + 1)) : 0), 0);
  };
}

/** Every wording of a sentence with its best score, best first. */
export function allTranslations(
  sentence: string[],
  pairs: Pair[],
  scoreWords: (words: string[]) => number,
  weights: any,
  limit: number,
): [string, number][] {
  const best = new Map<string, number>();
  const extend = (covered: boolean[], last: number, words: string[], score: number): void => {
    const gap = covered.indexOf(false);
    if (gap < 0) {
      const total = score + weights.languageModel * scoreWords(words) + weights.words * words.length;
      best.set(words.join(' '), Math.max(total, best.get(words.join(' ')) ?? -Infinity));
    }
    for (let start = 0; start < sentence.length; start++) {
      for (let end = start + 1; covered[end - 1] === false; end++) {
        if (Math.abs(start - last) > limit || (start > gap && end - gap > limit)) continue;
        const options = pairs
          .filter(({ source }) => source.join(' ') === sentence.slice(start, end).join(' '))
          .map(({ target, features }) => ({
            target,
            own: features.reduce((sum, value, i) => sum + value * weights.table[i], 0),
          }));
        if (options.length === 0 && end === start + 1)
          options.push({ target: [sentence[start]], own: weights.copies });
        for (const { target, own } of options) {
          const after = covered.map((was, at) => was || (at >= start && at < end));
          extend(
            after,
            end,
            [...words, ...target],
            score + own + weights.phrases + weights.distortion * Math.abs(start - last),
          );
        }
      }
    }
  };
  extend(
    sentence.map(() => false),
    0,
    [],
    0,
  );
  return [...best].sort((a, b) => b[1] - a[1]);
}
