import { type CorpusOptions, type Pair, type Talk, pairsOf, parseCorpora } from '../transcripts/corpus.js';
import type { CorpusReport } from '../transcripts/corpus-report.js';
import type { Progress } from '../core/types.js';
import { corpusSettings, runCorpus, talkBatches } from './corpus.js';
import { type ThreadOptions, threadCount } from './pool.js';
import { pool } from './sharing.js';

export interface BuildCorpusOptions extends CorpusOptions, ThreadOptions {
  /** Takes each talk's pairs, in order. They are then not kept. */
  onPairs?: (pairs: Record<string, Pair[]>) => void;
  /** In talks. The total is Infinity unless the talks are an array. */
  onProgress?: Progress;
}

/** A `CorpusBuilder`'s pairs and report, on workers. Talks are taken as they are needed. */
export async function buildCorpus(
  talks: Iterable<Talk>,
  options: BuildCorpusOptions = {},
): Promise<{ pairs: Record<string, Pair[]>; report: CorpusReport }> {
  const total = Array.isArray(talks) ? talks.length : Infinity;
  const count = Math.min(total || 1, threadCount(options));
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
  const report = await pool.run(count, options.signal, (workers) =>
    runCorpus({
      settings,
      lanes: [...workers, ...workers],
      batches: batches(),
      async run(worker, batch) {
        const { output, ...done } = await worker.call('keepTalks', [batch]);
        return { ...done, output: batch.map((talk, i) => pairsOf(talk, corpora, output[i])) };
      },
      use(output, done) {
        for (const own of output) (options.onPairs ?? keep)(own);
        options.onProgress?.(done, total);
      },
    }),
  );
  return { pairs, report };
}
