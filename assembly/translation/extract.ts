// Counts the phrase pairs that are consistent with a word alignment, and their lexical weights (Koehn et al. 2003).

import { mix } from '../hash';
import { Span } from '../span';
import { create, room, zeros } from '../host';
import { Lines, List } from '../list';
import { PairTable, createPairs, createTrie } from '../lm/pair-table';

/** What an unlinked word is counted with. No text has this id. */
const NO_WORD = 0;

@unmanaged
class Side {
  text: Lines;
  phrases: PairTable;
  /** By phrase pair: the logarithm of this side's lexical weight given the other, the best of its occurrences. */
  weights: List<f32>;
  /** By word: its links. */
  totals: Span<i32>;
  /** For the line in hand, by place: the range of its partners, their number, and sums of log-weights before it. */
  lows: Span<i32>;
  highs: Span<i32>;
  partners: Span<i32>;
  sums: Span<f64>;
}

@unmanaged
export class Extractor {
  pairs: PairTable;
  counts: List<i32>;
  source: Side;
  target: Side;
  /** Two ids a link: a source place and a target place. */
  links: Lines;
  words: PairTable;
  wordCounts: List<i32>;
  longest: i32;
  /** Longer source phrases than this are wanted only if they recur. `recurs` counts them by hash, up to 2. */
  longestSingle: i32;
  recurs: Span<u8>;
  recursShift: i32;
}

function createSide(text: Lines, longestLine: i32): Side {
  const side = create<Side>();
  side.text = text;
  side.phrases = createTrie(text.starts[text.count]);
  side.weights = List.create<f32>(text.starts[text.count]);
  side.totals = zeros<i32>(text.vocabulary);
  side.lows = room<i32>(longestLine);
  side.highs = room<i32>(longestLine);
  side.partners = room<i32>(longestLine);
  side.sums = room<f64>(longestLine + 1);
  return side;
}

export function createExtractor(
  source: Lines,
  target: Lines,
  links: Lines,
  longestLine: i32,
  longest: i32,
  longestSingle: i32,
): Extractor {
  const extractor = create<Extractor>();
  const size = source.starts[source.count];
  extractor.pairs = createPairs(size);
  extractor.counts = List.create<i32>(size);
  extractor.source = createSide(source, longestLine);
  extractor.target = createSide(target, longestLine);
  extractor.links = links;
  extractor.words = createPairs(source.vocabulary);
  extractor.wordCounts = List.create<i32>();
  extractor.longest = longest;
  extractor.longestSingle = longestSingle;
  const bits = min(28, 37 - clz(size));
  extractor.recurs = zeros<u8>(1 << bits);
  extractor.recursShift = 64 - bits;
  return extractor;
}

function clearPlaces(side: Side, line: i32): void {
  for (let at = 0; at < side.text.lengthOf(line); at++) {
    side.lows[at] = i32.MAX_VALUE;
    side.highs[at] = -1;
    side.partners[at] = 0;
    side.sums[at + 1] = 0;
  }
}

function notePartner(side: Side, at: i32, partner: i32): void {
  side.lows[at] = min(side.lows[at], partner);
  side.highs[at] = max(side.highs[at], partner);
  side.partners[at]++;
}

function readLinks(extractor: Extractor, line: i32): void {
  clearPlaces(extractor.source, line);
  clearPlaces(extractor.target, line);
  const links = extractor.links.words(line);
  for (let at = 0; at < extractor.links.lengthOf(line); at += 2) {
    notePartner(extractor.source, links[at], links[at + 1]);
    notePartner(extractor.target, links[at + 1], links[at]);
  }
}

function countWords(extractor: Extractor, source: i32, target: i32): void {
  const pair = extractor.words.add(source, target);
  if (pair == extractor.wordCounts.length) extractor.wordCounts.push(0);
  extractor.wordCounts.items[pair]++;
  extractor.source.totals[source]++;
  extractor.target.totals[target]++;
}

/** The first pass: counts linked words, and long source phrases. */
export function countWordLinks(extractor: Extractor, from: i32, to: i32): void {
  for (let line = from; line < to; line++) {
    readLinks(extractor, line);
    const source = extractor.source.text.words(line);
    const target = extractor.target.text.words(line);
    const length = extractor.source.text.lengthOf(line);
    const links = extractor.links.words(line);
    for (let at = 0; at < extractor.links.lengthOf(line); at += 2)
      countWords(extractor, source[links[at]], target[links[at + 1]]);
    for (let j = 0; j < extractor.target.text.lengthOf(line); j++) {
      if (extractor.target.partners[j] == 0) countWords(extractor, NO_WORD, target[j]);
    }
    for (let start = 0; start < length; start++) {
      if (extractor.source.partners[start] == 0) countWords(extractor, source[start], NO_WORD);
      let hash: u64 = 0;
      for (let end = start + 1; end <= min(length, start + extractor.longest); end++) {
        hash = mix(hash, source[end - 1]);
        const slot = <i32>(hash >> extractor.recursShift);
        if (end - start > extractor.longestSingle)
          extractor.recurs[slot] = <u8>min(2, <i32>extractor.recurs[slot] + 1);
      }
    }
  }
}

function linkCount(extractor: Extractor, source: i32, target: i32): f64 {
  return extractor.wordCounts[extractor.words.find(source, target)];
}

/** A pair holds all the links of its words, so its lexical weight is a product of one factor for each. */
function sumWeights(extractor: Extractor, side: Side, other: Side, line: i32): void {
  const words = side.text.words(line);
  side.sums[0] = 0;
  for (let at = 0; at < side.text.lengthOf(line); at++) {
    let factor = side.sums[at + 1] / side.partners[at];
    if (side.partners[at] == 0) {
      const count =
        side == extractor.source
          ? linkCount(extractor, words[at], NO_WORD)
          : linkCount(extractor, NO_WORD, words[at]);
      factor = count / other.totals[NO_WORD];
    }
    side.sums[at + 1] = side.sums[at] + Math.log(factor);
  }
}

function weighWords(extractor: Extractor, line: i32): void {
  const source = extractor.source;
  const target = extractor.target;
  const links = extractor.links.words(line);
  for (let at = 0; at < extractor.links.lengthOf(line); at += 2) {
    const own = source.text.words(line)[links[at]];
    const other = target.text.words(line)[links[at + 1]];
    const count = linkCount(extractor, own, other);
    source.sums[links[at] + 1] += count / target.totals[other];
    target.sums[links[at + 1] + 1] += count / source.totals[own];
  }
  sumWeights(extractor, source, target, line);
  sumWeights(extractor, target, source, line);
}

function noteWeight(side: Side, pair: i32, start: i32, end: i32): void {
  if (pair == side.weights.length) side.weights.push(-Infinity);
  side.weights[pair] = max(side.weights[pair], <f32>(side.sums[end] - side.sums[start]));
}

function countPair(extractor: Extractor, source: i32, target: i32): i32 {
  const pair = extractor.pairs.add(source, target);
  if (pair == extractor.counts.length) extractor.counts.push(0);
  extractor.counts.items[pair]++;
  return pair;
}

/** Counts a source phrase with the target words from `low` to `high`, and with any unlinked ones beside them. */
function countPairs(
  extractor: Extractor,
  line: i32,
  phrase: i32,
  start: i32,
  end: i32,
  low: i32,
  high: i32,
): void {
  const target = extractor.target;
  const words = target.text.words(line);
  for (
    let first = low;
    first >= 0 && (first == low || target.partners[first] == 0) && high - first < extractor.longest;
    first--
  ) {
    let node = 0;
    for (let last = first; last < min(target.text.lengthOf(line), first + extractor.longest); last++) {
      if (last > high && target.partners[last] > 0) break;
      node = target.phrases.add(node, words[last]);
      if (last < high) continue;
      const pair = countPair(extractor, phrase, node);
      noteWeight(extractor.source, pair, start, end);
      noteWeight(target, pair, first, last + 1);
    }
  }
}

/** The second pass. With `deletions`, an unlinked source word is paired with the empty phrase. */
export function extractPairs(extractor: Extractor, from: i32, to: i32, deletions: bool): void {
  const source = extractor.source;
  const target = extractor.target;
  for (let line = from; line < to; line++) {
    readLinks(extractor, line);
    weighWords(extractor, line);
    const words = source.text.words(line);
    const length = source.text.lengthOf(line);
    for (let start = 0; start < length; start++) {
      let low = i32.MAX_VALUE;
      let high = -1;
      let hash: u64 = 0;
      for (let end = start + 1, phrase = 0; end <= min(length, start + extractor.longest); end++) {
        hash = mix(hash, words[end - 1]);
        if (
          end - start > extractor.longestSingle &&
          extractor.recurs[<i32>(hash >> extractor.recursShift)] < 2
        )
          break;
        phrase = source.phrases.add(phrase, words[end - 1]);
        low = min(low, source.lows[end - 1]);
        high = max(high, source.highs[end - 1]);
        if (high < 0 && deletions && end == start + 1) {
          const pair = countPair(extractor, phrase, 0);
          noteWeight(source, pair, start, end);
          noteWeight(target, pair, 0, 0);
        }
        if (high < 0) continue;
        if (high - low >= extractor.longest) break;
        let consistent = true;
        for (let j = low; j <= high; j++)
          consistent = consistent && target.lows[j] >= start && target.highs[j] < end;
        if (consistent) countPairs(extractor, line, phrase, start, end, low, high);
      }
    }
  }
}
