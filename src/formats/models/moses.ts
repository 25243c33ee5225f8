// Moses' phrase tables as text: `source ||| target ||| scores`, and perhaps more fields, which are not needed.

import { EarshotError, quote } from '../../core/errors.js';
import type { Bytes } from '../../core/byte-reader.js';
import { readLines } from '../lines.js';
import { parseNumber } from '../numbers.js';
import { lineError } from '../table.js';

export const [LONGEST_PHRASE, MOST_FEATURES] = [20, 64];
/** As in Moses, which floors a score's logarithm here. */
const LOG_FLOOR = -100;

export interface PhrasePair {
  source: string[];
  target: string[];
  /** The natural logarithms of the scores. */
  features: number[];
}

export function* readMoses(input: Bytes): Generator<PhrasePair, void> {
  let [line, width] = [0, 0];
  for (const text of readLines(input)) {
    line++;
    if (!text.trim()) continue;
    const [source, target, cells] = text
      .normalize()
      .split('|||', 3)
      .map((part): string[] => part.match(/[^ \t]+/g) ?? []);
    if (!cells?.length || source.length === 0)
      throw lineError(line, `is ${quote(text)}; a phrase pair is "source ||| target ||| scores"`);
    if (source.length > LONGEST_PHRASE || cells.length > MOST_FEATURES)
      throw lineError(
        line,
        `is too long; a pair has at most ${LONGEST_PHRASE} source words and ${MOST_FEATURES} scores`,
      );
    if (cells.length !== (width ||= cells.length))
      throw lineError(
        line,
        `has ${cells.length} scores, but the first pair has ${width}; give every pair as many`,
      );
    const features = cells.map((cell) => {
      const score = parseNumber(cell)!;
      if (score >= 0 && score < 1e30) return Math.max(Math.log(score), LOG_FLOOR);
      const mend =
        score < 0 ? 'give probabilities, not their logarithms' : 'give a probability, such as 0.25';
      throw lineError(line, `has the score ${quote(cell)}; ${mend}`);
    });
    yield { source, target, features };
  }
  if (width === 0) throw new EarshotError('it holds no phrase pairs; give one a line');
}

export function* writeMoses(pairs: Iterable<PhrasePair>): Generator<string> {
  for (const { source, target, features } of pairs)
    yield `${source.join(' ')} ||| ${target.join(' ')} ||| ${features.map((log) => Number(Math.exp(log).toPrecision(6))).join(' ')}\n`;
}
