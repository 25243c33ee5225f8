// The one place where a kind of part is chosen.

import { STACKS } from './context/kind.js';
import { type Mode, isExact } from './modes.js';
import type { PartKind, Space } from './part.js';
import { TREES } from './tree/kind.js';

/** Leaves room under 4 GiB for nodes, half-empty leaves and the build's working memory. */
const PART_BYTES = 3 * 2 ** 30;

export function kindOf({ context }: Pick<Space, 'context'>): PartKind {
  return context.length > 1 ? STACKS : TREES;
}

export function modesOf(space: Pick<Space, 'context'> & { exactOnly?: boolean }): readonly Mode[] {
  const { modes } = kindOf(space);
  return space.exactOnly ? modes.filter(isExact) : modes;
}

/** The rows that one part can hold. */
export function mostRows(space: Space): number {
  return Math.floor(PART_BYTES / (kindOf(space).bytesPerRow(space) + 24));
}
