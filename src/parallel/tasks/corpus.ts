// Each thread of a job has a builder of its own. Their counts are merged at the end.

import type { CorpusCounts } from '../../transcripts/corpus-report.js';
import { CorpusBuilder, type CorpusOptions, type KeptTalk, type Talk } from '../../transcripts/corpus.js';
import type { TaskContext } from '../messages.js';

export const feature = 'corpus';

export type CorpusContext = TaskContext<{ builder: CorpusBuilder }>;

export interface CorpusBatch<Output> {
  talks: number;
  /** The ids of the talks that had no recognition. */
  skipped: string[];
  output: Output;
}

export function eachTalk<T>(
  { state }: CorpusContext,
  settings: CorpusOptions,
  talks: Iterable<Talk>,
  use: (builder: CorpusBuilder, talk: Talk) => T,
): CorpusBatch<T[]> {
  const builder = (state.builder ??= new CorpusBuilder(settings));
  const before = builder.totals.skipped.length;
  const output = Array.from(talks, (talk) => use(builder, talk));
  return { talks: output.length, skipped: builder.totals.skipped.slice(before), output };
}

export function keepTalks(
  context: CorpusContext,
  settings: CorpusOptions,
  talks: Talk[],
): CorpusBatch<KeptTalk[]> {
  return eachTalk(context, settings, talks, (builder, talk) => builder.keep(talk));
}

export function counts({ state }: CorpusContext, withWords: boolean): CorpusCounts {
  return state.builder!.counts(withWords);
}
