// chrF2 (Popović 2015), equal to sacreBLEU's: character n-grams to order 6, without white space.
// chrF++ (Popović 2017) adds word n-grams to order 2.

import { type OptionTypes, checkInteger } from '../core/options.js';
import { Lexicon } from '../text/lexicon.js';
import { textModule } from '../wasm/text.js';
import { countMatches, lineLengths } from './ngrams.js';
import {
  SCORE_OPTIONS,
  type ScoreInput,
  type Statistics,
  checkInput,
  signatureOf,
  sumRows,
} from './statistics.js';
import { tokenizerScheme } from './tokenizers.js';

const ORDERS = 6;
/** Recall weighs β² = 4 times as much as precision. */
const RECALL_WEIGHT = 4;

const MARK = '[!-/:-@[-`{-~]';
/** Python's white space. */
const SPACES = '\\p{White_Space}\\x1c-\\x1f';
/** An ASCII mark that ends a word, or else one that starts it. */
const OUTER_MARK = /* @__PURE__ */ new RegExp(
  `${MARK}(?![^${SPACES}])|(?<![^${SPACES}])${MARK}(?![^${SPACES}]*${MARK}(?![^${SPACES}]))`,
  'gu',
);

export interface ChrfOptions {
  /** The longest word n-grams. Default 0; 2 gives chrF++. */
  wordOrder?: number;
  lowercase?: boolean;
}

export const CHRF_OPTIONS: OptionTypes<ScoreInput & ChrfOptions> = {
  ...SCORE_OPTIONS,
  lowercase: 'boolean',
  wordOrder: 'number',
};

export interface ChrfScore {
  /** 0 to 100. */
  score: number;
  signature: string;
}

/** For each order of characters, then of words: the hypothesis' n-grams, the reference's, and the matches. */
function scoreSums(sums: Float64Array): number {
  let [precision, recall, orders] = [0, 0, 0];
  for (let at = 0; at < sums.length; at += 3) {
    if (sums[at] === 0 || sums[at + 1] === 0) continue;
    precision += sums[at + 2] / sums[at];
    recall += sums[at + 2] / sums[at + 1];
    orders++;
  }
  if (precision === 0) return 0;
  [precision, recall] = [precision / orders, recall / orders];
  return 100 * (((1 + RECALL_WEIGHT) * precision * recall) / (RECALL_WEIGHT * precision + recall));
}

export function chrfStatistics(input: ScoreInput & ChrfOptions): Statistics & { signature: string } {
  const { references, hypothesis } = checkInput(input, CHRF_OPTIONS);
  const wordOrder = checkInteger('wordOrder', input.wordOrder ?? 0, 0, ORDERS);
  const width = 3 * (ORDERS + wordOrder);
  const rows = new Float64Array(hypothesis.length * width);
  const texts = [hypothesis, ...references].map((lines) =>
    input.lowercase ? lines.map((line) => line.toLowerCase()) : lines,
  );
  textModule().borrow((workspace) => {
    const lexicon = new Lexicon(workspace);
    const levels = [
      { orders: ORDERS, sides: texts.map((lines) => lexicon.encode(lines, tokenizerScheme('char'))) },
    ];
    if (wordOrder > 0) {
      const split = texts.map((lines) => lines.map((line) => line.replace(OUTER_MARK, ' $& ')));
      levels.push({
        orders: wordOrder,
        sides: split.map((lines) => lexicon.encode(lines, tokenizerScheme('none'))),
      });
    }
    const best = new Float64Array(hypothesis.length).fill(-1);
    const row = new Float64Array(width);
    // Each line counts against the one reference that scores it best.
    for (let r = 1; r < texts.length; r++) {
      const counts = levels.map(({ orders, sides }) => ({
        orders,
        matches: countMatches(workspace, sides[0], [sides[r]], orders),
        own: lineLengths(workspace, sides[0]),
        other: lineLengths(workspace, sides[r]),
      }));
      for (let line = 0; line < best.length; line++) {
        let at = 0;
        for (const { orders, matches, own, other } of counts) {
          for (let order = 0; order < orders; order++) {
            row[at++] = other[line] > order ? Math.max(0, own[line] - order) : 0;
            row[at++] = Math.max(0, other[line] - order);
            row[at++] = matches[line * orders + order];
          }
        }
        const score = scoreSums(row);
        if (score > best[line]) rows.set(row, line * width);
        best[line] = Math.max(best[line], score);
      }
    }
  });
  const signature = signatureOf({
    nrefs: references.length,
    case: input.lowercase ? 'lc' : 'mixed',
    eff: true,
    nc: ORDERS,
    nw: wordOrder,
    space: false,
  });
  return { rows, width, score: scoreSums, signature };
}

export function chrf(input: ScoreInput & ChrfOptions): ChrfScore {
  const statistics = chrfStatistics(input);
  return { score: scoreSums(sumRows(statistics)), signature: statistics.signature };
}
