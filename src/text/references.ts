// Checks the lines that callers pass as references and hypotheses.

import { EarshotError, formatCount, quote } from '../core/errors.js';

/** One line, the lines of one reference, or one such array for each reference. */
export type References = string | readonly string[] | readonly (readonly string[])[];

const MOST_REFERENCES = 100;

export function checkLines(name: string, lines: string | readonly string[]): readonly string[] {
  if (typeof lines === 'string') return [lines];
  if (!Array.isArray(lines))
    throw new EarshotError(`${name} is missing; pass { reference, hypothesis }, each an array of lines`);
  const at = lines.findIndex((line) => typeof line !== 'string');
  if (at < 0) return lines;
  const mend = Array.isArray(lines[at])
    ? 'only `reference` may hold several arrays of lines'
    : "pass strings, and '' for an empty line";
  throw new EarshotError(
    `line ${at + 1} of ${name} is ${quote(JSON.stringify(lines[at]))}, not a string; ${mend}`,
  );
}

/** `checkLines`, for a call that would misread one string as a line. */
export function checkLineArray(name: string, lines: readonly string[]): readonly string[] {
  if (Array.isArray(lines)) return checkLines(name, lines);
  throw new EarshotError(`${name} is missing; pass an array of lines`);
}

function sharedWords(a: string, b: string): number {
  const [first, second] = [a, b].map((line) => new Set(line.toLowerCase().match(/\S+/g)));
  return [...first].filter((word) => second.has(word)).length / Math.max(1, first.size, second.size);
}

/** Versions of one sentence share more words than neighbouring sentences do. */
function looksTransposed(references: readonly (readonly string[])[]): boolean {
  if (references.length > MOST_REFERENCES) return true;
  if (references.length <= references[0].length || references[0].length < 2) return false;
  const mean = (measure: (i: number) => number): number =>
    references.reduce((sum, _, i) => sum + measure(i), 0) / references.length;
  const along = mean((i) => sharedWords(references[i][0], references[i][1]));
  return along > 0.25 && along > 2 * mean((i) => sharedWords(references[i][0], references.at(i - 1)![0]));
}

/** One array of lines for each reference. With `lineCount`, each must have that many. */
export function checkReferences(given: References, lineCount?: number): readonly (readonly string[])[] {
  const several = Array.isArray(given) && Array.isArray(given[0]);
  const references = several
    ? (given as string[][]).map((lines, i) => checkLines(`reference ${i + 1}`, lines))
    : [checkLines('reference', given as string[])];
  const wrong = references.findIndex((lines) => lines.length !== (lineCount ?? references[0].length));
  const transposed =
    lineCount === undefined
      ? wrong < 0 && looksTransposed(references)
      : wrong >= 0 && several && references.length === lineCount;
  if (transposed) {
    throw new EarshotError(
      'the references are the wrong way round: give one array of lines for each reference, not one array of references for each line',
    );
  }
  if (wrong < 0) return references;
  const other =
    lineCount === undefined
      ? `reference 1 has ${formatCount(references[0].length)}`
      : `the hypothesis has ${formatCount(lineCount)}`;
  throw new EarshotError(
    `${several ? `reference ${wrong + 1}` : 'the reference'} has ${formatCount(references[wrong].length)} lines, but ${other}; ${lineCount === undefined ? 'give them the same lines' : 'give them the same lines, or resegment first'}`,
  );
}

/** A blank line in any reference but the first means that it has no version of that line. The first's stands in. */
export function fillBlanks([first, ...others]: readonly (readonly string[])[]): (readonly string[])[] {
  return [first, ...others.map((lines) => lines.map((text, line) => (text.trim() ? text : first[line])))];
}
