// Files and standard input as sources of bytes.

import { type BigIntStats, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { EarshotError, within, withinEach } from '../core/errors.js';
import type { ByteSource } from '../core/byte-reader.js';
import { noteStandardInput, noteUse } from './file-use.js';

const MENDS: Record<string, string> = {
  ENOENT: 'no such file or folder; check the path',
  ENOTDIR: 'part of the path is not a folder; check the path',
  EISDIR: 'it is a folder; name a file',
  EACCES: 'permission denied; check its rights',
  ELOOP: 'its links form a loop; mend them',
  EROFS: 'the file system is read-only; write somewhere else',
  ENOSPC: 'the disk is full; free some space, or write somewhere else',
  EFBIG: 'the file is larger than this disk or your limits allow; write somewhere else',
  EDQUOT: 'the disk quota is used up; free some space, or write somewhere else',
};

/** A system error as one that a user can act on. Others pass through. */
export function explain(error: unknown): unknown {
  const { code, message } = (error ?? {}) as NodeJS.ErrnoException;
  if (!code || !/^E[A-Z]+$|^ERR_INVALID_ARG_VALUE$/.test(code)) return error;
  return new EarshotError(MENDS[code] ?? message.split(/[,\n]/)[0], { cause: error, code: 'FILE_ERROR' });
}

export function system<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw explain(error);
  }
}

/** Makes system calls on a file, and names it in any error. */
export function onPath<T>(path: string, call: () => T): T {
  return within(path, () => system(call));
}

export function displayName(path: string): string {
  return path === '-' ? 'standard input' : path;
}

/** A pipe that another process left non-blocking says EAGAIN where it would wait. */
function readWaiting(descriptor: number, target: Uint8Array, position: number | null): number {
  for (;;) {
    try {
      return readSync(descriptor, target, 0, Math.min(target.length, 2 ** 30), position);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw explain(error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

export class InputFile {
  private readonly descriptor: number;
  /** Undefined for a pipe, which has no size and no positions. */
  readonly size?: number;
  readonly stats: BigIntStats;

  /** '-' is standard input. */
  constructor(readonly path: string) {
    this.descriptor = path === '-' ? 0 : system(() => openSync(path, 'r'));
    try {
      this.stats = fstatSync(this.descriptor, { bigint: true });
      if (path === '-') noteStandardInput();
      else if (this.stats.isFile()) this.size = Number(this.stats.size);
      noteUse('inputs', this.stats);
    } catch (error) {
      this.close();
      throw explain(error);
    }
  }

  source(offset = 0, onRead?: (position: number) => void): ByteSource {
    let position = offset;
    return {
      size: this.size === undefined ? undefined : Math.max(0, this.size - offset),
      skip: this.size === undefined ? undefined : (count) => void (position += count),
      read: (target) => {
        const count = readWaiting(this.descriptor, target, this.size === undefined ? null : position);
        position += count;
        onRead?.(position);
        return count;
      },
    };
  }

  close(): void {
    if (this.path !== '-') closeSync(this.descriptor);
  }
}

/** Calls `read` on a file's bytes, and names the file in any error. */
export function withFile<T>(
  path: string,
  read: (source: ByteSource) => T,
  onProgress?: (done: number, total: number) => void,
): T {
  return within(displayName(path), () => {
    const file = new InputFile(path);
    try {
      return read(file.source(0, (position) => file.size && onProgress?.(position, file.size)));
    } finally {
      file.close();
    }
  });
}

/** The same for a reader that yields as it goes. The file is opened at the first result, and closed after the last. */
export function streamFile<T>(path: string, read: (source: ByteSource) => Iterable<T>): Generator<T, void> {
  function* results(): Generator<T, void> {
    const file = new InputFile(path);
    try {
      yield* read(file.source());
    } finally {
      file.close();
    }
  }
  return withinEach(displayName(path), results());
}

/** For a fault that may lie in a matrix or in its labels. */
export function namesOf(path: string, labels?: string): string {
  return labels && labels !== path ? `${displayName(path)} with ${displayName(labels)}` : displayName(path);
}
