// Translation, with the lines shared among workers. Each holds its own copy of the model.

import { type TranslateOptions, type Translator, checkTranslatable } from '../translation/translator.js';
import { inOrder } from './in-order.js';
import { type ThreadOptions, threadCount } from './pool.js';
import { pool, shareTranslator } from './sharing.js';

/** Characters in a batch: some 20 ms of work. */
const BATCH = 4000;

function* batchesOf(lines: readonly string[]): Generator<string[], void> {
  for (let start = 0, end = 0; start < lines.length; start = end) {
    for (let size = 0; end < lines.length && size < BATCH;) size += lines[end++].length + 1;
    yield lines.slice(start, end);
  }
}

/** `translator.translate`, on workers. */
export async function translate(
  translator: Translator,
  lines: readonly string[],
  options: TranslateOptions & ThreadOptions = {},
): Promise<string[]> {
  const batches = [...batchesOf(checkTranslatable(lines))];
  const { running, beam, threshold, distortionLimit, tableLimit } = options;
  const settings = { running, beam, threshold, distortionLimit, tableLimit };
  const translated: string[] = [];
  await pool.run(Math.min(batches.length, threadCount(options)), options.signal, (workers) => {
    const ids = new Map(workers.map((worker) => [worker, shareTranslator(worker, translator)]));
    for (const id of ids.values()) id.catch(() => undefined);
    return inOrder(
      [...workers, ...workers],
      batches,
      async (worker, batch) => worker.call('translate', [await ids.get(worker)!, batch, settings]),
      (own) => {
        translated.push(...own);
        options.onProgress?.(translated.length, lines.length);
      },
    );
  });
  return translated;
}
