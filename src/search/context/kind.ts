// Parts of whole utterances, whose rows are stacks of frames.

import { EarshotError, formatCount, quote } from '../../core/errors.js';
import { type PartKind, areCounts } from '../part.js';
import { buildContextPart, joinContextParts } from './build.js';
import { paddedWidth } from './frames.js';
import { ContextPart, bytesPerStackedRow } from './part.js';
import { ContextSearcher } from './searcher.js';

export const STACKS: PartKind<ContextPart> = {
  modes: ['exact', 'tracking', 'exhaustive'],
  scanningModes: ['exact', 'exhaustive'],
  needsUtterances: true,
  bytesPerRow: bytesPerStackedRow,
  split({ utterances }, most) {
    const ranges = [{ firstId: 0, size: 0 }];
    for (const { id, start, end } of utterances!) {
      if (end - start > most) {
        throw new EarshotError(
          `utterance ${quote(id)} has ${formatCount(end - start)} frames, but with context one may have ${formatCount(most)}; split it`,
          { code: 'LIMIT_EXCEEDED' },
        );
      }
      if (ranges.at(-1)!.size + end - start > most) ranges.push({ firstId: start, size: 0 });
      ranges.at(-1)!.size += end - start;
    }
    return ranges;
  },
  build: buildContextPart,
  join: (parts, utterances) => joinContextParts(parts, utterances!),
  storedBytes: ({ size, cells }, { dim, context }) =>
    areCounts(cells - 1) ? paddedWidth(dim) * (4 * size + 2 * context.length * cells) : NaN,
  layOut(shape, space, _buckets, workspace) {
    const part = new ContextPart(space, shape, workspace);
    part.allocateCells();
    return part;
  },
  searcher: (part) => new ContextSearcher(part),
};
