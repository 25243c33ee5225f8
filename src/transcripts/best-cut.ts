// The best cut of one hypothesis into one document's reference lines.

import { Aligner, type Stage, stripsOf } from '../text/aligner.js';
import { Band, STRIP_ROWS } from '../text/band.js';
import { type Encoded, Lexicon, lineStarts, splitLines } from '../text/lexicon.js';
import { alignPairs } from '../text/pairs.js';
import { Walker } from '../text/walker.js';
import { type Unit, foldedWords, toNfc } from '../text/words.js';
import { type TextWorkspace, textModule } from '../wasm/text.js';

export interface Cut {
  /** For each line, where the letters of its first word start and of its last word end; equal if it has none. */
  firsts: number[];
  lasts: number[];
  errors: number[];
  referenceWords: number[];
  /** The reference that each line is scored against. */
  chosen: number[];
}

function stagesOf(workspace: TextWorkspace, references: Encoded[], starts: Int32Array[]): Stage[] {
  const partners = workspace.allocate(4 * Math.max(...references.map(({ count }) => count)));
  const lines = references[0].lineCount;
  if (references.length === 1) {
    const strips = stripsOf(references[0].ids, references[0].count, partners);
    for (let line = lines - 1; line > 0; line--)
      strips[Math.floor(starts[0][line] / STRIP_ROWS)].cuts.push(starts[0][line] % STRIP_ROWS);
    return strips;
  }
  const boundary: Stage = { words: 0, height: 0, cuts: [0], partners };
  return Array.from({ length: 2 * lines - 1 }, (_, i) => {
    const line = i / 2;
    return i % 2
      ? boundary
      : references.map(({ ids }, r) =>
          stripsOf(ids + 4 * starts[r][line], starts[r][line + 1] - starts[r][line], partners),
        );
  });
}

export function bestCut(referenceLines: readonly (readonly string[])[], text: string, unit: Unit): Cut {
  return textModule().borrow((workspace) => {
    const scheme = foldedWords(unit);
    const lexicon = new Lexicon(workspace);
    const references = referenceLines.map((lines) => lexicon.encode(lines.map(toNfc), scheme));
    const original = splitLines(workspace, [text], scheme, true);
    const composed = toNfc(text);
    // NFC changes where words are, but not how many there are.
    const hypothesis = lexicon.number(
      composed === text ? original : splitLines(workspace, [composed], scheme),
    );
    const { count } = hypothesis;
    const starts = references.map((reference) => lineStarts(workspace, reference));

    const band = new Band(workspace, lexicon.size, count);
    band.start(hypothesis.ids, count);
    // With one reference and no sentence ends, the rightmost best path has the latest cut at every line.
    const allPaths = references.length > 1 || workspace.bytes(original.finals, count).includes(1);
    const walker = new Walker(band, count + references[0].count, original.finals, allPaths);
    const { distance, cells } = new Aligner(band, walker).align(stagesOf(workspace, references, starts));
    const cuts = walker.cutsFrom(cells);
    const [columns, values] = [
      [0, ...cuts.columns, count],
      [0, ...cuts.values, distance],
    ];
    const errors = values.slice(1).map((value, line) => value - values[line]);

    const chosen = errors.map(() => 0);
    if (references.length > 1) {
      const cutStarts = workspace.put(Int32Array.from(columns));
      const segments = {
        ...hypothesis,
        lineCount: errors.length,
        starts: cutStarts,
        lines: workspace.struct({ ids: hypothesis.ids, cutStarts }),
      };
      const counts = references.map(
        (reference) => alignPairs(workspace, lexicon.size, reference, segments).counts,
      );
      for (const [line, least] of errors.entries())
        chosen[line] = counts.findIndex(
          (own) => own[4 * line] + own[4 * line + 1] + own[4 * line + 2] === least,
        );
    }
    const spans = workspace.integers(original.spans, 2 * count);
    const isEmpty = (line: number): boolean => columns[line] === columns[line + 1];
    return {
      firsts: errors.map((_, line) => (isEmpty(line) ? 0 : spans[2 * columns[line]])),
      lasts: errors.map((_, line) => (isEmpty(line) ? 0 : spans[2 * columns[line + 1] - 1])),
      errors,
      referenceWords: chosen.map((r, line) => starts[r][line + 1] - starts[r][line]),
      chosen,
    };
  });
}
