// chrF2 (Popović 2015), equal to sacreBLEU's: character n-grams to order 6, without white space.

import type { OptionTypes } from '../core/options.js';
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
/** For each order: the hypothesis' n-grams, the reference's, and the matches. */
const WIDTH = 18;
/** Recall weighs β² = 4 times as much as precision. */
const RECALL_WEIGHT = 4;

export interface ChrfOptions {
  lowercase?: boolean;
}

export const CHRF_OPTIONS: OptionTypes<ScoreInput & ChrfOptions> = { ...SCORE_OPTIONS, lowercase: 'boolean' };

export interface ChrfScore {
  /** 0 to 100. */
  score: number;
  signature: string;
}

function scoreSums(sums: Float64Array): number {
  let [precision, recall, orders] = [0, 0, 0];
  for (let at = 0; at < WIDTH; at += 3) {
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
  const rows = new Float64Array(hypothesis.length * WIDTH);
  textModule().borrow((workspace) => {
    const lexicon = new Lexicon(workspace);
    const [own, ...others] = [hypothesis, ...references].map((lines) =>
      lexicon.encode(
        input.lowercase ? lines.map((line) => line.toLowerCase()) : lines,
        tokenizerScheme('char'),
      ),
    );
    const lengths = lineLengths(workspace, own);
    const best = new Float64Array(lengths.length).fill(-1);
    const row = new Float64Array(WIDTH);
    // Each line counts against the one reference that scores it best.
    for (const other of others) {
      const matches = countMatches(workspace, own, [other], ORDERS);
      lineLengths(workspace, other).forEach((length, line) => {
        for (let order = 0; order < ORDERS; order++) {
          row[3 * order] = length > order ? Math.max(0, lengths[line] - order) : 0;
          row[3 * order + 1] = Math.max(0, length - order);
          row[3 * order + 2] = matches[line * ORDERS + order];
        }
        const score = scoreSums(row);
        if (score > best[line]) rows.set(row, line * WIDTH);
        best[line] = Math.max(best[line], score);
      });
    }
  });
  const signature = signatureOf({
    nrefs: references.length,
    case: input.lowercase ? 'lc' : 'mixed',
    eff: true,
    nc: ORDERS,
    nw: 0,
    space: false,
  });
  return { rows, width: WIDTH, score: scoreSums, signature };
}

export function chrf(input: ScoreInput & ChrfOptions): ChrfScore {
  const statistics = chrfStatistics(input);
  return { score: scoreSums(sumRows(statistics)), signature: statistics.signature };
}
