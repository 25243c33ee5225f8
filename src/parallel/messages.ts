// What passes between the calling thread and a worker.

import type { ErrorCode } from '../core/errors.js';
import type { Progress } from '../core/types.js';

/** A task is a function that a feature's module exports. This is its first argument, and it may return a promise. */
export interface TaskContext<State = object> {
  /** What the job's earlier tasks left on this thread. When the job ends, each value that has a `free` is freed. */
  state: Partial<State>;
  /** Long tasks call this often. It throws once the job is cancelled. */
  onProgress: Progress;
}

export type Task = (context: TaskContext, ...args: unknown[]) => unknown;

export interface Call {
  feature: string;
  task: string;
  args: unknown[];
}

export interface Request {
  job: number;
  /** Without a call, the request ends the job, and has no reply. */
  call?: Call;
  /** Where memory can be shared, a flag that is set when the job is cancelled. */
  cancelled?: Int32Array;
}

/** A worker runs one task at a time, so its replies come in the order of the requests. */
export type Reply =
  | { kind: 'progress'; done: number; total: number }
  | { kind: 'result'; value: unknown }
  | { kind: 'error'; name: string; message: string; code?: ErrorCode; stack?: string };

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

/** @internal Undefined in a browser. Reached this way, it is hidden from bundlers. */
export function nodeThreads(): typeof import('node:worker_threads') | undefined {
  return globalThis.process?.getBuiltinModule?.('node:worker_threads');
}
