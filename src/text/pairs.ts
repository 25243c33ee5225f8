// Aligns each reference line with the hypothesis line beside it.

import type { TextWorkspace } from '../wasm/text.js';
import type { Pointer } from '../wasm/workspace.js';
import { Aligner, stripsOf } from './aligner.js';
import { Band } from './band.js';
import type { Encoded } from './lexicon.js';
import { Walker } from './walker.js';

/** Pairs of one strip by this many columns are done whole, many to a call. */
const WIDEST_SHORT = 1024;
/** Lines to a call, so that the engine can swap in optimised code between calls. */
export const LINES_A_CALL = 512;

type Words = Pick<Encoded, 'ids' | 'lines' | 'starts' | 'count' | 'lineCount'>;

export interface PairAlignment {
  /** For each reference word, its partner's place in the hypothesis line, or -1. */
  partners: Pointer;
  /** For each line: substitutions, deletions, insertions and reference words. */
  counts: Int32Array;
}

export function alignPairs(
  workspace: TextWorkspace,
  vocabulary: number,
  reference: Words,
  hypothesis: Words,
): PairAlignment {
  const { kernels } = workspace;
  const lines = reference.lineCount;
  const partners = workspace.allocate(4 * reference.count);
  const counts = workspace.allocate(16 * lines);
  const mark = workspace.top;
  const band = new Band(workspace, vocabulary, hypothesis.count);
  const walker = new Walker(band);
  const scratch = workspace.top;
  for (let line = 0; line < lines;) {
    workspace.top = scratch;
    band.allocateRecords(Math.min(WIDEST_SHORT, hypothesis.count));
    const end = Math.min(lines, line + LINES_A_CALL);
    line = kernels.alignShortPairs(
      band.strip,
      walker.frontier,
      reference.lines,
      hypothesis.lines,
      line,
      end,
      WIDEST_SHORT,
      partners,
    );
    if (line === end) continue;
    const [first, last] = workspace.integers(reference.starts + 4 * line, 2);
    const [from, to] = workspace.integers(hypothesis.starts + 4 * line++, 2);
    band.start(hypothesis.ids + 4 * from, to - from);
    new Aligner(band, walker).align(stripsOf(reference.ids + 4 * first, last - first, partners + 4 * first));
  }
  workspace.top = mark;
  kernels.countEdits(reference.lines, hypothesis.lines, lines, partners, counts);
  return { partners, counts: workspace.integers(counts, 4 * lines).slice() };
}

/** Calls `visit` with each step of an alignment, in order. A place is -1 on the side that has no word. */
export function eachStep(
  partners: Int32Array,
  hypothesisLength: number,
  visit: (reference: number, hypothesis: number) => void,
): void {
  let next = 0;
  for (let i = 0; i < partners.length; i++) {
    while (next < partners[i]) visit(-1, next++);
    visit(i, partners[i] < 0 ? -1 : next++);
  }
  while (next < hypothesisLength) visit(-1, next++);
}
