// From aligned text to scored phrase pairs.

import { type OptionTypes, checkInteger } from '../core/options.js';
import { LONGEST_PHRASE } from '../formats/models/moses.js';
import {
  ExtractorStruct,
  SideStruct,
  floatsOf,
  listOf,
  pairsOf,
  translationModule,
} from '../wasm/translation.js';
import { type Pairs, TableBuilder, groupsOf } from './table-builder.js';
import { type Sequences, type Text, inCalls, lineOf, longestLine, putLines } from '../lm/sequences.js';

/** The translation paper's three binary count features: a pair has been seen at least this often. */
const COUNT_STEPS = [2, 3, 4];

export interface ExtractionOptions {
  /** Tokens on either side of a pair. Default 7. */
  longestPhrase?: number;
  /** A pair that was seen once is kept only if its source has at most this many tokens. Default: any. */
  longestSingleton?: number;
  /** Keeps this many pairs for each source phrase. Default: all. */
  mostTargets?: number;
  /** Discounts the phrase probabilities as Kneser-Ney does. Default true. */
  discount?: boolean;
  /** Lets a word that has gone unlinked three times or more translate as nothing. `train` does, between languages. */
  deletions?: boolean;
}

export const EXTRACTION_OPTIONS: OptionTypes<ExtractionOptions> = {
  longestPhrase: 'number',
  longestSingleton: 'number',
  mostTargets: 'number',
  discount: 'boolean',
  deletions: 'boolean',
};

/** For each phrase of one side: its pairs' counts summed, and their number. */
class Marginals {
  readonly totals: Int32Array;
  readonly distinct: Int32Array;

  constructor(pairs: Int32Array, side: number, counts: Int32Array, phrases: number) {
    [this.totals, this.distinct] = [new Int32Array(phrases), new Int32Array(phrases)];
    for (let pair = 0; pair < counts.length; pair++) {
      this.totals[pairs[2 * pair + side]] += counts[pair];
      this.distinct[pairs[2 * pair + side]]++;
    }
  }
}

function discountFor(counts: Int32Array): number {
  let [once, twice] = [1, 1];
  for (const count of counts) {
    once += Number(count === 1);
    twice += Number(count === 2);
  }
  return Math.min(0.9, once / (once + 2 * twice));
}

/** Features are in Moses' order: the inverse phrase and lexical scores, then the direct ones; then the count features. */
export function extractPairs(
  source: Text,
  target: Text,
  links: Sequences,
  options: ExtractionOptions,
): Pairs {
  const longest = checkInteger('longestPhrase', options.longestPhrase ?? 7, 1, LONGEST_PHRASE);
  const longestSingleton = checkInteger(
    'longestSingleton',
    options.longestSingleton ?? longest,
    1,
    LONGEST_PHRASE,
  );
  const most = checkInteger('mostTargets', options.mostTargets ?? 1e9, 1, 1e9);
  return translationModule().borrow((workspace) => {
    const { kernels } = workspace;
    const [own, other, linked] = [source, target, links].map((lines) => putLines(workspace, lines));
    const extractor = kernels.createExtractor(
      own,
      other,
      linked,
      longestLine(source, target),
      longest,
      longestSingleton,
    );
    inCalls(source, (from, to) => kernels.countWordLinks(extractor, from, to));
    inCalls(source, (from, to) => kernels.extractPairs(extractor, from, to, options.deletions ?? false));

    // The builder borrows another workspace, so this one does not grow under these views.
    const found = ExtractorStruct.read(workspace, extractor);
    const pairs = pairsOf(workspace, found.pairs);
    const counts = listOf(workspace, found.counts);
    const [inverse, direct] = [source, target].map(({ words }, side) => {
      const { phrases, weights } = SideStruct.read(workspace, side === 0 ? found.source : found.target);
      const trie = pairsOf(workspace, phrases);
      const wordsOf = (node: number): string[] => {
        const phrase: string[] = [];
        for (let at = node; at > 0; at = trie[2 * at]) phrase.push(words[trie[2 * at + 1]]);
        return phrase.reverse();
      };
      return {
        wordsOf,
        weights: floatsOf(workspace, weights),
        marginals: new Marginals(pairs, side, counts, trie.length / 2),
      };
    });
    const discount = options.discount === false ? 0 : discountFor(counts);
    const featuresOf = (pair: number): number[] => {
      const [phrase, translation, count] = [pairs[2 * pair], pairs[2 * pair + 1], counts[pair]];
      const share =
        count -
        discount +
        (discount * inverse.marginals.distinct[phrase] * direct.marginals.distinct[translation]) /
          counts.length;
      const features = [
        Math.log(share / direct.marginals.totals[translation]),
        inverse.weights[pair],
        Math.log(share / inverse.marginals.totals[phrase]),
        direct.weights[pair],
      ];
      for (const step of COUNT_STEPS) features.push(Number(count >= step));
      return features;
    };
    const rankingScore = (features: number[]): number =>
      2 * features[2] + features[0] + (features[1] + features[3]) / 2;

    const groups = groupsOf(counts.length, inverse.marginals.totals.length, (pair) => pairs[2 * pair]);
    return TableBuilder.build((builder) => {
      for (let node = 1; node < groups.starts.length - 1; node++) {
        const phrase = inverse.wordsOf(node);
        const kept: [pair: number, features: number[]][] = [];
        for (const pair of lineOf(groups, node))
          if (
            pairs[2 * pair + 1] === 0
              ? counts[pair] >= 3
              : counts[pair] > 1 || phrase.length <= longestSingleton
          )
            kept.push([pair, featuresOf(pair)]);
        if (kept.length > most) kept.sort((a, b) => rankingScore(b[1]) - rankingScore(a[1])).length = most;
        for (const [pair, features] of kept)
          builder.add(phrase, direct.wordsOf(pairs[2 * pair + 1]), features);
      }
    });
  });
}
