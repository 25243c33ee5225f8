// Clusters limit a job's address space with `ulimit -v`. That counts what is reserved, not what is used, and a
// WebAssembly memory reserves its maximum at once.

/** Without this flag, Node 20 and 22 reserve 10 GB for every memory, whatever its maximum. */
export const NO_GUARD_PAGES = '--disable-wasm-trap-handler';

/** A thread reserves room for its code, its heap and a memory or two. */
const BYTES_PER_THREAD = 2 ** 31;

/** The number after `label` in one of Linux's files about this process, if there is one. */
function readNumber(file: string, label: string): number | undefined {
  // Deno would stop to ask the user's permission.
  if (globalThis.process?.platform !== 'linux' || process.versions.deno) return undefined;
  try {
    const text = process.getBuiltinModule('node:fs').readFileSync(`/proc/self/${file}`, 'latin1');
    return parseInt(text.split(label)[1]) || undefined;
  } catch {
    return undefined;
  }
}

let limit: number | undefined;

/** In bytes; Infinity if there is none. */
export function addressLimit(): number {
  return (limit ??= readNumber('limits', 'Max address space') ?? Infinity);
}

export function hasNoGuardPages(): boolean {
  return [...process.execArgv, process.env.NODE_OPTIONS].join(' ').includes(NO_GUARD_PAGES);
}

/** What one more memory may reserve to grow into. A quarter of the limit is kept for JavaScript and for threads. */
export function addressShare(): number {
  if (addressLimit() === Infinity) return Infinity;
  const reserved = 1024 * (readNumber('status', 'VmSize:') ?? 0);
  return Math.max(0, 0.75 * addressLimit() - reserved) / 4;
}

/** V8 ends the whole process if a new thread finds no address space. */
export function threadsThatFit(): number {
  return Math.max(1, Math.round(addressLimit() / BYTES_PER_THREAD));
}
