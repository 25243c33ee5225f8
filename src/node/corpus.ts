// Writes corpora to a folder as their talks are read.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { checkOptions } from '../core/options.js';
import { corpusSettings, runCorpus, talkBatches } from '../parallel/corpus.js';
import type { Task } from '../parallel/messages.js';
import { type Runner, runJob, tasksOf } from '../parallel/pool.js';
import * as corpusTasks from '../parallel/tasks/corpus.js';
import { THREAD_OPTIONS, type ThreadOptions, threadCount } from '../parallel/thread-count.js';
import { CORPUS_OPTIONS, type CorpusOptions, type Talk } from '../transcripts/corpus.js';
import { type CorpusReport, type StoredCounts, checkRecognised } from '../transcripts/corpus-report.js';
import type { Progress } from '../core/types.js';
import * as fileTasks from './corpus-tasks.js';
import { asJob, noteUse, statsOf } from './file-use.js';
import { onPath } from './input.js';
import { checkOutputs, withOutputs } from './output.js';
import type { TalkFileList, Talks } from './talks.js';

const FLUSH_BYTES = 2 ** 21;
/** A worker repays its start with about this many talks. */
const TALKS_A_THREAD = 400;
const TALKS_A_BATCH = 4;

const call = tasksOf<typeof fileTasks>('corpusFiles');

export interface WriteCorpusOptions extends CorpusOptions, ThreadOptions {
  /** Writes NAME.jsonl in place of NAME.source and NAME.target. */
  jsonl?: boolean;
  /** In talks. */
  onProgress?: Progress;
  /** @internal For a shard, whose counts are to be merged. */
  onCounts?: (counts: StoredCounts) => void;
}

export function corpusPaths(
  talks: Talks,
  folder: string,
  options: WriteCorpusOptions,
): (fileTasks.CorpusFile & { path: string })[] {
  const sides = options.jsonl ? (['jsonl'] as const) : (['source', 'target'] as const);
  return corpusSettings(options, talks.translated).corpora.flatMap((name) =>
    sides.map((side) => ({ name, side, path: join(folder, `${name}.${side}`) })),
  );
}

function* batchesOf(talks: Talks): Generator<Talk[] | TalkFileList, void> {
  if (!talks.list) return yield* talkBatches(talks);
  const { files, sources } = talks.list;
  for (let at = 0; at < files.length; at += TALKS_A_BATCH)
    yield { files: files.slice(at, at + TALKS_A_BATCH), sources };
}

/** Runs the corpus tasks on the calling thread. Between them it lets messages, writes and signals through. */
function thisThread(signal?: AbortSignal): Runner {
  const tasks = { ...corpusTasks, ...fileTasks } as unknown as Record<string, Task>;
  const context = { state: {}, onProgress(): void {} };
  return {
    turn: (work) => work(),
    async call({ task, args }) {
      await setImmediate();
      signal?.throwIfAborted();
      return tasks[task](context, ...args);
    },
  };
}

/** No file is replaced until all are whole. The calling thread is one of the `threads`. */
export async function writeCorpus(
  talks: Talks,
  folder: string,
  options: WriteCorpusOptions = {},
): Promise<CorpusReport> {
  checkOptions(options, {
    ...CORPUS_OPTIONS,
    ...THREAD_OPTIONS,
    jsonl: 'boolean',
    onProgress: 'function',
    onCounts: 'function',
  });
  const outputs = corpusPaths(talks, folder, options);
  const weight = talks.count * (talks.list?.sources.nbest ?? 1);
  const threads = threadCount(options.threads, weight / TALKS_A_THREAD);
  const settings = corpusSettings(options, talks.translated);
  onPath(folder, () => mkdirSync(folder, { recursive: true }));
  // Workers and other shards open the talks' files, out of this job's sight.
  asJob(() => {
    for (const path of talks.paths) noteUse('inputs', statsOf(path));
    checkOutputs(outputs.map(({ path }) => path));
  });
  return withOutputs(
    outputs.map(({ path }) => path),
    async (files) => {
      const held = outputs.map((): Uint8Array[] => []);
      let bytes = 0;
      const flush = async (): Promise<void> => {
        bytes = 0;
        await Promise.all(held.map((pieces, i) => files[i].write([Buffer.concat(pieces.splice(0))])));
      };
      const build = (workers: Runner[]): Promise<CorpusReport> =>
        runCorpus({
          settings,
          runners: [thisThread(options.signal), ...workers, ...workers, ...workers],
          batches: batchesOf(talks),
          onCounts: options.onCounts,
          run: (runner, batch) => call(runner, 'writeTalks', [settings, batch, outputs]),
          async use(pieces, done) {
            for (const [i, piece] of pieces.entries()) {
              held[i].push(piece);
              bytes += piece.length;
            }
            options.onProgress?.(done, talks.count);
            if (bytes >= FLUSH_BYTES) await flush();
          },
        });
      const report = await runJob({ threads, signal: options.signal }, {}, (job) =>
        build(job.workers(threads - 1)),
      );
      await flush();
      return options.onCounts ? report : checkRecognised(report);
    },
  );
}
