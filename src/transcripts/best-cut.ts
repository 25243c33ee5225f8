// The best cut of one hypothesis into one document's reference lines.

import { Aligner, type Stage, stripsOf } from '../text/aligner.js';
import { Band } from '../text/band.js';
import { type Encoded, Lexicon, lineStarts, splitLines } from '../text/lexicon.js';
import { alignPairs } from '../text/pairs.js';
import { Walker } from '../text/walker.js';
import { type Unit, foldedWords, linesToNfc, mayCompose } from '../text/words.js';
import { LinesStruct, STRIP_ROWS, type TextWorkspace, textModule } from '../wasm/text.js';

/** An entry for each line. */
export interface Cut {
  /** Where the letters of its first word start, and those of its last word end; both 0 if it has none. */
  firsts: Int32Array;
  lasts: Int32Array;
  errors: Int32Array;
  referenceWords: Int32Array;
  /** The reference that it is scored against. */
  chosen: Int32Array;
}

function stagesOf(workspace: TextWorkspace, references: Encoded[], starts: Int32Array[]): Stage[] {
  const partners = workspace.allocate(4 * Math.max(...references.map(({ count }) => count)));
  const lines = references[0].lineCount;
  if (references.length === 1) {
    const strips = stripsOf(references[0].ids, references[0].count, partners);
    let line = 1;
    for (const strip of strips) {
      const first = line;
      while (line < lines && starts[0][line] < strip.top + STRIP_ROWS) line++;
      strip.cuts = references[0].starts + 4 * first;
      strip.cutCount = line - first;
    }
    return strips;
  }
  const boundary: Stage = { words: 0, height: 0, partners, cuts: references[0].starts, cutCount: 1, top: 0 };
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
    let references = referenceLines.map((lines) => lexicon.encode(lines, scheme));
    const original = splitLines(workspace, [text], scheme, true);
    let hypothesis = lexicon.number(original);
    // The distinct words are a tenth of the text. NFC changes where words are, but not how many there are.
    if (mayCompose(lexicon.spelling)) {
      const composed = (lines: readonly string[], raw: Encoded): Encoded => {
        const normal = linesToNfc(lines);
        return normal === lines ? raw : lexicon.encode(normal, scheme);
      };
      references = referenceLines.map((lines, i) => composed(lines, references[i]));
      hypothesis = composed([text], hypothesis);
    }
    const { count } = hypothesis;
    const starts = references.map((reference) => lineStarts(workspace, reference));

    const band = new Band(workspace, lexicon.size, count);
    band.start(hypothesis.ids, count);
    // With one reference and no sentence ends, the rightmost best path has the latest cut at every line.
    const allPaths = references.length > 1 || workspace.bytes(original.finals, count).includes(1);
    const lines = references[0].lineCount;
    const words = references.reduce((sum, reference) => sum + reference.count, count);
    const walker = new Walker(band, { words, lines, finals: original.finals, allPaths });
    const { distance, cells } = new Aligner(band, walker).align(stagesOf(workspace, references, starts));
    const columnsAt = workspace.put(new Int32Array(lines + 1).fill(count, lines));
    const valuesAt = workspace.put(new Int32Array(lines + 1).fill(distance, lines));
    walker.readCuts(cells, columnsAt + 4, valuesAt + 4);

    const segments = {
      ...hypothesis,
      lineCount: lines,
      starts: columnsAt,
      lines: LinesStruct.create(workspace, { ids: hypothesis.ids, starts: columnsAt }),
    };
    const edits =
      references.length > 1
        ? references.map((reference) => alignPairs(workspace, lexicon.size, reference, segments).counts)
        : [];
    const [columns, values] = [
      workspace.integers(columnsAt, lines + 1),
      workspace.integers(valuesAt, lines + 1),
    ];
    const spans = workspace.integers(original.spans, 2 * count);
    const [firsts, lasts, errors, referenceWords, chosen] = Array.from(
      { length: 5 },
      () => new Int32Array(lines),
    );
    for (let line = 0; line < lines; line++) {
      errors[line] = values[line + 1] - values[line];
      let r = 0;
      while (
        r < edits.length - 1 &&
        edits[r][4 * line] + edits[r][4 * line + 1] + edits[r][4 * line + 2] > errors[line]
      )
        r++;
      chosen[line] = r;
      referenceWords[line] = starts[r][line + 1] - starts[r][line];
      if (columns[line] === columns[line + 1]) continue;
      firsts[line] = spans[2 * columns[line]];
      lasts[line] = spans[2 * columns[line + 1] - 1];
    }
    return { firsts, lasts, errors, referenceWords, chosen };
  });
}
