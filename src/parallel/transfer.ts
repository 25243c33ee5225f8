// Gets arrays and models to and from workers. Copies go in pieces, so that the calling thread never stalls.

import { slabsOf } from '../core/byte-reader.js';
import type { Revision } from '../search/row-store.js';
import { type Worker, tasksOf } from './pool.js';
import type * as MemoryTasks from './tasks/memory.js';
import type { Thread } from './thread.js';

const PIECE_BYTES = 2 ** 22;
const call = tasksOf<typeof MemoryTasks>('memory');

/** Fills the arrays that the worker's last task put in `state.arrays`. */
export async function writeArrays(worker: Worker, arrays: Uint8Array[]): Promise<void> {
  for (const [i, array] of arrays.entries()) {
    for (let at = 0; at < array.length; at += PIECE_BYTES) {
      const piece = array.slice(at, at + PIECE_BYTES);
      await call(worker, 'write', [i, at, piece], { transfer: [piece.buffer] });
    }
  }
}

/** Copies the worker's `state.arrays` into `arrays`. */
export async function readArrays(worker: Worker, arrays: Uint8Array[]): Promise<void> {
  for (const [i, array] of arrays.entries()) {
    for (let at = 0; at < array.length; at += PIECE_BYTES)
      array.set(await call(worker, 'read', [i, at, at + PIECE_BYTES]), at);
  }
}

/** Copies `data` to the worker's `state.upload`. */
export async function upload(worker: Worker, data: Float32Array | Uint8Array): Promise<void> {
  await call(worker, 'allocate', [data.byteLength]);
  await writeArrays(worker, slabsOf(data));
}

interface KeptModel {
  id: number;
  model: WeakRef<object>;
  version?: Revision;
  loaded: Promise<void>;
}

const kept = new WeakMap<Thread, Set<KeptModel>>();
let lastId = 0;

/**
 * The id of `model` in the worker's `models`. If the worker lacks this version of it, `load` puts it there, after the
 * worker has dropped the models that have been changed, freed or collected.
 */
export async function modelId(
  worker: Worker,
  model: object,
  load: (id: number) => Promise<void>,
  version?: Revision,
): Promise<number> {
  const all = kept.get(worker.thread) ?? new Set();
  let found = [...all].find((entry) => entry.model.deref() === model && entry.version === version);
  if (!found) {
    const id = ++lastId;
    const stale = [...all].filter((entry) => entry.version?.outdated || !entry.model.deref());
    const loaded = call(worker, 'dropModels', [stale.map((entry) => entry.id)]).then(() => {
      for (const entry of stale) all.delete(entry);
      return load(id);
    });
    const entry: KeptModel = (found = { id, model: new WeakRef(model), version, loaded });
    // A model that is half loaded counts as changed.
    loaded.catch(() => (entry.version = { outdated: true }));
    kept.set(worker.thread, all.add(entry));
  }
  await found.loaded;
  return found.id;
}
