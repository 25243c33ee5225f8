// Translation, with the lines divided among workers. Each holds its own copy of the model.

import { pickOptions } from '../core/options.js';
import {
  TRANSLATE_OPTIONS,
  type TranslateOptions,
  type Translator,
  checkTranslatable,
} from '../translation/translator.js';
import { inOrder } from './in-order.js';
import { runJob, tasksOf } from './pool.js';
import type * as TranslationTasks from './tasks/translation.js';
import type { ThreadOptions } from './thread-count.js';
import { modelId, upload } from './transfer.js';

/** Some 20 ms of work. */
const BATCH_CHARACTERS = 4000;
const call = tasksOf<typeof TranslationTasks>('translation');

function* batchesOf(lines: readonly string[]): Generator<string[], void> {
  for (let start = 0, end = 0; start < lines.length; start = end) {
    for (let size = 0; end < lines.length && size < BATCH_CHARACTERS;) size += lines[end++].length + 1;
    yield lines.slice(start, end);
  }
}

type Options = TranslateOptions & ThreadOptions;

/** `translator.translate`, on workers. */
export function translate(translator: Translator, text: string, options?: Options): Promise<string>;
export function translate(
  translator: Translator,
  lines: readonly string[],
  options?: Options,
): Promise<string[]>;
export async function translate(
  translator: Translator,
  lines: string | readonly string[],
  options: Options = {},
): Promise<string | string[]> {
  if (typeof lines === 'string')
    return (await translate(translator, lines.split(/\r?\n/), options)).join('\n');
  return runJob(options, TRANSLATE_OPTIONS, async (job) => {
    const { onProgress, ...settings } = pickOptions<TranslateOptions>(options, TRANSLATE_OPTIONS);
    // The plain call refuses bad settings, even when there are no lines.
    const translated = translator.translate([], settings);
    const batches = [...batchesOf(checkTranslatable(lines))];
    const workers = job.workers(batches.length);
    await inOrder({
      runners: [...workers, ...workers],
      batches,
      async run(worker, batch) {
        const id = await modelId(worker, translator, async (newId) => {
          await upload(worker, translator.file);
          await call(worker, 'open', [newId]);
        });
        return call(worker, 'translate', [id, batch, settings]);
      },
      use(results) {
        translated.push(...results);
        onProgress?.(translated.length, lines.length);
      },
    });
    return translated;
  });
}
