// A part that is ready to search: its data, and above that in the same memory the working memory of each thread.

import type { Pointer } from '../wasm/workspace.js';
import type { Part, PartKind, Searcher } from './part.js';

/** A part's shared memory, and where in it one worker keeps its working memory. */
export interface SharedMemory {
  memory: WebAssembly.Memory;
  scratch: Pointer;
}

export class OpenPart {
  readonly searcher: Searcher;
  /** Where the part's data ends, and the working memory that one thread needs. */
  readonly dataEnd: Pointer;
  readonly scratchBytes: number;
  /** What each worker has been given, by its number. */
  readonly shared: SharedMemory[] = [];
  /** The index counts as one user, and so does each call that workers are still at. */
  users = 1;

  /** With `foreign`, the memory is another thread's. */
  constructor(
    readonly part: Part,
    kind: PartKind,
    foreign?: SharedMemory,
  ) {
    const { workspace } = part;
    this.dataEnd = workspace.top;
    if (foreign) workspace.top = foreign.scratch;
    this.searcher = kind.searcher(part);
    this.scratchBytes = workspace.top - this.dataEnd;
  }

  release(): void {
    if (--this.users === 0) this.part.workspace.release();
  }
}
