// Gets rows and models to and from workers. Copies go in pieces, so that the main thread never stalls.

import { slabsOf } from '../core/byte-reader.js';
import type { KnnClassifier } from '../classify/classifier.js';
import type { Edition } from '../search/live-parts.js';
import { imagesOf, lend, outlineOf } from '../search/outline.js';
import type { PosteriorIndex } from '../search/posterior-index.js';
import type { Translator } from '../translation/translator.js';
import { posteriorModule } from '../wasm/search.js';
import { Pool } from './pool.js';
import { source } from './sources/worker.js';
import { ROWS, type WorkerTasks } from './tasks.js';
import type { Thread } from './thread.js';

export type Worker = Thread<WorkerTasks>;

export const PIECE_BYTES = 2 ** 22;
export const pool = /* @__PURE__ */ new Pool<WorkerTasks>(source);

let lastId = 0;
const ids = new WeakMap<object, number>();
/** What each worker has been given, by number, and the state of the index that it goes with. */
const given = new WeakMap<Worker, Map<number, { model: WeakRef<object>; edition?: Edition }>>();

export function isMemoryShared(): boolean {
  return posteriorModule().settings.shared!;
}

export async function send(worker: Worker, id: number, arrays: Uint8Array[]): Promise<void> {
  for (const [i, array] of arrays.entries()) {
    for (let at = 0; at < array.length; at += PIECE_BYTES) {
      const piece = array.slice(at, at + PIECE_BYTES);
      await worker.call('write', [id, i, at, piece], { transfer: [piece.buffer] });
    }
  }
}

export async function receive(worker: Worker, id: number, arrays: Uint8Array[]): Promise<void> {
  for (const [i, array] of arrays.entries()) {
    for (let at = 0; at < array.length; at += PIECE_BYTES)
      array.set(await worker.call('read', [id, i, at, PIECE_BYTES]), at);
  }
}

export async function sendRows(worker: Worker, data: Float32Array | Uint8Array): Promise<void> {
  await worker.call('reserveRows', [data.byteLength]);
  await send(worker, ROWS, slabsOf(data));
}

/** Lets `give` hand a model over unless the worker has it, and returns its number. */
async function once(
  worker: Worker,
  model: object,
  edition: Edition | undefined,
  give: (id: number) => Promise<void>,
): Promise<number> {
  const id = ids.get(model) ?? ids.set(model, ++lastId).get(model)!;
  const own = given.get(worker) ?? given.set(worker, new Map()).get(worker)!;
  if (own.has(id) && own.get(id)!.edition === edition) return id;
  const gone = [...own].flatMap(([old, held]) => (held.edition?.over || !held.model.deref() ? old : []));
  await worker.call('forget', [[...gone, id]]);
  for (const old of gone) own.delete(old);
  await give(id);
  own.set(id, { model: new WeakRef(model), edition });
  return id;
}

/** The worker searches the index's own memory if that is shared, and else a copy. */
export function shareIndex(worker: Worker, index: PosteriorIndex): Promise<number> {
  const { edition } = index;
  return once(worker, index, edition, async (id) => {
    index.checkEdition(edition);
    const loans = isMemoryShared() ? lend(index, worker.place) : undefined;
    const images = imagesOf(index);
    await worker.call('open', [id, outlineOf(index), loans]);
    if (!loans) await send(worker, id, images);
  });
}

export function shareLabels(worker: Worker, classifier: KnnClassifier, indexId: number): Promise<number> {
  const { codes, classCount } = classifier.electorate;
  return once(worker, classifier, classifier.index.edition, (id) =>
    worker.call('enrol', [id, indexId, codes, classCount]),
  );
}

export function shareTranslator(worker: Worker, translator: Translator): Promise<number> {
  return once(worker, translator, undefined, async (id) => {
    await sendRows(worker, translator.file);
    await worker.call('openTranslator', [id]);
  });
}
