// Re-segmentation (Matusov et al. 2005): cuts a recogniser's running text into the reference's lines.

import { EarshotError, formatCount, quote } from '../core/errors.js';
import { type OptionTypes, checkChoice, checkOptions } from '../core/options.js';
import { type References, checkReferences } from '../text/references.js';
import { UNITS, type Unit, lacksSpaces } from '../text/words.js';
import type { Progress } from '../core/types.js';
import { bestCut } from './best-cut.js';
import { groupBy } from './group-by.js';
import { type Details, type Hypothesis, Recognition } from './recognition.js';

export interface CutInput {
  reference: References;
  /** With `documents`: one for each, by id or in order of first appearance. */
  hypothesis:
    Hypothesis | readonly Hypothesis[] | Record<string, Hypothesis> | ReadonlyMap<string, Hypothesis>;
  /** The id of each reference line's document. Each document is cut by itself. */
  documents?: readonly string[];
  /** Default: 'word', or 'mixed' where the text lacks spaces. */
  unit?: Unit;
  /** In documents. */
  onProgress?: Progress;
}

const CUT_OPTIONS: OptionTypes<CutInput> = {
  reference: ['string', 'object'],
  hypothesis: ['string', 'object'],
  documents: 'object',
  unit: 'string',
  onProgress: 'function',
};

/** The arrays have an entry for each reference line. */
export interface Resegmented {
  segments: string[];
  /** The fewest possible, comparing words without case and punctuation. */
  errors: number;
  referenceWords: number;
  /** Errors over reference words, as a fraction. */
  wer: number;
  unit: Unit;
  segmentErrors: number[];
  segmentWords: number[];
  /** Which reference fitted best, from 0. */
  segmentReferences: number[];
  /** In seconds, if the hypothesis has times; null for an empty segment. */
  times?: ({ start: number; end: number } | null)[];
}

export function missingDocument(id: string): EarshotError {
  return new EarshotError(
    `document ${quote(id)} has no hypothesis; add one, which may be empty, or remove its reference lines`,
  );
}

function hypothesesOf({ hypothesis }: CutInput, ids: string[]): readonly Hypothesis[] {
  if (typeof hypothesis === 'string' || Array.isArray(hypothesis)) {
    const list: Hypothesis[] = typeof hypothesis === 'string' ? [hypothesis] : hypothesis;
    if (list.length === ids.length) return list;
    if (ids.length === 1) return [list as Hypothesis];
    throw new EarshotError(
      `there are ${formatCount(ids.length)} documents but ${formatCount(list.length)} hypotheses; give one for each, in order`,
    );
  }
  const byId = new Map(
    [...(hypothesis instanceof Map ? hypothesis : Object.entries(hypothesis ?? {}))].map(([id, text]) => [
      String(id),
      text,
    ]),
  );
  const list = ids.map((id) => {
    const text = byId.get(id);
    if (!byId.delete(id)) throw missingDocument(id);
    return text;
  });
  if (byId.size > 0)
    throw new EarshotError(
      `the hypothesis has a document ${quote([...byId.keys()][0])} that the reference lacks; remove it, or mend its id`,
    );
  return list;
}

function linesByDocument(documents: readonly string[], lines: number): Map<string, number[]> {
  if (documents.length !== lines) {
    throw new EarshotError(
      `there are ${formatCount(documents.length)} document ids for ${formatCount(lines)} reference lines; give one for each line`,
    );
  }
  return groupBy([...documents.keys()], (line) => String(documents[line]));
}

/** Cuts one document, and writes its segments to `lines` of the result. */
function cutDocument(
  references: readonly (readonly string[])[],
  recognition: Recognition,
  lines: readonly number[],
  result: Resegmented,
  details?: Details[],
): void {
  if (lines.length === 0) {
    if (recognition.text.trim())
      throw new EarshotError('the reference has no lines to put the hypothesis in; give at least one');
    return;
  }
  const cut = bestCut(
    references.map((all) => (lines.length === all.length ? all : lines.map((line) => all[line]))),
    recognition.text,
    result.unit,
  );
  let from = 0;
  const close = (line: number, to: number): void => {
    const start = recognition.skipSpace(from, to, 1);
    const end = recognition.skipSpace(to, start, -1);
    result.segments[line] = recognition.line(start, end, result.unit !== 'word');
    if (result.times) result.times[line] = recognition.times(start, end);
    if (details && result.times?.[line]) details[line] = recognition.details(start, end);
    from = to;
  };
  let open = -1;
  for (let i = 0; i < lines.length; i++) {
    if (cut.lasts[i] > 0) {
      if (open >= 0) close(lines[open], recognition.cutBetween(cut.lasts[open], cut.firsts[i]));
      open = i;
    }
    result.errors += result.segmentErrors[lines[i]] = cut.errors[i];
    result.referenceWords += result.segmentWords[lines[i]] = cut.referenceWords[i];
    result.segmentReferences[lines[i]] = cut.chosen[i];
  }
  // Punctuation with no word at all goes to the first line.
  close(lines[Math.max(open, 0)], recognition.text.length);
}

/**
 * Finds a cut with the fewest errors. Among those it takes the one with most cuts at the recogniser's own
 * sentence ends, and then gives words to the earlier line. `details` receives the words and speaker of each line.
 */
export function cutLines(input: CutInput, details?: Details[]): Resegmented {
  if (
    typeof input?.reference === 'string' &&
    Array.isArray(input.hypothesis) &&
    input.hypothesis.length > 1 &&
    typeof input.hypothesis[0] === 'string'
  ) {
    throw new EarshotError(
      'reference and hypothesis are the wrong way round: the reference is the array of lines',
    );
  }
  const given = checkReferences(input?.reference);
  checkOptions(input, CUT_OPTIONS);
  const [lines, ...others] = given;
  // A blank line in a further reference means that it has none for that line.
  const references = [
    lines,
    ...others.map((own) => own.map((text, line) => (text.trim() ? text : lines[line]))),
  ];
  const groups = input.documents
    ? linesByDocument(input.documents, lines.length)
    : new Map([['', lines.map((_, line) => line)]]);
  const hypotheses = input.documents
    ? hypothesesOf(input, [...groups.keys()])
    : [input.hypothesis as Hypothesis];
  const recognitions = hypotheses.map((hypothesis) => new Recognition(hypothesis));
  const unspaced = (): boolean => lacksSpaces(lines) || lacksSpaces(recognitions.map(({ text }) => text));
  const result: Resegmented = {
    segments: lines.map(() => ''),
    errors: 0,
    referenceWords: 0,
    wer: 0,
    unit: checkChoice('unit', input.unit ?? (unspaced() ? 'mixed' : 'word'), UNITS),
    segmentErrors: lines.map(() => 0),
    segmentWords: lines.map(() => 0),
    segmentReferences: lines.map(() => 0),
    ...(recognitions.some(({ hasTimes }) => hasTimes) && { times: lines.map(() => null) }),
  };
  for (const [i, own] of [...groups.values()].entries()) {
    cutDocument(references, recognitions[i], own, result, details);
    input.onProgress?.(i + 1, groups.size);
  }
  result.wer = result.errors / (result.referenceWords || 1);
  return result;
}
