// Recall and precision of a list of words and phrases, such as names and terms.

import { type OptionTypes, invalidOption, option } from '../core/options.js';
import { NORMALIZER_TYPES, type Normalizer, normalizeLines } from '../text/normalize.js';
import { checkLines } from '../text/references.js';
import { chooseUnit } from '../text/words.js';
import type { LineAlignment } from './alignment.js';
import { type F1Score, f1Score, poolF1 } from './f1.js';
import { SCORE_OPTIONS, type ScoreInput, checkInput } from './statistics.js';
import { type ErrorAlignment, errorAlignment } from './wer.js';

export interface KeywordOptions {
  /** Words and phrases. */
  keywords: readonly string[];
  /** Applied to the keywords and to both texts. Default 'basic'. */
  normalize?: Normalizer;
}

export const KEYWORD_OPTIONS: OptionTypes<ScoreInput & KeywordOptions> = {
  ...SCORE_OPTIONS,
  keywords: 'object',
  normalize: NORMALIZER_TYPES,
};

export interface KeywordScore extends F1Score {
  /** In the order given. Of keywords that normalise alike, only the first is listed. */
  keywords: (F1Score & { keyword: string })[];
  signature: string;
}

interface Tally {
  keyword: string;
  length: number;
  matches: number;
  inReference: number;
  inHypothesis: number;
}

/** A trie of keywords, by word number. */
interface Trie {
  next?: Map<number, Trie>;
  tally?: Tally;
}

/** Visits every occurrence, in order of start. Occurrences may overlap. */
function eachKeyword(root: Trie, words: Int32Array, visit: (tally: Tally, start: number) => void): void {
  for (let start = 0; start < words.length; start++) {
    let node: Trie | undefined = root;
    for (let at = start; at < words.length && (node = node.next?.get(words[at])); at++)
      if (node.tally) visit(node.tally, start);
  }
}

/**
 * A keyword is found if the hypothesis has it between the nearest correct words on either side. Asking that its
 * own words be aligned would lose it wherever alignments tie, as for "the Acme" and "Acme said".
 */
function countLine(root: Trie, { reference, hypothesis, partners }: LineAlignment): void {
  const heard = new Map<Tally, { starts: number[]; used: number }>();
  eachKeyword(root, hypothesis, (tally, start) => {
    tally.inHypothesis++;
    if (!heard.has(tally)) heard.set(tally, { starts: [], used: 0 });
    heard.get(tally)!.starts.push(start);
  });
  // For each place in the reference: the hypothesis just after the last correct word, and at the next one.
  const after = new Int32Array(reference.length + 1);
  const before = new Int32Array(reference.length + 1).fill(hypothesis.length);
  const isCorrect = (i: number): boolean => partners[i] >= 0 && reference[i] === hypothesis[partners[i]];
  for (let i = 0; i < reference.length; i++) after[i + 1] = isCorrect(i) ? partners[i] + 1 : after[i];
  for (let i = reference.length - 1; i >= 0; i--) before[i] = isCorrect(i) ? partners[i] : before[i + 1];
  eachKeyword(root, reference, (tally, start) => {
    tally.inReference++;
    const own = heard.get(tally);
    if (!own) return;
    while (own.starts[own.used] < after[start]) own.used++;
    if (own.starts[own.used] + tally.length <= before[start + tally.length]) {
      own.used++;
      tally.matches++;
    }
  });
}

/** Scores keywords on an alignment that is already made, by words or mixed units, and with the same normaliser. */
export function keywordsIn(alignment: ErrorAlignment, options: KeywordOptions): KeywordScore {
  const given = Array.isArray(options.keywords) ? checkLines('keywords', options.keywords) : [];
  const list = given.filter((keyword) => /\S/.test(keyword));
  if (list.length === 0) throw invalidOption(`${option('keywords')} must list at least one word or phrase`);
  const numbers = new Map(alignment.words.map((word, number) => [word, number]));
  const unit = alignment.unit === 'mixed' ? 'mixed' : 'word';
  const root: Trie = {};
  const tallies = normalizeLines(list, options.normalize ?? 'basic', unit).flatMap((phrase, i) => {
    const words = phrase ? phrase.split(' ') : [];
    let node = root;
    for (const word of words) {
      const number = numbers.get(word) ?? numbers.set(word, numbers.size).size - 1;
      const next = (node.next ??= new Map<number, Trie>());
      node = next.get(number) ?? next.set(number, {}).get(number)!;
    }
    if (node.tally) return [];
    return (node.tally = {
      keyword: list[i],
      length: words.length,
      matches: 0,
      inReference: 0,
      inHypothesis: 0,
    });
  });
  for (let line = 0; line < alignment.rows.length / alignment.width; line++)
    countLine(root, alignment.line(line));
  const each = tallies.map(({ keyword, matches, inReference, inHypothesis }) => ({
    keyword,
    ...f1Score(matches, inReference, inHypothesis),
  }));
  return { ...poolF1(each), keywords: each, signature: alignment.signature };
}

export function keywords(input: ScoreInput & KeywordOptions): KeywordScore {
  const { references, hypothesis } = checkInput(input, KEYWORD_OPTIONS);
  const [normalize, unit] = [input.normalize ?? 'basic', chooseUnit(references[0])];
  return keywordsIn(errorAlignment({ reference: references, hypothesis, normalize, unit }), input);
}
