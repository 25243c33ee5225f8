// What another thread needs in order to search an index: in the index's own memory if that is shared, else in a copy.

import { posteriorModule } from '../wasm/search.js';
import { Workspace } from '../wasm/workspace.js';
import type { KeptBuckets } from './buckets.js';
import type { Description } from './description.js';
import { kindOf } from './kinds.js';
import type { SharedMemory } from './open-part.js';
import type { PartRange } from './part.js';
import { RowStore } from './row-store.js';

/** An index without the contents of its parts' memories. It can be posted to a worker. */
export interface StoreLayout {
  description: Description;
  kept: KeptBuckets;
  parts: { shape: PartRange; roots?: Int32Array }[];
}

export function layoutOf({ description, parts, buckets }: RowStore): StoreLayout {
  return { description, kept: buckets.kept, parts: parts.map(({ shape, roots }) => ({ shape, roots })) };
}

/** Without `memories`, the store is empty until its `partBytes` are written. */
export function fromLayout({ description, kept, parts }: StoreLayout, memories?: SharedMemory[]): RowStore {
  const laidOut = parts.map(({ shape, roots }, i) => {
    const workspace = memories && new Workspace(posteriorModule(), memories[i].memory);
    const part = kindOf(description).layOut(shape, description, kept.sizes.length, workspace);
    part.roots?.set(roots!);
    return part;
  });
  return new RowStore({ description, parts: laidOut, kept }, memories);
}

/** A view of each part's data. Layout follows from shape alone, so the addresses in it hold in any memory. */
export function partBytes({ open }: RowStore): Uint8Array[] {
  return open.map(({ part: { workspace }, dataEnd }) =>
    workspace.bytes(workspace.bottom, dataEnd - workspace.bottom),
  );
}

/** Workers that run at the same time must have different numbers. */
export function sharedMemories({ open }: RowStore, worker: number): SharedMemory[] {
  return open.map(
    ({ part: { workspace }, shared, scratchBytes }) =>
      (shared[worker] ??= { memory: workspace.memory, scratch: workspace.allocate(scratchBytes) }),
  );
}

/** Keeps the parts' memory from being reused, even after `free`, until the result is called. */
export function retain({ open }: RowStore): () => void {
  for (const part of open) part.users++;
  return () => open.forEach((part) => part.release());
}
