// Corpus building, with the talks divided among threads in batches.

import type { Progress } from '../core/types.js';
import {
  type CorpusReport,
  type StoredCounts,
  mergeCounts,
  reportOf,
  storeCounts,
} from '../transcripts/corpus-report.js';
import {
  CORPUS_OPTIONS,
  CorpusBuilder,
  type CorpusOptions,
  type Pair,
  type Talk,
  pairsOf,
  parseCorpora,
} from '../transcripts/corpus.js';
import { inOrder } from './in-order.js';
import { type Runner, runJob, tasksOf } from './pool.js';
import type * as CorpusTasks from './tasks/corpus.js';
import type { ThreadOptions } from './thread-count.js';

/** A batch is worth a message at this many characters of transcript. */
const BATCH_CHARACTERS = 60_000;
const call = tasksOf<typeof CorpusTasks>('corpus');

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

export interface CorpusJob<Batch, Output> {
  settings: CorpusOptions;
  runners: Runner[];
  batches: Iterable<Batch>;
  onCounts?: (counts: StoredCounts) => void;
  run(runner: Runner, batch: Batch): Promise<CorpusTasks.CorpusBatch<Output>>;
  /** Called in the talks' order. */
  use(output: Output, talksDone: number): void | Promise<void>;
}

export async function runCorpus<Batch, Output>(job: CorpusJob<Batch, Output>): Promise<CorpusReport> {
  const used = new Set<Runner>();
  const skipped: string[] = [];
  let done = 0;
  await inOrder({
    runners: job.runners,
    batches: job.batches,
    run(runner, batch) {
      used.add(runner);
      return job.run(runner, batch);
    },
    use(batch) {
      skipped.push(...batch.skipped);
      return job.use(batch.output, (done += batch.talks));
    },
  });
  const withWords = used.size > 1 || job.onCounts !== undefined;
  const counts = await Promise.all(
    [...used].map((runner) => runner.turn(() => call(runner, 'counts', [withWords]))),
  );
  const corpora = parseCorpora(job.settings);
  const merged = mergeCounts(used.size > 0 ? counts : [new CorpusBuilder(job.settings).counts(withWords)]);
  merged.totals = { ...merged.totals, skipped };
  job.onCounts?.(storeCounts(corpora, merged));
  return reportOf(corpora, merged);
}

export interface BuildCorpusOptions extends CorpusOptions, ThreadOptions {
  /** Takes each talk's pairs, in order. They are then not kept. */
  onPairs?: (pairs: Record<string, Pair[]>) => void;
  /** In talks. The total is Infinity unless the talks are an array. */
  onProgress?: Progress;
}

/** A `CorpusBuilder`'s pairs and report, on workers. Talks are taken as they are needed. */
export function buildCorpus(
  talks: Iterable<Talk>,
  options: BuildCorpusOptions = {},
): Promise<{ pairs: Record<string, Pair[]>; report: CorpusReport }> {
  const total = Array.isArray(talks) ? talks.length : Infinity;
  return runJob(options, { ...CORPUS_OPTIONS, onPairs: 'function', onProgress: 'function' }, async (job) => {
    const rest = talkBatches(talks);
    const first = rest.next().value ?? [];
    const settings = corpusSettings(options, first[0]?.translation !== undefined);
    const corpora = parseCorpora(settings);
    const pairs = Object.fromEntries(settings.corpora.map((name): [string, Pair[]] => [name, []]));
    const keep = (own: Record<string, Pair[]>): void => {
      for (const name of settings.corpora) for (const pair of own[name]) pairs[name].push(pair);
    };
    function* batches(): Generator<Talk[], void> {
      yield first;
      yield* rest;
    }
    const workers = job.workers(total || 1);
    const report = await runCorpus({
      settings,
      runners: [...workers, ...workers],
      batches: batches(),
      async run(worker, batch) {
        const { output, ...done } = await call(worker, 'keepTalks', [settings, batch.map(fieldsOf)]);
        return { ...done, output: batch.map((talk, i) => pairsOf(talk, corpora, output[i])) };
      },
      use(output, done) {
        for (const own of output) (options.onPairs ?? keep)(own);
        options.onProgress?.(done, total);
      },
    });
    return { pairs, report };
  });
}

/** A caller's talk may have getters, which a message would lose, or other fields, which it may not be able to carry. */
function fieldsOf({ id, transcript, translation, recognition, nbest }: Talk): Talk {
  return { id, transcript, translation, recognition, nbest };
}
