import type { Passage, TranslatedPassage } from '../../translation/passages.js';
import { type TranslateOptions, Translator } from '../../translation/translator.js';
import type { TaskContext } from '../messages.js';
import { type MemoryState, models } from './memory.js';

export const feature = 'translation';

/** Reads the model file that the job uploaded. */
export function open({ state }: TaskContext<MemoryState>, id: number): void {
  models.set(id, Translator.fromBytes(state.arrays![0]));
}

export function translate(
  { onProgress }: TaskContext,
  id: number,
  passages: Passage[],
  options: TranslateOptions,
): TranslatedPassage[] {
  return (models.get(id) as Translator).translatePassages(passages, { ...options, onProgress });
}
