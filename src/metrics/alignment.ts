// Aligns each hypothesis line with the reference line that fits it best. Error rates, punctuation and keywords
// are all read from this alignment.

import { type Edit, editOf } from '../text/edit-distance.js';
import { type Encoded, Lexicon, lineStarts, splitLines } from '../text/lexicon.js';
import { alignPairs, eachStep } from '../text/pairs.js';
import type { Scheme } from '../text/scheme.js';
import { type TextWorkspace, textModule } from '../wasm/text.js';

/** A line's counts: substitutions, deletions, insertions and reference words. */
export const ERROR_WIDTH = 4;

export interface Texts {
  hypothesis: readonly string[];
  references: readonly (readonly string[])[];
  scheme: Scheme;
}

export interface LineAlignment {
  /** Which reference the line counts against. */
  chosen: number;
  /** The word numbers of each side. */
  reference: Int32Array;
  hypothesis: Int32Array;
  /** For each reference word, its partner's place in the hypothesis line, or -1. */
  partners: Int32Array;
}

/** It owns its arrays, and makes objects only for the lines that are asked for. */
export interface Alignment {
  /** `ERROR_WIDTH` counts for each line. */
  rows: Float64Array;
  /** Each word, by its number. Numbers start from 1. */
  words: string[];
  line(line: number): LineAlignment;
  /** If tracked: the start and end of each word of a line, counted in all its side's lines run together. */
  spans(line: number): { reference: Int32Array; hypothesis: Int32Array };
}

function alignIn(
  workspace: TextWorkspace,
  { hypothesis, references, scheme }: Texts,
  tracked: boolean,
): { lexicon: Lexicon; sides: Encoded[]; partners: number[]; rows: Float64Array; chosen: Uint32Array } {
  const lexicon = new Lexicon(workspace);
  const sides = [hypothesis, ...references].map((lines) =>
    lexicon.number(splitLines(workspace, lines, scheme, tracked)),
  );
  const aligned = sides.slice(1).map((other) => alignPairs(workspace, lexicon.size, other, sides[0]));
  // Each line counts against the first reference with the fewest errors.
  const rows = new Float64Array(aligned[0].counts);
  const chosen = new Uint32Array(hypothesis.length);
  for (let r = 1; r < aligned.length; r++) {
    const { counts } = aligned[r];
    for (let line = 0, at = 0; at < rows.length; line++, at += ERROR_WIDTH) {
      if (counts[at] + counts[at + 1] + counts[at + 2] >= rows[at] + rows[at + 1] + rows[at + 2]) continue;
      rows.set(counts.subarray(at, at + ERROR_WIDTH), at);
      chosen[line] = r;
    }
  }
  return { lexicon, sides, partners: aligned.map(({ partners }) => partners), rows, chosen };
}

/** Only the counts, which saves copying the alignment. */
export function countErrors(texts: Texts): Float64Array {
  return textModule().borrow((workspace) => alignIn(workspace, texts, false).rows);
}

export function alignTexts(texts: Texts, tracked = false): Alignment {
  return textModule().borrow((workspace) => {
    const { lexicon, sides, partners, rows, chosen } = alignIn(workspace, texts, tracked);
    const copy = (pointer: number, count: number): Int32Array => workspace.integers(pointer, count).slice();
    const starts = sides.map((side) => lineStarts(workspace, side));
    const ids = sides.map((side) => copy(side.ids, side.count));
    const spans = sides.map((side) => copy(side.spans, tracked ? 2 * side.count : 0));
    const partnersOf = partners.map((pointer, r) => copy(pointer, sides[r + 1].count));
    const part = (values: Int32Array, side: number, line: number, each = 1): Int32Array =>
      values.subarray(each * starts[side][line], each * starts[side][line + 1]);
    return {
      rows,
      words: lexicon.words(),
      line: (line) => ({
        chosen: chosen[line],
        reference: part(ids[chosen[line] + 1], chosen[line] + 1, line),
        hypothesis: part(ids[0], 0, line),
        partners: part(partnersOf[chosen[line]], chosen[line] + 1, line),
      }),
      spans: (line) => ({
        reference: part(spans[chosen[line] + 1], chosen[line] + 1, line, 2),
        hypothesis: part(spans[0], 0, line, 2),
      }),
    };
  });
}

/** Calls `visit` with the word numbers of each step of a line's alignment; 0 on the side that has no word. */
export function eachPair(
  { reference, hypothesis, partners }: LineAlignment,
  visit: (reference: number, hypothesis: number) => void,
): void {
  eachStep(partners, hypothesis.length, (i, j) => visit(i < 0 ? 0 : reference[i], j < 0 ? 0 : hypothesis[j]));
}

function editBetween({ words }: Alignment, reference: number, hypothesis: number): Edit<string> {
  return editOf(reference ? words[reference] : undefined, hypothesis ? words[hypothesis] : undefined);
}

export function editsOf(alignment: Alignment, line: number): Edit<string>[] {
  const edits: Edit<string>[] = [];
  eachPair(alignment.line(line), (a, b) => edits.push(editBetween(alignment, a, b)));
  return edits;
}

/** The `most` commonest errors. */
export function confusionsOf(alignment: Alignment, most: number): (Edit<string> & { count: number })[] {
  const base = alignment.words.length;
  const counts = new Map<number, number>();
  const { rows } = alignment;
  for (let line = 0, at = 0; at < rows.length; line++, at += ERROR_WIDTH) {
    if (rows[at] + rows[at + 1] + rows[at + 2] === 0) continue;
    const { reference, hypothesis, partners } = alignment.line(line);
    eachStep(partners, hypothesis.length, (i, j) => {
      const a = i < 0 ? 0 : reference[i];
      const b = j < 0 ? 0 : hypothesis[j];
      if (a !== b) counts.set(a * base + b, (counts.get(a * base + b) ?? 0) + 1);
    });
  }
  return [...counts]
    .toSorted((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([key, count]) => ({ ...editBetween(alignment, Math.floor(key / base), key % base), count }));
}
