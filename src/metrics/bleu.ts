// BLEU (Papineni et al. 2002), equal to sacreBLEU's.

import { type OptionTypes, checkChoice } from '../core/options.js';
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
import {
  SCRIPT_OPTIONS,
  type ScriptOptions,
  TOKENIZERS,
  type Tokenizer,
  chooseTokenizer,
  tokenizerScheme,
  unescapeSgml,
} from './tokenizers.js';

const ORDERS = 4;
/** A line's counts: both lengths, the matches of each order, and the n-grams of each order. */
const [MATCHES, TOTALS, WIDTH] = [2, 6, 10];

export const SMOOTHINGS = ['exp', 'none', 'floor', 'add-k'] as const;

export interface BleuOptions extends ScriptOptions {
  lowercase?: boolean;
  /** Default '13a', or 'zh' or 'char' for text without spaces. */
  tokenize?: Tokenizer;
  /** What stands in for no matches of an order. Default 'exp'. */
  smooth?: (typeof SMOOTHINGS)[number];
  /** Leaves out orders longer than the hypothesis, as sentence-level BLEU should. */
  effectiveOrder?: boolean;
}

export const BLEU_OPTIONS: OptionTypes<ScoreInput & BleuOptions> = {
  ...SCORE_OPTIONS,
  ...SCRIPT_OPTIONS,
  lowercase: 'boolean',
  tokenize: 'string',
  smooth: 'string',
  effectiveOrder: 'boolean',
};

export interface BleuScore {
  /** 0 to 100. */
  score: number;
  signature: string;
  /** For orders 1 to 4; precisions in percent. */
  precisions: number[];
  matches: number[];
  totals: number[];
  brevityPenalty: number;
  hypothesisLength: number;
  referenceLength: number;
}

function scoreSums(sums: Float64Array, options: BleuOptions): Omit<BleuScore, 'signature'> {
  const smooth = options.smooth ?? 'exp';
  const [hypothesisLength, referenceLength] = sums;
  const [matches, totals] = [[...sums.subarray(MATCHES, TOTALS)], [...sums.subarray(TOTALS)]];
  const brevityPenalty =
    hypothesisLength < referenceLength ? Math.exp(1 - referenceLength / hypothesisLength) : 1;
  let halvings = 0;
  const precisions = matches.map((count, order) => {
    const added = Number(smooth === 'add-k' && order > 0);
    const standIn = (): number => (smooth === 'exp' ? 0.5 ** ++halvings : smooth === 'floor' ? 0.1 : 0);
    return matches[0] && totals[order] + added
      ? (100 * (count + added || standIn())) / (totals[order] + added)
      : 0;
  });
  const counted = precisions.filter(
    (_, order) => !options.effectiveOrder || smooth === 'add-k' || order === 0 || totals[order] > 0,
  );
  const score =
    brevityPenalty *
    Math.exp(counted.reduce((sum, precision) => sum + Math.log(precision), 0) / counted.length);
  return { score, precisions, matches, totals, brevityPenalty, hypothesisLength, referenceLength };
}

export function bleuStatistics(input: ScoreInput & BleuOptions): Statistics & { signature: string } {
  const { references, hypothesis } = checkInput(input, BLEU_OPTIONS);
  const tokenize = checkChoice(
    'tokenize',
    input.tokenize ?? chooseTokenizer(references[0], input),
    TOKENIZERS,
  );
  const smooth = checkChoice('smooth', input.smooth ?? 'exp', SMOOTHINGS);
  const prepare = (line: string): string => {
    const cased = input.lowercase ? line.toLowerCase() : line;
    return tokenize === '13a'
      ? unescapeSgml(cased.includes('<') ? cased.replaceAll('<skipped>', '') : cased, '-\n')
      : cased;
  };
  const rows = new Float64Array(hypothesis.length * WIDTH);
  textModule().borrow((workspace) => {
    const lexicon = new Lexicon(workspace);
    const [own, ...others] = [hypothesis, ...references].map((lines) =>
      lexicon.encode(lines.map(prepare), tokenizerScheme(tokenize)),
    );
    const matches = countMatches(workspace, own, others, ORDERS);
    const [lengths, ...referenceLengths] = [own, ...others].map((text) => lineLengths(workspace, text));
    for (let line = 0; line < lengths.length; line++) {
      const length = lengths[line];
      // The reference nearest in length counts; of two as near, the shorter.
      let nearest = referenceLengths[0][line];
      for (let r = 1; r < others.length; r++) {
        const other = referenceLengths[r][line];
        if ((Math.abs(other - length) - Math.abs(nearest - length) || other - nearest) < 0) nearest = other;
      }
      rows[line * WIDTH] = length;
      rows[line * WIDTH + 1] = nearest;
      for (let order = 0; order < ORDERS; order++) {
        rows[line * WIDTH + MATCHES + order] = matches[line * ORDERS + order];
        rows[line * WIDTH + TOTALS + order] = Math.max(0, length - order);
      }
    }
  });
  const signature = signatureOf({
    nrefs: references.length,
    case: input.lowercase ? 'lc' : 'mixed',
    eff: Boolean(input.effectiveOrder),
    tok: tokenize,
    smooth: { exp: 'exp', none: 'none', floor: 'floor[0.10]', 'add-k': 'add-k[1.00]' }[smooth],
  });
  return { rows, width: WIDTH, score: (sums) => scoreSums(sums, input).score, signature };
}

export function bleu(input: ScoreInput & BleuOptions): BleuScore {
  const statistics = bleuStatistics(input);
  return { ...scoreSums(sumRows(statistics), input), signature: statistics.signature };
}
