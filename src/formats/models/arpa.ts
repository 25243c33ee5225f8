// The ARPA format of back-off language models.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import type { ByteReader, Bytes } from '../../core/byte-reader.js';
import { readLines } from '../lines.js';
import { formatFloat, parseNumber } from '../numbers.js';
import { lineError } from '../table.js';

export const MOST_ORDER = 9;

export interface ArpaEntry {
  words: string[];
  /** Logarithms to base 10. */
  probability: number;
  backoff: number;
}

/** -99 is the format's own stand-in for the logarithm of zero. */
function parseLog(cell?: string): number {
  return Math.max(parseNumber(cell ?? '') ?? NaN, -99);
}

function parseEntry(text: string, order: number, line: number): ArpaEntry {
  const cells = text.split(/[ \t]+/);
  const probability = parseLog(cells[0]);
  const backoff = cells.length === order + 2 ? parseLog(cells[order + 1]) : 0;
  if (cells.length > order && cells.length <= order + 2 && probability <= 1e-3 && backoff < 99)
    return { words: cells.slice(1, order + 1), probability, backoff };
  throw lineError(
    line,
    `is ${quote(text)}; a ${order}-gram has a log-probability, ${order} ${order > 1 ? 'words' : 'word'} and perhaps a back-off`,
  );
}

/** Each n-gram with the number of its line, lower orders first. */
export function* readArpa(input: Bytes | ByteReader): Generator<[ArpaEntry, number], void> {
  let counts: number[] | undefined;
  let [line, order, seen] = [0, 0, 0];
  for (const whole of readLines(input)) {
    line++;
    const text = whole.trim();
    if (!counts) counts = text.toLowerCase() === '\\data\\' ? [] : undefined;
    else if (text[0] === '\\') {
      if (order > 0 && seen !== counts[order - 1])
        throw lineError(
          line,
          `ends ${formatCount(seen)} ${order}-grams, but the header lists ${formatCount(counts[order - 1])}; mend the header`,
        );
      const wanted = order > 0 && order === counts.length ? '\\end\\' : `\\${order + 1}-grams:`;
      if (text.toLowerCase() !== wanted)
        throw lineError(line, `is ${quote(text)}, where ${wanted} should be; mend it, or the header`);
      if (wanted === '\\end\\') return;
      if (order >= counts.length)
        throw lineError(line, 'comes before any count; add lines such as "ngram 1=100" after \\data\\');
      [order, seen] = [order + 1, 0];
    } else if (text && order > 0) {
      seen++;
      yield [parseEntry(text, order, line), line];
    } else if (text) {
      const [, n, count] = /^ngram\s+(\d+)\s*=\s*(\d+)$/i.exec(text) ?? [];
      if (Number(n) !== counts.length + 1 || counts.length === MOST_ORDER)
        throw lineError(
          line,
          `is ${quote(text)}; the header lists "ngram N=COUNT" for each order from 1, up to ${MOST_ORDER}`,
        );
      counts.push(Number(count));
    }
  }
  throw new EarshotError(
    counts
      ? `it stops at line ${formatCount(line)}, before \\end\\; copy or write it again`
      : "it has no \\data\\ line, so it is no ARPA model; KenLM's binary files cannot be read",
  );
}

/** `counts` has the number of entries of each order, which come lower orders first. */
export function* writeArpa(counts: readonly number[], entries: Iterable<ArpaEntry>): Generator<string> {
  yield `\\data\\\n${counts.map((count, i) => `ngram ${i + 1}=${count}\n`).join('')}`;
  let order = 0;
  for (const { words, probability, backoff } of entries) {
    if (words.length > order) yield `\n\\${++order}-grams:\n`;
    yield `${formatFloat(probability)}\t${words.join(' ')}${order < counts.length ? `\t${formatFloat(backoff)}` : ''}\n`;
  }
  yield '\n\\end\\\n';
}
