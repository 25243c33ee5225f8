// The owner of WebAssembly memory. A workspace hands out addresses in order, also to kernels that ask.

import * as loader from '@assemblyscript/loader';
import { checkRoom, outOfMemory } from '../core/memory.js';
import { type Binary, compile } from './binary.js';
import { MOST_BYTES, PAGE, addressLimitError, createMemory } from './memory.js';

/** A byte address in a workspace. It may be above 2^31, so divide it and never shift it signed. */
export type Pointer = number;

/** Room below for the kernels' constant data. */
export const HEAP_START = 32768;
/** Allocations start on a cache line, and a kernel may run this far past the end of one. */
const LINE = 64;
/** A freed memory is reused for a job of at least half its size, or for any job if it is this small. */
const SMALL = 32 * 2 ** 20;
/** Small workspaces that a module keeps at hand for passing jobs, one of which may run inside another. */
const MOST_SPARES = 2;

interface ModuleSettings {
  /** Whether data that is held for long goes in shared memory. Passing jobs never do. */
  shared?: boolean;
  /** Bytes from HEAP_START on that no job is given. They start as zeros. */
  reserved?: number;
  /** Memory grows by at least this factor. Each growth costs a collection, and untouched pages cost nothing. */
  growth?: number;
  imports?: Record<string, Record<string, (...numbers: number[]) => number>>;
}

/** A memory and the kernels that work in it. Memory is not cleared between uses. */
export class Workspace<Kernels> {
  readonly kernels: Kernels;
  /** Views of the whole memory. Growth replaces them, so read these fields again after `allocate`. */
  u8!: Uint8Array;
  i32!: Int32Array;
  f32!: Float32Array;
  /** The next free address. Set it back to release everything allocated since. */
  top: Pointer = HEAP_START;
  readonly bottom: Pointer;
  readonly shared: boolean;
  /** False while it waits in the pool. */
  inUse = true;

  /** Without `maximum`, the memory is another thread's: it never enters the pool. */
  constructor(
    private readonly owner: KernelModule<Kernels>,
    readonly memory: WebAssembly.Memory,
    readonly maximum = 0,
  ) {
    this.shared = !(memory.buffer instanceof ArrayBuffer);
    const host = { allocate: (bytes: number) => this.allocate(bytes) };
    this.kernels = loader.instantiateSync(owner.compiled(this.shared), {
      ...owner.settings.imports,
      host,
      env: { memory },
    }).exports as Kernels;
    this.refresh();
    this.allocate(owner.settings.reserved ?? 0);
    this.bottom = this.top;
  }

  private refresh(): void {
    this.u8 = new Uint8Array(this.memory.buffer);
    this.i32 = new Int32Array(this.memory.buffer);
    this.f32 = new Float32Array(this.memory.buffer);
  }

  get byteLength(): number {
    return this.i32.byteLength;
  }

  allocate(bytes: number): Pointer {
    const start = this.top;
    const end = start + Math.ceil(bytes / LINE + 1) * LINE;
    if (end > this.byteLength) this.grow(end);
    this.top = end;
    return start;
  }

  private grow(end: number): void {
    const ahead = Math.min(this.byteLength * (this.owner.settings.growth ?? 1), 2 ** 30, this.maximum);
    checkRoom('this job', end - this.byteLength);
    try {
      if (end >= MOST_BYTES) throw new RangeError();
      this.memory.grow(Math.ceil((Math.max(end, ahead) - this.byteLength) / PAGE));
    } catch {
      throw (
        (end < MOST_BYTES && addressLimitError('grow')) ||
        outOfMemory('one WebAssembly memory for this job', end)
      );
    }
    this.refresh();
  }

  /** Grows now, so that views stay good while this many more bytes are allocated. */
  reserve(bytes: number): void {
    this.top = this.allocate(bytes);
  }

  /** Copies an array in, unless it is here already. */
  put(array: ArrayBufferView): Pointer {
    if (array.buffer === this.i32.buffer) return array.byteOffset;
    const pointer = this.allocate(array.byteLength);
    this.bytes(pointer, array.byteLength).set(
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    );
    return pointer;
  }

  bytes(pointer: Pointer, length: number): Uint8Array {
    return new Uint8Array(this.i32.buffer, pointer, length);
  }

  integers(pointer: Pointer, length: number): Int32Array {
    return new Int32Array(this.i32.buffer, pointer, length);
  }

  floats(pointer: Pointer, length: number): Float32Array {
    return new Float32Array(this.i32.buffer, pointer, length);
  }

  /** Gives the memory up, for reuse or for the garbage collector, whichever comes first. */
  release(): void {
    if (!this.inUse || this.maximum === 0) return;
    this.inUse = false;
    this.top = this.bottom;
    this.owner.recycle(this);
  }

  [Symbol.dispose](): void {
    this.release();
  }
}

/**
 * A weak reference keeps its target alive until the event loop next turns. So it points at this holder, which is
 * emptied on reuse, and a workspace that is then dropped can be collected even within one synchronous loop.
 */
interface Holder<Kernels> {
  workspace?: Workspace<Kernels>;
}

/** One module of kernels and its pool of freed workspaces. Nothing is compiled until first use. */
export class KernelModule<Kernels> {
  private readonly modules: { shared?: WebAssembly.Module; unshared?: WebAssembly.Module } = {};
  private readonly spares: Workspace<Kernels>[] = [];
  private pool: WeakRef<Holder<Kernels>>[] = [];

  constructor(
    private readonly binary: Binary,
    readonly settings: ModuleSettings,
  ) {}

  compiled(shared: boolean): WebAssembly.Module {
    const kind = shared ? 'shared' : 'unshared';
    return (this.modules[kind] ??= compile(this.binary, kind));
  }

  /**
   * With `bytes`, a workspace that will hold about that much for long; a shared one can grow only to a few times
   * that. Without, one for a passing job of any size, which is never shared and costs next to nothing to get.
   */
  acquire(bytes?: number): Workspace<Kernels> {
    const shared = bytes !== undefined && this.settings.shared === true;
    const workspace =
      (shared ? undefined : this.spares.pop()) ??
      this.reuse(bytes, shared) ??
      this.create(bytes ?? 0, shared);
    workspace.inUse = true;
    return workspace;
  }

  /** Runs `job` in a workspace that is released afterwards. */
  borrow<T>(job: (workspace: Workspace<Kernels>) => T): T {
    const workspace = this.acquire();
    try {
      return job(workspace);
    } finally {
      workspace.release();
    }
  }

  recycle(workspace: Workspace<Kernels>): void {
    if (!workspace.shared && workspace.byteLength <= SMALL && this.spares.length < MOST_SPARES)
      this.spares.push(workspace);
    else this.pool.push(new WeakRef({ workspace }));
  }

  /** The largest freed workspace that suits data of this size, or the smallest for a passing job. */
  private reuse(bytes: number | undefined, shared: boolean): Workspace<Kernels> | undefined {
    this.pool = this.pool.filter((reference) => reference.deref()?.workspace);
    const suits = (workspace: Workspace<Kernels>): boolean =>
      workspace.shared === shared &&
      (bytes === undefined ||
        (workspace.byteLength <= Math.max(SMALL, 2 * bytes) &&
          workspace.maximum >= Math.min(MOST_BYTES, 2 * bytes)));
    const holder = this.pool
      .map((reference) => reference.deref()!)
      .filter(({ workspace }) => suits(workspace!))
      .toSorted((a, b) => a.workspace!.byteLength - b.workspace!.byteLength)
      .at(bytes === undefined ? 0 : -1);
    const workspace = holder?.workspace;
    if (holder) holder.workspace = undefined;
    return workspace;
  }

  private create(bytes: number, shared: boolean): Workspace<Kernels> {
    // Compiling comes first, so that a platform without WebAssembly is not taken for one without memory.
    this.compiled(shared);
    const { memory, maximum } = createMemory(bytes, shared);
    return new Workspace(this, memory, maximum);
  }
}
