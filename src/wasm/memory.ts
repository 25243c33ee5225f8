// Makes WebAssembly memories, each with a maximum that the platform can grant.

import { NO_GUARD_PAGES, addressLimit, addressShare, hasNoGuardPages } from '../core/address-space.js';
import { EarshotError } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';

export const PAGE = 65536;
/** All that 32-bit addresses reach. */
export const MOST_BYTES = 2 ** 32;
/** The least that a memory may grow past its data. */
const LEAST_ROOM = 32 * 2 ** 20;
/** A thread's working memory stays below this, even with 50,000 classes. */
const THREAD_ROOM = 16 * 2 ** 20;
/** V8 starts a full collection once buffers have grown by this much. */
const COLLECTION_BYTES = 64 * 2 ** 20;

export interface SizedMemory {
  memory: WebAssembly.Memory;
  /** The bytes to which it can grow. */
  maximum: number;
}

/** Room for data of this size, for building it, and for the working memory of each thread that reads it. */
function sharedMaximum(bytes: number): number {
  const cores = globalThis.process?.getBuiltinModule?.('node:os').availableParallelism() ?? 1;
  return Math.min(MOST_BYTES, 4 * bytes + THREAD_ROOM * Math.max(16, cores));
}

/** What to do when a limit on address space leaves no room, or undefined if there is no such limit. */
export function addressLimitError(failed: 'create' | 'grow'): EarshotError | undefined {
  if (addressLimit() === Infinity) return undefined;
  // A worker cannot see the flags that its process was started with.
  const { isMainThread } = process.getBuiltinModule('node:worker_threads');
  const mend =
    failed === 'grow' || !isMainThread || hasNoGuardPages()
      ? 'raise it, split the input, or use fewer threads'
      : `start Node with ${NO_GUARD_PAGES}, or put that in NODE_OPTIONS`;
  return new EarshotError(
    `the limit of ${formatBytes(addressLimit())} on address space (ulimit -v) leaves too little for WebAssembly memory; ${mend}`,
    { code: 'OUT_OF_MEMORY' },
  );
}

const standIns = new WeakMap<WebAssembly.Memory, ArrayBuffer>();
let uncounted = 0;

/**
 * V8 does not count shared memory, so dropped ones would pile up with nothing to prompt a collection. It does count
 * a plain buffer, which stands in for them while the memory lives. A large one costs nothing while it is untouched,
 * so small memories are counted together.
 */
function countForCollector(memory: WebAssembly.Memory, bytes: number): void {
  uncounted += bytes + 4 * PAGE;
  if (uncounted < COLLECTION_BYTES) return;
  try {
    standIns.set(memory, new ArrayBuffer(Math.min(uncounted, 2 ** 30)));
  } catch {
    // V8 collects all that it can before it refuses.
  }
  uncounted = 0;
}

/**
 * A memory for `bytes` of data, or for a job of unknown size if that is 0. A shared memory cannot move, so engines
 * reserve its maximum, and iOS refuses a large one. An unshared one needs no maximum unless address space is short.
 */
export function createMemory(bytes: number, shared: boolean): SizedMemory {
  const least = Math.min(MOST_BYTES, 1.25 * bytes + LEAST_ROOM);
  let wanted = Math.min(shared ? sharedMaximum(bytes) : Infinity, least + addressShare());
  for (;;) {
    const pages = Math.ceil(Math.min(wanted, MOST_BYTES) / PAGE);
    try {
      const maximum = wanted === Infinity ? undefined : pages;
      const memory = new WebAssembly.Memory({ initial: 1, maximum, shared });
      // Where address space is short, running out of it prompts the collection.
      if (shared && addressLimit() === Infinity) countForCollector(memory, bytes);
      return { memory, maximum: pages * PAGE };
    } catch (cause) {
      if (wanted === Infinity || wanted <= least)
        throw (
          addressLimitError('create') ??
          new EarshotError(
            'no more WebAssembly memory can be had; call free() on models that are no longer used',
            {
              code: 'OUT_OF_MEMORY',
              cause,
            },
          )
        );
      wanted = Math.max(least, wanted / 2);
    }
  }
}
