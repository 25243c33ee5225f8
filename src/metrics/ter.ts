// Translation edit rate, equal to sacreBLEU's.

import { formatCount } from '../core/errors.js';
import { type OptionTypes, invalidOption, option } from '../core/options.js';
import { Lexicon, splitAgain, splitLines } from '../text/lexicon.js';
import { LINES_A_CALL } from '../text/pairs.js';
import { type References, checkReferences } from '../text/references.js';
import { mixedWords } from '../text/words.js';
import type { Ref } from '../wasm/struct.js';
import { BeamStruct, ShifterStruct, type TextWorkspace, textModule } from '../wasm/text.js';
import type { Pointer } from '../wasm/workspace.js';
import { lineLengths, longestLine } from './ngrams.js';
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
  type TercomOptions,
  takesCharacters,
  tercomScheme,
  unescapeSgml,
} from './tokenizers.js';

/** Past this many words in a line, sacreBLEU's beam loses the alignment. docs/scores.md has the measurements. */
const LONGEST_LINE = 1000;

/** For text without spaces, `normalized` and `asianSupport` are true by default. */
export interface TerOptions extends TercomOptions, ScriptOptions {
  /** As in BLEU and chrF, but true by default. */
  lowercase?: boolean;
  /** sacreBLEU's name for `lowercase: false`. */
  caseSensitive?: boolean;
}

export const TER_OPTIONS: OptionTypes<ScoreInput & TerOptions> = {
  ...SCORE_OPTIONS,
  ...SCRIPT_OPTIONS,
  lowercase: 'boolean',
  caseSensitive: 'boolean',
  normalized: 'boolean',
  noPunct: 'boolean',
  asianSupport: 'boolean',
};

export interface TerScore {
  /** Edits for 100 reference words. */
  score: number;
  signature: string;
  edits: number;
  /** With several references, the mean of their lengths. */
  referenceLength: number;
}

function allocateShifter(workspace: TextWorkspace, longest: number): Ref<'Shifter'> {
  const cells = (): Pointer => workspace.allocate(4 * workspace.kernels.beamCells(longest, longest));
  const words = (): Pointer => workspace.allocate(4 * (longest + 1));
  return ShifterStruct.create(workspace, {
    beam: BeamStruct.create(workspace, {
      rows: cells(),
      trialRows: cells(),
      reference: 0,
      referenceLength: 0,
      length: 0,
      halfWidth: 0,
      stride: 0,
    }),
    words: words(),
    trial: words(),
    best: words(),
    partners: words(),
    nextWrong: words(),
    nextWrongInReference: words(),
    trials: 0,
    gain: 0,
    length: 0,
    start: 0,
    target: 0,
  });
}

function scoreSums([edits, length]: Float64Array): number {
  return 100 * (length > 0 ? edits / length : Math.min(edits, 1));
}

export function terStatistics(input: ScoreInput & TerOptions): Statistics & { signature: string } {
  const { references, hypothesis } = checkInput(input, TER_OPTIONS);
  const caseSensitive = input.caseSensitive ?? input.lowercase === false;
  if (caseSensitive === input.lowercase)
    throw invalidOption(
      `${option('lowercase', caseSensitive)} contradicts ${option('caseSensitive', caseSensitive)}; give one`,
    );
  const unspaced = input.normalized !== false && takesCharacters(references[0], input);
  const [normalized, asianSupport] = [input.normalized ?? unspaced, input.asianSupport ?? unspaced];
  const scheme = tercomScheme({ normalized, asianSupport, noPunct: input.noPunct });
  const prepare = (line: string): string => {
    const cased = caseSensitive ? line : line.toLowerCase();
    return normalized ? unescapeSgml(cased, '\n-') : cased;
  };
  const lines = hypothesis.length;
  const rows = new Float64Array(2 * lines);
  textModule().borrow((workspace) => {
    const lexicon = new Lexicon(workspace);
    const own = lexicon.encode(hypothesis.map(prepare), scheme);
    const edits = workspace.put(new Int32Array(lines).fill(2 ** 31 - 1));
    for (const reference of references) {
      const split = splitLines(workspace, reference.map(prepare), scheme);
      // sacreBLEU tokenises references twice, which splits the 's from "it's." there and not in the hypothesis.
      const other = lexicon.number(normalized ? splitAgain(workspace, split, scheme) : split);
      const shifter = allocateShifter(
        workspace,
        Math.max(longestLine(workspace, own), longestLine(workspace, other)),
      );
      for (let line = 0; line < lines; line += LINES_A_CALL) {
        workspace.kernels.countTerEdits(
          shifter,
          own.lines,
          other.lines,
          line,
          Math.min(lines, line + LINES_A_CALL),
          edits,
        );
      }
      lineLengths(workspace, other).forEach((length, line) => (rows[2 * line + 1] += length));
    }
    for (let line = 0; line < lines; line++) {
      rows[2 * line] = workspace.i32[edits / 4 + line];
      rows[2 * line + 1] /= references.length;
    }
  });
  const signature = signatureOf({
    nrefs: references.length,
    case: caseSensitive ? 'mixed' : 'lc',
    tok: 'tercom',
    norm: normalized,
    punct: !input.noPunct,
    asian: asianSupport,
  });
  return { rows, width: 2, score: scoreSums, signature };
}

/** Why TER would mislead on these references, if it would: a tenth or more of their words are in very long lines. */
export function whyNotTer(reference: References): string | undefined {
  const [lines] = checkReferences(reference);
  if (lines.every((line) => line.length <= LONGEST_LINE)) return undefined;
  const lengths = textModule().borrow((workspace) =>
    lineLengths(workspace, splitLines(workspace, lines, mixedWords())),
  );
  const sum = (values: Int32Array): number => values.reduce((a, b) => a + b, 0);
  const long = lengths.filter((length) => length > LONGEST_LINE);
  if (long.length === 0 || 10 * sum(long) < sum(lengths)) return undefined;
  const longest = formatCount(long.reduce((a, b) => Math.max(a, b)));
  return `lines have up to ${longest} words, and past ${formatCount(LONGEST_LINE)} sacreBLEU's TER loses the alignment and comes out too high`;
}

export function ter(input: ScoreInput & TerOptions): TerScore {
  const statistics = terStatistics(input);
  const sums = sumRows(statistics);
  return {
    score: scoreSums(sums),
    signature: statistics.signature,
    edits: sums[0],
    referenceLength: sums[1],
  };
}
