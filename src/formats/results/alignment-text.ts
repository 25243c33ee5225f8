// An alignment as sclite prints it: reference above hypothesis, with each error marked below.

import stringWidth from 'string-width';
import { printable } from '../../core/errors.js';
import type { Edit } from '../../text/edit-distance.js';

const LINE_WIDTH = 100;

export function* alignmentText(
  alignments: readonly Edit<string>[][],
  names: readonly (string | undefined)[],
): Generator<string> {
  for (const [line, edits] of alignments.entries()) {
    const errors = edits.filter(({ type }) => type !== 'match').length;
    yield `${printable(names[line] ?? `Line ${line + 1}`)}: ${errors} ${errors === 1 ? 'error' : 'errors'}\n`;
    let [rows, used] = [['REF:', 'HYP:', '    '], 0];
    for (const [i, { type, reference, hypothesis }] of edits.entries()) {
      const words = [reference, hypothesis].map((word) => word && printable(word).replace(' ', '␣'));
      const width = Math.max(1, ...words.map((word) => stringWidth(word ?? '')));
      const cells = [
        ...words.map((word) => word ?? '*'.repeat(width)),
        type === 'match' ? '' : type[0].toUpperCase(),
      ];
      rows = rows.map((row, r) => `${row} ${cells[r]}${' '.repeat(width - stringWidth(cells[r]))}`);
      if ((used += width + 1) < LINE_WIDTH && i < edits.length - 1) continue;
      yield `${rows.map((row) => row.trimEnd()).join('\n')}\n`;
      [rows, used] = [['REF:', 'HYP:', '    '], 0];
    }
    yield '\n';
  }
}
