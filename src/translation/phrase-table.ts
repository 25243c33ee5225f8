import { type OptionTypes, invalidOption } from '../core/options.js';
import { EarshotError, quote } from '../core/errors.js';
import type { Bytes } from '../core/byte-reader.js';
import { damagedModel } from '../core/model-file.js';
import {
  LONGEST_PHRASE,
  MOST_FEATURES,
  type PhrasePair,
  readMoses,
  writeMoses,
} from '../formats/models/moses.js';
import { inPieces } from '../formats/results/tables.js';
import { ALIGN_WORDS_OPTIONS, type ParallelText, checkParallelText, linksOf } from './alignment.js';
import { EXTRACTION_OPTIONS, type ExtractionOptions, extractPairs } from './extraction.js';
import { type Pairs, TableBuilder } from './table-builder.js';
import { checkParallel, encode, lineOf, toSequences } from '../lm/sequences.js';
import { escapeToken } from '../lm/tokens.js';
import { depthsOf, pathTo } from '../lm/trie.js';

/** Of a table's features, these first ones are log-probabilities. */
const PROBABILITIES = 4;

export interface ExtractionInput extends ParallelText, ExtractionOptions {
  /** As `alignWords` gives them, which is the default. */
  links?: readonly (readonly (readonly [number, number])[])[];
}

const EXTRACT_OPTIONS: OptionTypes<ExtractionInput> = {
  ...ALIGN_WORDS_OPTIONS,
  ...EXTRACTION_OPTIONS,
  links: 'object',
};

function rises(starts: Int32Array, last: number): boolean {
  for (let i = 1; i < starts.length; i++) if (starts[i] < starts[i - 1]) return false;
  return starts[0] === 0 && starts.at(-1) === last;
}

export class PhraseTable {
  /** The number of pairs, and of features for each. */
  readonly size: number;
  readonly width: number;
  /** Tokens in the longest source phrase. */
  readonly longest: number = 1;

  /** @internal */
  constructor(
    /** @internal */
    readonly pairs: Pairs,
  ) {
    const { sourceWords, targetWords, firstPairs, targets, width } = pairs;
    [this.size, this.width] = [targets.starts.length - 1, width];
    for (const depth of depthsOf(pairs, sourceWords.length, LONGEST_PHRASE))
      if (depth > this.longest) this.longest = depth;
    let valid =
      width <= MOST_FEATURES && rises(firstPairs, this.size) && rises(targets.starts, targets.ids.length);
    for (let at = 0; at < targets.ids.length; at++) valid &&= targets.ids[at] >>> 0 < targetWords.length;
    if (!valid) throw damagedModel('its phrase pairs are malformed');
  }

  /** Every pair that is consistent with the word alignment, with four scores and three count features. */
  static extract(input: ExtractionInput): PhraseTable {
    const { source, target, oneLanguage } = checkParallelText(input, EXTRACT_OPTIONS);
    if (input.links) checkParallel('the source', source, 'the alignment', input.links);
    const given = input.links?.map((links, line) => {
      const wrong = links.find(([i, j]) => source[line][i] === undefined || target[line][j] === undefined);
      if (wrong)
        throw new EarshotError(
          `line ${line + 1} has the link ${quote(wrong)}, which is outside it; count places from 0`,
        );
      return links.flat();
    });
    const links = given ? toSequences(given, (place) => place) : linksOf(source, target, oneLanguage);
    return new PhraseTable(extractPairs(encode(source), encode(target), links, input));
  }

  static fromMoses(bytes: Bytes): PhraseTable {
    return PhraseTable.of(readMoses(bytes));
  }

  private static of(pairs: Iterable<PhrasePair>): PhraseTable {
    return new PhraseTable(
      TableBuilder.build((builder) => {
        for (const { source, target, features } of pairs)
          builder.add(source.map(escapeToken), target.map(escapeToken), features);
      }),
    );
  }

  /** The file's text, in pieces. */
  toMoses(): Generator<string> {
    return inPieces(writeMoses(this));
  }

  private pairsAt(node: number): PhrasePair[] {
    const { sourceWords, targetWords, firstPairs, targets, features, width } = this.pairs;
    const source = pathTo(this.pairs, node).map((id) => sourceWords[id]);
    const pairs: PhrasePair[] = [];
    for (let pair = firstPairs[node]; pair < firstPairs[node + 1]; pair++) {
      const target = [...lineOf(targets, pair)].map((id) => targetWords[id]);
      pairs.push({ source, target, features: [...features.subarray(pair * width, (pair + 1) * width)] });
    }
    return pairs;
  }

  *[Symbol.iterator](): Generator<PhrasePair, void> {
    for (let node = 1; node < this.pairs.parents.length; node++) yield* this.pairsAt(node);
  }

  /** The translation paper's two tables: every pair of both, with one more feature that is 1 for the first's. */
  static twoTables(first: PhraseTable, second: PhraseTable): PhraseTable {
    if (first.size > 0 && second.size > 0 && first.width !== second.width)
      throw new EarshotError(
        `the tables have ${first.width} and ${second.width} scores a pair; give them the same`,
      );
    function* marked(): Generator<PhrasePair> {
      for (const [i, table] of [first, second].entries())
        for (const pair of table) yield { ...pair, features: [...pair.features, 1 - i] };
    }
    return PhraseTable.of(marked());
  }

  /** The translation paper's union. A pair in both has its probabilities interpolated, and the greater of its other features. */
  static union(first: PhraseTable, second: PhraseTable, firstShare = 0.5): PhraseTable {
    if (!(firstShare > 0 && firstShare < 1))
      throw invalidOption(`the first table's share must lie between 0 and 1, not ${quote(firstShare)}`);
    const both = PhraseTable.twoTables(first, second);
    const join = (own: number, other: number, i: number): number =>
      i < PROBABILITIES
        ? Math.log(firstShare * Math.exp(own) + (1 - firstShare) * Math.exp(other))
        : Math.max(own, other);
    function* joined(): Generator<PhrasePair> {
      for (let node = 1; node < both.pairs.parents.length; node++) {
        const byTarget = new Map<string, PhrasePair>();
        for (const pair of both.pairsAt(node)) {
          pair.features.pop();
          const own = byTarget.get(pair.target.join(' '));
          if (own) own.features = own.features.map((value, i) => join(value, pair.features[i], i));
          else byTarget.set(pair.target.join(' '), pair);
        }
        yield* byTarget.values();
      }
    }
    return PhraseTable.of(joined());
  }
}
