// Bytes that arrive in pieces of any size, with a look ahead for headers.

import { concatenate } from '../core/byte-reader.js';

export type AudioBytes = Uint8Array | AsyncIterable<Uint8Array>;

export class ByteQueue {
  private ahead: Uint8Array = new Uint8Array(0);
  private readonly source: Iterator<Uint8Array> | AsyncIterator<Uint8Array>;

  constructor(bytes: AudioBytes) {
    this.source = bytes instanceof Uint8Array ? [bytes].values() : bytes[Symbol.asyncIterator]();
  }

  /** Fewer than `count` only at the end. */
  async peek(count: number): Promise<Uint8Array> {
    const parts = this.ahead.length > 0 ? [this.ahead] : [];
    let length = this.ahead.length;
    for (let next; length < count && !(next = await this.source.next()).done; length += next.value.length)
      parts.push(next.value);
    this.ahead = parts.length === 1 ? parts[0] : concatenate(parts, new Uint8Array(length));
    // A plain view, since the decoders count on `slice` to copy, and that of Node's Buffer does not.
    return new Uint8Array(this.ahead.buffer, this.ahead.byteOffset, Math.min(count, length));
  }

  async take(count: number): Promise<Uint8Array> {
    const bytes = await this.peek(count);
    this.ahead = this.ahead.subarray(bytes.length);
    return bytes;
  }

  async skip(count: number): Promise<void> {
    for (let left = count, taken = 1; left > 0 && taken > 0; left -= taken)
      taken = (await this.take(Math.min(left, 2 ** 16))).length;
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }
}
