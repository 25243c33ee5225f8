// Refuses what memory cannot hold, before the system would kill the process for it.

import { EarshotError } from './errors.js';

/** Asking the system costs more than an allocation below this size could. */
const ALWAYS_FITS = 64 * 2 ** 20;

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power && 1)} ${['bytes', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function outOfMemory(what: string, bytes: number): EarshotError {
  return new EarshotError(
    `${what} would take ${formatBytes(bytes)}, more than memory can hold; split the input, or free some memory`,
    { code: 'OUT_OF_MEMORY' },
  );
}

/**
 * The machine's memory or the container's limit, less what this process holds. Infinity in a browser, which does not
 * say. Free memory is no guide: containers and macOS count the file cache as used, though they give it up on demand.
 */
export function availableBytes(): number {
  const total = globalThis.process?.getBuiltinModule?.('node:os').totalmem();
  if (!total) return Infinity;
  return Math.max(0, Math.min(total, process.constrainedMemory?.() || total) - process.memoryUsage.rss());
}

export function checkRoom(what: string, bytes: number): void {
  if (bytes > ALWAYS_FITS && bytes > availableBytes()) {
    throw outOfMemory(what, bytes);
  }
}

export function allocateArray<T>(
  type: { new (length: number): T; BYTES_PER_ELEMENT: number },
  length: number,
  what: string,
): T {
  checkRoom(what, length * type.BYTES_PER_ELEMENT);
  try {
    return new type(length);
  } catch {
    throw outOfMemory(what, length * type.BYTES_PER_ELEMENT);
  }
}
