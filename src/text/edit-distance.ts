// Word-level edit distance and alignment of two sequences.

import { type OptionTypes, checkOptions } from '../core/options.js';
import { EarshotError } from '../core/errors.js';
import { textModule } from '../wasm/text.js';
import { encodeNumbers } from './lexicon.js';
import { alignPairs, eachStep } from './pairs.js';
import { toNfc } from './words.js';

type Token = string | number;

/** Text, which is put in NFC and split at white space; or tokens, which are compared as they are. */
export interface SequencePair {
  reference: string | ArrayLike<Token>;
  hypothesis: string | ArrayLike<Token>;
}

const PAIR_OPTIONS: OptionTypes<SequencePair> = {
  reference: ['string', 'object'],
  hypothesis: ['string', 'object'],
};

export interface Edit<T = Token> {
  type: 'match' | 'substitution' | 'deletion' | 'insertion';
  /** Absent in an insertion. */
  reference?: T;
  /** Absent in a deletion. */
  hypothesis?: T;
}

export function editOf<T>(reference: T | undefined, hypothesis: T | undefined): Edit<T> {
  if (reference === undefined) return { type: 'insertion', hypothesis };
  if (hypothesis === undefined) return { type: 'deletion', reference };
  return { type: reference === hypothesis ? 'match' : 'substitution', reference, hypothesis };
}

function tokensOf(side: string | ArrayLike<Token>): ArrayLike<Token> {
  if (typeof side === 'string') return toNfc(side).match(/\P{White_Space}+/gu) ?? [];
  if (Array.isArray(side) || ArrayBuffer.isView(side)) return side as ArrayLike<Token>;
  throw new EarshotError('expected { reference, hypothesis }, each a string or an array of tokens');
}

function sidesOf(pair: SequencePair): [reference: ArrayLike<Token>, hypothesis: ArrayLike<Token>] {
  const [reference, hypothesis] = [tokensOf(pair?.reference), tokensOf(pair?.hypothesis)];
  checkOptions(pair, PAIR_OPTIONS);
  return [reference, hypothesis];
}

function alignTokens(
  reference: ArrayLike<Token>,
  hypothesis: ArrayLike<Token>,
): { distance: number; partners: Int32Array } {
  const numbers = new Map<Token, number>();
  return textModule().borrow((workspace) => {
    const [first, second] = [reference, hypothesis].map((tokens) => {
      const ids = new Int32Array(tokens.length);
      for (let i = 0; i < ids.length; i++)
        ids[i] = numbers.get(tokens[i]) ?? numbers.set(tokens[i], numbers.size + 1).size;
      return encodeNumbers(workspace, ids);
    });
    const { partners, counts } = alignPairs(workspace, numbers.size, first, second);
    return {
      distance: counts[0] + counts[1] + counts[2],
      partners: workspace.integers(partners, first.count).slice(),
    };
  });
}

/** The fewest substitutions, deletions and insertions that turn the reference into the hypothesis. */
export function editDistance(pair: SequencePair): number {
  return alignTokens(...sidesOf(pair)).distance;
}

/** One alignment with that many edits. */
export function align(pair: SequencePair): { distance: number; edits: Edit[] } {
  const [reference, hypothesis] = sidesOf(pair);
  const { distance, partners } = alignTokens(reference, hypothesis);
  const edits: Edit[] = [];
  eachStep(partners, hypothesis.length, (i, j) => edits.push(editOf(reference[i], hypothesis[j])));
  return { distance, edits };
}
