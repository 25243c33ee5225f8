import { type Encoded, type Split, lineStarts } from '../text/lexicon.js';
import { NgramScratchStruct, type TextWorkspace } from '../wasm/text.js';

export function lineLengths(workspace: TextWorkspace, text: Split): Int32Array {
  const starts = lineStarts(workspace, text);
  for (let line = 0; line < text.lineCount; line++) starts[line] = starts[line + 1] - starts[line];
  return starts.subarray(0, -1);
}

export function longestLine(workspace: TextWorkspace, text: Encoded): number {
  return lineLengths(workspace, text).reduce((a, b) => Math.max(a, b), 0);
}

/** For each line and each order from 1, the hypothesis n-grams that match, clipped by the best reference. */
export function countMatches(
  workspace: TextWorkspace,
  hypothesis: Encoded,
  references: readonly Encoded[],
  orders: number,
): Int32Array {
  const mark = workspace.top;
  const longest = longestLine(workspace, hypothesis) + 1;
  const all = references.reduce((sum, reference) => sum + longestLine(workspace, reference), longest);
  const scratch = NgramScratchStruct.create(workspace, {
    keys: workspace.allocate(64 * longest),
    values: workspace.allocate(32 * longest),
    names: workspace.allocate(4 * all),
    wanted: workspace.allocate(4 * longest),
    seen: workspace.allocate(4 * longest),
    credited: workspace.allocate(4 * longest),
  });
  const lines = hypothesis.lineCount;
  const matches = workspace.allocate(4 * lines * orders);
  const pointers = workspace.put(Uint32Array.from(references, (reference) => reference.lines));
  workspace.kernels.countMatches(
    scratch,
    hypothesis.lines,
    pointers,
    references.length,
    lines,
    orders,
    matches,
  );
  workspace.top = mark;
  return workspace.integers(matches, lines * orders).slice();
}
