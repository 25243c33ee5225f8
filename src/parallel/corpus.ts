// Corpus building, with the talks shared among threads in batches.

import { CorpusBuilder, type CorpusOptions, type Talk, parseCorpora } from '../transcripts/corpus.js';
import {
  type CorpusReport,
  type StoredCounts,
  mergeCounts,
  reportOf,
  storeCounts,
} from '../transcripts/corpus-report.js';
import type { CorpusBatch, CorpusTasks } from './corpus-tasks.js';
import { inOrder } from './in-order.js';
import type { Runner } from './thread.js';

/** A batch is worth a message at this many characters of transcript. */
const BATCH_CHARACTERS = 60_000;

export function* talkBatches(talks: Iterable<Talk>): Generator<Talk[], void> {
  let [batch, size]: [Talk[], number] = [[], 0];
  for (const talk of talks) {
    batch.push(talk);
    if (Array.isArray(talk?.transcript)) for (const line of talk.transcript) size += line?.length ?? 0;
    if (size < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** Only what a thread needs of the options, checked. */
export function corpusSettings(
  { corpora, maxWer, unit }: CorpusOptions,
  translated: boolean,
): CorpusOptions & { corpora: string[] } {
  const settings = { corpora: [...new Set(corpora ?? CorpusBuilder.defaults(translated))], maxWer, unit };
  parseCorpora(settings);
  return settings;
}

export interface CorpusJob<R, Batch, Output> {
  settings: CorpusOptions;
  /** A thread is listed once for each batch that it may hold, so that it need not wait for its next. */
  lanes: R[];
  batches: Iterable<Batch>;
  onCounts?: (counts: StoredCounts) => void;
  run(runner: R, batch: Batch): Promise<CorpusBatch<Output>>;
  /** Called in the talks' order. */
  use(output: Output, talksDone: number): void | Promise<void>;
}

export async function runCorpus<R extends Runner<CorpusTasks>, Batch, Output>(
  job: CorpusJob<R, Batch, Output>,
): Promise<CorpusReport> {
  const { settings, lanes } = job;
  // A thread joins in once it is up, so that none waits for another to start.
  const started = new Map(
    [...new Set(lanes)].map((runner) => [runner, runner.call('startCorpus', [settings])]),
  );
  for (const start of started.values()) start.catch(() => undefined);
  const skipped: string[] = [];
  let done = 0;
  await inOrder(
    lanes,
    job.batches,
    (runner, batch) => started.get(runner)!.then(() => job.run(runner, batch)),
    (batch) => {
      skipped.push(...batch.skipped);
      return job.use(batch.output, (done += batch.talks));
    },
    8 * lanes.length,
  );
  const counts = await Promise.all(
    [...started.keys()].map((runner) =>
      runner.call('countCorpus', [started.size > 1 || job.onCounts !== undefined]),
    ),
  );
  const [corpora, merged] = [parseCorpora(settings), mergeCounts(counts)];
  merged.totals = { ...merged.totals, skipped };
  job.onCounts?.(storeCounts(corpora, merged));
  return reportOf(corpora, merged);
}
