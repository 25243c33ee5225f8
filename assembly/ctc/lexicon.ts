// A language model's words as a trie of their bytes, which scores a word before it is complete.

import { create, room } from '../host';
import { Lines } from '../list';
import { END, Ngrams, UNKNOWN } from '../lm/ngrams';
import { PairTable, createTrie } from '../lm/pair-table';
import { Span } from '../span';

@unmanaged
export class Lexicon {
  ngrams: Ngrams;
  trie: PairTable;
  /** By node: the word that ends there, or UNKNOWN. Of words that are spelt alike, it is the likeliest. */
  words: Span<i32>;
  /** By node: the best unigram log-probability, to base 10, of a word that starts so. */
  lookaheads: Span<f32>;
  /** A model of how words are spelt, which scores those that the trie lacks; and by byte, its number there. */
  letters: Ngrams;
  letterIds: Span<i32>;
}

/** `spellings` has the bytes of each of the model's words. */
export function createLexicon(
  ngrams: Ngrams,
  spellings: Lines,
  letters: Ngrams,
  letterIds: Span<i32>,
): Lexicon {
  const lexicon = create<Lexicon>();
  const most = spellings.starts[spellings.count] + 1;
  const trie = (lexicon.trie = createTrie(most >> 2));
  const words = (lexicon.words = room<i32>(most));
  const lookaheads = (lexicon.lookaheads = room<f32>(most));
  lexicon.ngrams = ngrams;
  lexicon.letters = letters;
  lexicon.letterIds = letterIds;
  words[0] = UNKNOWN;
  lookaheads[0] = 0;
  for (let word = END + 1; word < spellings.count; word++) {
    const unigram = ngrams.probabilities[word + 1];
    let node = 0;
    for (let i = 0; i < spellings.lengthOf(word); i++) {
      const size = trie.size;
      node = trie.add(node, spellings.words(word)[i]);
      if (node == size) words[node] = UNKNOWN;
      if (node == size || unigram > lookaheads[node]) lookaheads[node] = unigram;
    }
    if (words[node] == UNKNOWN || unigram > ngrams.probabilities[words[node] + 1]) words[node] = word;
  }
  return lexicon;
}
