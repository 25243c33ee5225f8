// The owner of WebAssembly memory. A workspace hands out addresses in order, also to kernels that ask.

import * as loader from '@assemblyscript/loader';
import { EarshotError } from '../core/errors.js';
import { checkRoom, outOfMemory } from '../core/memory.js';
import { type Binary, bytesOfBinary } from './binary.js';

/** A byte address in a workspace. It may be above 2^31, so divide it and never shift it signed. */
export type Pointer = number;

const PAGE = 65536;
const MOST_PAGES = 65536;
/** Room below for the kernels' constant data. */
export const HEAP_START = 32768;
/** Allocations start on a cache line, and a kernel may run this far past the end of one. */
const LINE = 64;
/** A freed memory is reused for a job of at least half its size, or for any job if it is this small. */
const SMALL = 32 * 2 ** 20;

interface ModuleSettings {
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

  constructor(
    private readonly owner: KernelModule<Kernels>,
    readonly memory: WebAssembly.Memory,
  ) {
    const host = { allocate: (bytes: number) => this.allocate(bytes) };
    this.kernels = loader.instantiateSync(owner.compiled, {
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
    if (end > this.byteLength) {
      const wanted = Math.max(end, Math.min(this.byteLength * (this.owner.settings.growth ?? 1), 2 ** 30));
      const pages = Math.ceil((wanted - this.byteLength) / PAGE);
      checkRoom('this job', end - this.byteLength);
      try {
        if (end >= MOST_PAGES * PAGE) throw new RangeError();
        this.memory.grow(pages);
      } catch {
        throw outOfMemory('one WebAssembly memory for this job', end);
      }
      this.refresh();
    }
    this.top = end;
    return start;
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
    this.top = this.bottom;
    this.owner.recycle(this);
  }
}

/** One compiled module and its pool of freed workspaces. Nothing is compiled until first use. */
export class KernelModule<Kernels> {
  private module?: WebAssembly.Module;
  private pool: WeakRef<Workspace<Kernels>>[] = [];

  constructor(
    private readonly binary: Binary,
    readonly settings: ModuleSettings,
  ) {}

  get compiled(): WebAssembly.Module {
    return (this.module ??= new WebAssembly.Module(bytesOfBinary(this.binary, this.settings.shared)));
  }

  /** A workspace for a job that will hold about `bytes` for long. A passing job takes any. */
  acquire(bytes = Infinity): Workspace<Kernels> {
    const freed = this.pool.flatMap((reference) => reference.deref() ?? []);
    const fitting = freed.filter((workspace) => workspace.byteLength <= Math.max(SMALL, 2 * bytes));
    fitting.sort((a, b) => a.byteLength - b.byteLength);
    const reused = bytes === Infinity ? fitting[0] : fitting.at(-1);
    this.pool = this.pool.filter((reference) => ![reused, undefined].includes(reference.deref()));
    return reused ?? new Workspace(this, this.createMemory(bytes));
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
    this.pool.push(new WeakRef(workspace));
  }

  private createMemory(bytes: number): WebAssembly.Memory {
    try {
      // V8 does not count shared memory, so dropped ones would pile up. An untouched buffer costs
      // nothing, but is counted, and prompts the collection.
      if (this.settings.shared && bytes < Infinity) void new ArrayBuffer(Math.min(bytes, 2 ** 30));
      return new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: this.settings.shared });
    } catch {
      throw new EarshotError(
        'no more WebAssembly memory can be had; call free() on models that are no longer used',
      );
    }
  }
}
