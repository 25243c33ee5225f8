// An index apart from its parts' memory: what another thread needs to use that memory, or a copy of it.

import type { KeptBuckets } from './buckets.js';
import type { Description } from './description.js';
import { type Loan, layOutPart } from './parts.js';
import { PosteriorIndex } from './posterior-index.js';
import type { PartRange } from './searcher.js';

export interface Outline {
  description: Description;
  kept: KeptBuckets;
  parts: { shape: PartRange; roots?: Int32Array }[];
}

export function outlineOf(index: PosteriorIndex): Outline {
  const { parts, buckets } = index.open();
  return {
    description: index.description,
    kept: buckets.kept,
    parts: parts.map(({ shape, roots }) => ({ shape, roots })),
  };
}

/** Without loans, the index is empty until its images are written. */
export function fromOutline({ description, kept, parts }: Outline, loans?: Loan[]): PosteriorIndex {
  const laidOut = parts.map(({ shape, roots }, i) => {
    const part = layOutPart(shape, description, kept.sizes.length, loans?.[i]);
    part.roots?.set(roots!);
    return part;
  });
  return new PosteriorIndex({ description, parts: laidOut, kept }, loans);
}

/** Each part's data. Layout follows from shape alone, so the addresses in it hold in any memory. */
export function imagesOf(index: PosteriorIndex): Uint8Array[] {
  return index
    .open()
    .members.map(({ part: { workspace }, end }) => workspace.bytes(workspace.bottom, end - workspace.bottom));
}

/** Workers that run at the same time have different places. */
export function lend(index: PosteriorIndex, place: number): Loan[] {
  return index
    .open()
    .members.map(
      ({ part: { workspace }, loans, scratchBytes }) =>
        (loans[place] ??= { memory: workspace.memory, scratch: workspace.allocate(scratchBytes) }),
    );
}

/** Keeps the parts' memory from being reused until the result is called. */
export function hold(index: PosteriorIndex): () => void {
  const { members } = index.open();
  for (const member of members) member.holders++;
  return () => members.forEach((member) => member.release());
}
