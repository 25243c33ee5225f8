// Translation, with the passages divided among workers. Each holds its own copy of the model.

import { pickOptions } from '../core/options.js';
import {
  type Passage,
  type Translatable,
  type TranslateResult,
  passagesOf,
  resultOf,
} from '../translation/passages.js';
import { TRANSLATE_OPTIONS, type TranslateOptions, type Translator } from '../translation/translator.js';
import { inOrder } from './in-order.js';
import { runJob, tasksOf } from './pool.js';
import type * as TranslationTasks from './tasks/translation.js';
import type { ThreadOptions } from './thread-count.js';
import { modelId, upload } from './transfer.js';

/** Some 20 ms of work. */
const BATCH_CHARACTERS = 4000;
const call = tasksOf<typeof TranslationTasks>('translation');

function* batchesOf(passages: readonly Passage[]): Generator<Passage[], void> {
  for (let start = 0, end = 0; start < passages.length; start = end) {
    for (let size = 0; end < passages.length && size < BATCH_CHARACTERS;)
      for (const { text } of passages[end++]) size += text.length + 1;
    yield passages.slice(start, end);
  }
}

/** `translator.translate`, on workers. */
export async function translate<Input extends Translatable, Rewrite extends boolean = false>(
  translator: Translator,
  input: Input,
  options: TranslateOptions & ThreadOptions & { rewrite?: Rewrite } = {},
): Promise<TranslateResult<Input, Rewrite>> {
  return runJob(options, TRANSLATE_OPTIONS, async (job) => {
    const { onProgress, ...settings } = pickOptions<TranslateOptions>(options, TRANSLATE_OPTIONS);
    // The plain call refuses bad settings, even when there are no lines.
    const done = translator.translatePassages([], settings);
    const passages = passagesOf(input, translator.settings.oneLanguage);
    const batches = [...batchesOf(passages)];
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
        done.push(...results);
        onProgress?.(done.length, passages.length);
      },
    });
    return resultOf<Input, Rewrite>(input, done, options.rewrite);
  });
}
