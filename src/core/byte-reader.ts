// Reads bytes in order, from an array or from a stream of any length.

import { EarshotError, formatCount } from './errors.js';
import { allocateArray } from './memory.js';

export interface ByteSource {
  /** Fills some of `target` and returns how many bytes it wrote; 0 at the end. */
  read(target: Uint8Array): number;
  /** The bytes to come, where that is known. */
  size?: number;
  /** Passes over bytes without reading them. */
  skip?(count: number): void;
}

export type Bytes = Uint8Array | ArrayBuffer | ByteSource;

/** Small enough to stay in the cache between reading and decoding. */
export const CHUNK = 2 ** 18;
const SLAB = 2 ** 30;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** An array's bytes in views of 1 GiB, since Node 20 has no view past 4 GiB. */
export function slabsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array[] {
  return Array.from(
    { length: Math.ceil(byteLength / SLAB) },
    (_, i) => new Uint8Array(buffer, byteOffset + i * SLAB, Math.min(SLAB, byteLength - i * SLAB)),
  );
}

/** For magic numbers and tokens, which are ASCII. */
export function latin1(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes);
}

export function concatenate<T extends Uint8Array | Float32Array>(pieces: readonly T[], whole: T): T {
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

export class ByteReader {
  /** Bytes consumed so far. */
  position = 0;
  private readonly source?: ByteSource;
  private readonly size: number;
  private buffer: Uint8Array = new Uint8Array(0);
  private start = 0;
  private end = 0;

  constructor(input: Bytes) {
    if (typeof (input as ByteSource | undefined)?.read === 'function') {
      this.source = input as ByteSource;
      this.size = this.source.size ?? Infinity;
    } else if (
      ArrayBuffer.isView(input) ||
      typeof (input as ArrayBuffer | undefined)?.byteLength === 'number'
    ) {
      this.buffer = ArrayBuffer.isView(input) ? bytesOf(input) : new Uint8Array(input as ArrayBuffer);
      this.size = this.end = this.buffer.length;
    } else throw new EarshotError('expected the bytes of a file, as a Uint8Array or an ArrayBuffer');
  }

  /** Infinity for a stream of unknown length. */
  get remaining(): number {
    return this.size - this.position;
  }

  /** Whether views of what was taken are overwritten by later reads. */
  get streams(): boolean {
    return this.source !== undefined;
  }

  get atEnd(): boolean {
    return this.peek(1).length === 0;
  }

  /** Up to `count` of the next bytes, not consumed. The view is good until the next call. */
  peek(count: number): Uint8Array {
    while (this.source && this.end - this.start < Math.min(count, this.remaining)) {
      if (this.end === this.buffer.length) this.makeRoom();
      const got = this.source.read(this.buffer.subarray(this.end));
      if (got === 0) break;
      this.end += got;
    }
    return this.buffer.subarray(this.start, Math.min(this.end, this.start + count));
  }

  /** The buffer grows only as bytes really arrive, so a damaged length cannot cause a huge allocation. */
  private makeRoom(): void {
    const held = this.buffer.subarray(this.start, this.end);
    const size = Math.max(this.remaining < CHUNK / 4 ? this.remaining + 1 : 2 ** 14, 2 * this.buffer.length);
    if (2 * held.length >= this.buffer.length) this.buffer = new Uint8Array(size);
    this.buffer.set(held);
    this.start = 0;
    this.end = held.length;
  }

  /** Up to `count` bytes, fewer only at the end. */
  takeUpTo(count: number): Uint8Array {
    const bytes = this.peek(count);
    this.start += bytes.length;
    this.position += bytes.length;
    return bytes;
  }

  take(count: number): Uint8Array {
    this.expect(count);
    const bytes = this.takeUpTo(count);
    if (bytes.length < count) throw this.truncated(this.position, count - bytes.length);
    return bytes;
  }

  /** Whatever has come, waiting only if nothing has. Empty at the end. */
  takeSome(most: number): Uint8Array {
    this.peek(1);
    return this.takeUpTo(Math.min(most, this.end - this.start));
  }

  /** A copy of all that is left. */
  takeRest(what: string): Uint8Array {
    if (this.remaining === Infinity) return this.takeUpTo(Infinity);
    const rest = allocateArray(Uint8Array, this.remaining, what);
    this.fill(rest);
    return rest;
  }

  /** Reads straight into `target`, however large. */
  fill(target: Uint8Array): void {
    this.expect(target.length);
    const held = this.takeUpTo(Math.min(target.length, this.end - this.start));
    target.set(held);
    for (let at = held.length; at < target.length;) {
      const got = this.source!.read(target.subarray(at, at + 2 ** 30));
      if (got === 0) throw this.truncated(this.position, target.length - at);
      at += got;
      this.position += got;
    }
  }

  skip(count: number): void {
    this.expect(count);
    let left = count - this.takeUpTo(Math.min(count, this.end - this.start)).length;
    if (this.source?.skip) {
      this.source.skip(left);
      this.position += left;
    } else while (left > 0) left -= this.take(Math.min(left, CHUNK)).length;
  }

  /** Throws at once if the input is known to hold fewer than `count` more bytes. */
  expect(count: number): void {
    if (count > this.remaining) throw this.truncated(this.size, count - this.remaining);
  }

  private truncated(size: number, missing: number): EarshotError {
    return new EarshotError(
      `the file is truncated: it ends at byte ${formatCount(size)}, at least ${formatCount(missing)} short; copy or write it again`,
    );
  }
}
