// What passes between the main thread and a worker.

import type { Progress } from '../core/types.js';

export interface Call {
  task: string;
  args: unknown[];
  /** Where memory is shared: not zero once the call is no longer wanted. */
  stop?: Int32Array;
}

/** A worker answers its calls in order. */
export type Reply =
  | { kind: 'progress'; done: number; total: number }
  | { kind: 'result'; value: unknown }
  | { kind: 'error'; message: string; expected: boolean };

/** A worker's methods are its tasks. Long ones report to `progress`, which throws if they should stop. */
export interface Tasks {
  progress?: Progress;
}

/** The buffers that a message's arrays fill entirely, which can be moved and need not be copied. */
export function buffersIn(value: unknown, depth = 3): ArrayBuffer[] {
  if (ArrayBuffer.isView(value))
    return value.buffer instanceof ArrayBuffer && value.byteLength === value.buffer.byteLength
      ? [value.buffer]
      : [];
  const searched =
    depth > 0 && typeof value === 'object' && value && !(Array.isArray(value) && value.length > 32);
  return searched ? [...new Set(Object.values(value).flatMap((inner) => buffersIn(inner, depth - 1)))] : [];
}

/** Undefined in a browser. Reached this way, it is hidden from bundlers. */
export function nodeThreads(): typeof import('node:worker_threads') | undefined {
  return globalThis.process?.getBuiltinModule?.('node:worker_threads');
}
