// A language model's arrays: from an ARPA file's entries, and into a workspace.

import { quote } from '../core/errors.js';
import { damagedModel } from '../core/model-file.js';
import type { ArpaEntry } from '../formats/models/arpa.js';
import { lineError } from '../formats/table.js';
import { toNfc } from '../text/words.js';
import type { Ref } from '../wasm/struct.js';
import { MEMO_BYTES, NgramsStruct, type LmWorkspace, translationModule } from '../wasm/translation.js';
import { SPECIAL_WORDS, Vocabulary } from './sequences.js';
import { type Trie, depthsOf, takeTrie } from './trie.js';

/** For the unknown word of a model that has none, as in KenLM. */
const UNKNOWN_LOG_PROBABILITY = -100;

export interface Ngrams extends Trie {
  words: string[];
  /** By node, as logarithms to base 10. */
  probabilities: Float32Array;
  backoffs: Float32Array;
}

export function putNgrams(workspace: LmWorkspace, ngrams: Ngrams): Ref<'Ngrams'> {
  const nodes = ngrams.parents.length;
  const pointer = NgramsStruct.create(workspace, {
    nodes,
    parents: workspace.put(ngrams.parents),
    lasts: workspace.put(ngrams.lasts),
    firsts: workspace.allocate(4 * nodes + 4),
    slots: workspace.allocate(8 * nodes),
    vocabulary: ngrams.words.length,
    probabilities: workspace.put(ngrams.probabilities),
    backoffs: workspace.put(ngrams.backoffs),
    suffixes: workspace.allocate(4 * nodes),
    states: workspace.allocate(4 * nodes),
    memo: workspace.allocate(MEMO_BYTES),
  });
  if (!workspace.kernels.linkNgrams(pointer)) throw damagedModel('it lists an n-gram twice');
  return pointer;
}

/** The same model with each order's nodes in the order of their parents, which packs smaller and loads faster. */
export function byParent({ words, parents, lasts, probabilities, backoffs }: Ngrams): Ngrams {
  const nodes = parents.length;
  const children = new Int32Array(nodes);
  for (let node = 1; node < nodes; node++) children[parents[node]]++;
  // By old number, where a node's next child goes; and by new number, each node's old one.
  const [next, order] = [new Int32Array(nodes), new Int32Array(nodes)];
  const sorted = {
    words,
    parents: new Int32Array(nodes),
    lasts: lasts.slice(),
    probabilities: probabilities.slice(),
    backoffs: backoffs.slice(),
  };
  for (let from = 0, to = 1; from < to;) {
    let end = to;
    for (let place = from; place < to; place++) {
      next[order[place]] = end;
      for (let left = children[order[place]]; left > 0; left--) sorted.parents[end++] = place;
    }
    for (let node = to; node < end; node++) {
      const place = next[parents[node]]++;
      order[place] = node;
      sorted.lasts[place] = lasts[node];
      sorted.probabilities[place] = probabilities[node];
      sorted.backoffs[place] = backoffs[node];
    }
    [from, to] = [to, end];
  }
  return sorted;
}

/** A pruned model may list an n-gram but not its start. That is added, with the probability that backing off gives. */
export function collectNgrams(entries: Iterable<[ArpaEntry, number]>): Ngrams {
  return translationModule().borrow((workspace) => {
    const { kernels } = workspace;
    const vocabulary = new Vocabulary();
    const table = kernels.createTrie(1024);
    const [probabilities, backoffs] = [[0], [0]];
    const child = (parent: number, word: number): number => {
      const node = kernels.addPair(table, parent, word);
      if (node === backoffs.length) backoffs[probabilities.push(NaN) - 1] = 0;
      return node;
    };
    for (const word of SPECIAL_WORDS.keys()) child(0, word);
    // A model may have a word both composed and not. The likelier spelling of an n-gram is then kept.
    let respelt = false;
    for (const [{ words, probability, backoff }, line] of entries) {
      let node = 0;
      for (const given of words) {
        const word = given === '<UNK>' ? '<unk>' : toNfc(given);
        respelt ||= word !== given;
        const id = words.length === 1 ? vocabulary.add(word) : vocabulary.find(word);
        if (id === undefined)
          throw lineError(line, `has the word ${quote(word)}, which is not among the 1-grams; add it there`);
        node = child(node, id);
      }
      if (!Number.isNaN(probabilities[node]) && !respelt)
        throw lineError(line, `lists ${quote(words.join(' '))} again; keep one`);
      if (probabilities[node] > probability) continue;
      [probabilities[node], backoffs[node]] = [probability, backoff];
    }
    for (const word of SPECIAL_WORDS.keys())
      if (Number.isNaN(probabilities[word + 1])) probabilities[word + 1] = UNKNOWN_LOG_PROBABILITY;

    const trie = takeTrie(workspace, table);
    const depths = depthsOf(trie, vocabulary.words.length, 255);
    const order = Int32Array.from([...depths.keys()].sort((a, b) => depths[a] - depths[b]));
    const places = new Int32Array(order.length);
    order.forEach((node, place) => (places[node] = place));
    const ngrams = {
      words: vocabulary.words,
      parents: order.map((node) => places[trie.parents[node]]),
      lasts: order.map((node) => trie.lasts[node]),
      probabilities: new Float32Array(order.length).map((_, place) => probabilities[order[place]]),
      backoffs: new Float32Array(order.length).map((_, place) => backoffs[order[place]]),
    };
    const linked = NgramsStruct.get(workspace, putNgrams(workspace, ngrams), 'probabilities');
    return { ...ngrams, probabilities: workspace.floats(linked, order.length).slice() };
  });
}
