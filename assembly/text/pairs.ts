// Aligns many short line pairs in one call, and counts what alignments hold.

import { Span } from '../span';
import { STRIP_ROWS, Strip, recordStrip } from './strip';
import { Frontier, walk } from './walk';

/** Words, and how many come before each line and after the last. */
@unmanaged
export class Lines {
  ids: Span<i32>;
  starts: Span<i32>;

  @inline words(line: i32): Span<i32> {
    return this.ids.from(this.starts[line]);
  }

  @inline length(line: i32): i32 {
    return this.starts[line + 1] - this.starts[line];
  }
}

/**
 * Writes each reference word's partner within its hypothesis line, or -1. Stops at, and returns, the
 * first line that needs more than one strip or than `widest` columns.
 */
export function alignShortPairs(
  strip: Strip,
  frontier: Frontier,
  reference: Lines,
  hypothesis: Lines,
  from: i32,
  to: i32,
  widest: i32,
  partners: Span<i32>,
): i32 {
  for (let line = from; line < to; line++) {
    strip.height = reference.length(line);
    strip.right = hypothesis.length(line);
    if (strip.height > STRIP_ROWS || strip.right > widest) return line;
    strip.left = 0;
    strip.reference = reference.words(line);
    strip.hypothesis = hypothesis.words(line);
    strip.steps.fill(0, strip.right + 1);
    recordStrip(strip);
    frontier.count = frontier.width = 1;
    frontier.cells[0] = i32x4(strip.right, 0, 0, 0);
    walk(strip, frontier, strip.height, 0, partners.from(reference.starts[line]));
  }
  return to;
}

/** Four counts for each line: substitutions, deletions, insertions and reference words. */
export function countEdits(
  reference: Lines,
  hypothesis: Lines,
  lines: i32,
  partners: Span<i32>,
  counts: Span<i32>,
): void {
  for (let line = 0; line < lines; line++) {
    const own = partners.from(reference.starts[line]);
    const words = reference.words(line);
    const others = hypothesis.words(line);
    const length = reference.length(line);
    let paired = 0;
    let changed = 0;
    for (let i = 0; i < length; i++) {
      if (own[i] < 0) continue;
      paired++;
      changed += <i32>(words[i] != others[own[i]]);
    }
    counts.setVector(4 * line, i32x4(changed, length - paired, hypothesis.length(line) - paired, length));
  }
}
