// Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), with unigrams interpolated with the
// uniform distribution, as Heafield et al. (2013) estimate it.

import { Span } from '../span';
import { create, room, zeros } from '../host';
import { Lines, List } from '../list';
import { BEGIN, END } from './ngrams';
import { PairTable, createTrie } from './pair-table';

@unmanaged
export class Estimate {
  trie: PairTable;
  probabilities: Span<f32>;
  backoffs: Span<f32>;
  suffixes: List<i32>;
  /** The raw count of an n-gram that is of the top order or starts a sentence; else its distinct left neighbours. */
  counts: List<i32>;
  /** Order n is the nodes from `firsts[n - 1]` up to `firsts[n]`. */
  firsts: Span<i32>;
}

function countNgrams(estimate: Estimate, text: Lines, order: i32): void {
  const trie = estimate.trie;
  const counts = estimate.counts;
  for (let word = 0; word <= text.vocabulary; word++) {
    if (word > 0) trie.add(0, word - 1);
    counts.push(0);
    estimate.suffixes.push(0);
  }
  estimate.firsts[0] = 1;
  estimate.firsts[1] = trie.size;
  // The n-gram that ends at each place of each line, between its sentence marks.
  const nodes = room<i32>(text.starts[text.count] + 2 * text.count);
  for (let n = 1; n <= order; n++) {
    for (let line = 0; line < text.count; line++) {
      const words = text.words(line);
      const last = text.lengthOf(line) + 1;
      const own = nodes.from(text.starts[line] + 2 * line);
      for (let at = last; at >= n - 1; at--) {
        const word = at == last ? END : at == 0 ? BEGIN : words[at - 1];
        const node = n == 1 ? word + 1 : trie.add(own[at - 1], word);
        if (node == counts.length) {
          counts.push(0);
          estimate.suffixes.push(own[at]);
          counts[own[at]] = counts[own[at]] + 1;
        }
        if (at > 0 && (n == order || at == n - 1)) counts[node] = counts[node] + 1;
        own[at] = node;
      }
    }
    estimate.firsts[n] = trie.size;
  }
}

/** For counts of 0, 1, 2, and 3 or more. Too small a text gets fixed ones. */
function findDiscounts(counts: List<i32>, from: i32, to: i32): Span<f64> {
  const seen = zeros<f64>(6);
  for (let node = from; node < to; node++) seen[min(counts[node], 5)] += 1;
  const discounts = zeros<f64>(4);
  let valid = true;
  for (let k = 1; k <= 3; k++) {
    discounts[k] = k - ((k + 1) * (seen[1] / (seen[1] + 2 * seen[2])) * seen[k + 1]) / seen[k];
    valid = valid && discounts[k] > 0 && discounts[k] < k;
  }
  for (let k = 1; k <= 3 && !valid; k++) discounts[k] = 0.5 * k;
  return discounts;
}

export function estimateNgrams(text: Lines, order: i32): Estimate {
  const estimate = create<Estimate>();
  const expected = text.vocabulary + text.starts[text.count];
  const trie = (estimate.trie = createTrie(expected));
  const counts = (estimate.counts = List.create<i32>(expected));
  estimate.suffixes = List.create<i32>(expected);
  estimate.firsts = room<i32>(order + 1);
  countNgrams(estimate, text, order);

  const probabilities = (estimate.probabilities = room<f32>(trie.size));
  const backoffs = (estimate.backoffs = zeros<f32>(trie.size));
  const totals = zeros<i32>(estimate.firsts[order - 1]);
  const discounted = zeros<f64>(estimate.firsts[order - 1]);
  probabilities[0] = 1 / <f32>(text.vocabulary - 1);
  for (let n = 1; n <= order; n++) {
    const from = estimate.firsts[n - 1];
    const to = estimate.firsts[n];
    const discounts = findDiscounts(counts, from, to);
    for (let node = from; node < to; node++) {
      totals[trie.first(node)] += counts[node];
      discounted[trie.first(node)] += discounts[min(counts[node], 3)];
    }
    for (let node = from; node < to; node++) {
      const context = trie.first(node);
      const lower = discounted[context] * probabilities[estimate.suffixes[node]];
      probabilities[node] = <f32>((counts[node] - discounts[min(counts[node], 3)] + lower) / totals[context]);
    }
  }
  for (let node = 0; node < trie.size; node++) probabilities[node] = Mathf.log10(probabilities[node]);
  for (let node = 1; node < estimate.firsts[order - 1]; node++) {
    if (totals[node] > 0) backoffs[node] = Mathf.log10(<f32>(discounted[node] / totals[node]));
  }
  probabilities[0] = probabilities[BEGIN + 1] = 0;
  return estimate;
}
