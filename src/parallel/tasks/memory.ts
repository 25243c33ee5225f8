// Tasks that every feature uses: copying large arrays in and out, and dropping models.

import { slabsOf } from '../../core/byte-reader.js';
import { allocateArray } from '../../core/memory.js';
import type { TaskContext } from '../messages.js';

export const feature = 'memory';

export interface MemoryState {
  /** What the job uploaded. */
  upload: ArrayBuffer;
  /** What `write` and `read` work on. */
  arrays: Uint8Array[];
}

/** The models that this worker keeps between jobs, by id. */
export const models = new Map<number, object & { free?(): void }>();

export function allocate({ state }: TaskContext<MemoryState>, byteLength: number): void {
  state.upload = allocateArray(Float32Array, Math.ceil(byteLength / 4), "a worker's copy of the data").buffer;
  state.arrays = slabsOf({ buffer: state.upload, byteOffset: 0, byteLength });
}

export function write(
  { state }: TaskContext<MemoryState>,
  array: number,
  at: number,
  bytes: Uint8Array,
): void {
  state.arrays![array].set(bytes, at);
}

export function read(
  { state }: TaskContext<MemoryState>,
  array: number,
  start: number,
  end: number,
): Uint8Array {
  return state.arrays![array].slice(start, end);
}

export function dropModels(_: TaskContext, ids: number[]): void {
  for (const id of ids) {
    models.get(id)?.free?.();
    models.delete(id);
  }
}
