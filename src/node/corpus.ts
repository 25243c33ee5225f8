// Writes corpora to a folder as their talks are read.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { EarshotError, within } from '../errors.js';
import { CorpusBuilder, type CorpusOptions, type CorpusReport, type Pair } from '../transcripts/corpus.js';
import type { Progress } from '../types.js';
import { system } from './input.js';
import { withOutputs } from './output.js';
import type { Talks } from './talks.js';

const FLUSH_BYTES = 2 ** 21;

export interface WriteCorpusOptions extends CorpusOptions {
  /** Writes NAME.jsonl in place of NAME.source and NAME.target. */
  jsonl?: boolean;
  /** In talks. */
  onProgress?: Progress;
}

export function corpusPaths(
  talks: Talks,
  folder: string,
  { corpora = CorpusBuilder.defaults(talks.translated), jsonl }: WriteCorpusOptions,
): { name: string; side: 'jsonl' | 'source' | 'target'; path: string }[] {
  const sides = jsonl ? (['jsonl'] as const) : (['source', 'target'] as const);
  return [...new Set(corpora)].flatMap((name) =>
    sides.map((side) => ({ name, side, path: join(folder, `${name}.${side}`) })),
  );
}

function format(pairs: Pair[], side: 'jsonl' | 'source' | 'target'): string {
  if (pairs.length === 0) return '';
  // Python and others would end a line at a stray carriage return, and the sides would drift apart.
  const lines = pairs.map((pair) =>
    side === 'jsonl'
      ? JSON.stringify(pair)
      : pair[side].includes('\r') || pair[side].includes('\n')
        ? pair[side].replace(/[\r\n]/g, ' ')
        : pair[side],
  );
  return `${lines.join('\n')}\n`;
}

/** No file is replaced until all are whole. */
export async function writeCorpus(
  talks: Talks,
  folder: string,
  options: WriteCorpusOptions = {},
): Promise<CorpusReport> {
  const outputs = corpusPaths(talks, folder, options);
  const names = [...new Set(outputs.map(({ name }) => name))];
  const builder = new CorpusBuilder({ ...options, corpora: names });
  within(folder, () => system(() => mkdirSync(folder, { recursive: true })));
  await withOutputs(
    outputs.map(({ path }) => path),
    async (files) => {
      // Text becomes bytes at once, so that no string outlives its talk.
      const held = outputs.map((): Buffer[] => []);
      let writing: Promise<unknown> = Promise.resolve();
      // One batch goes to the disk while the next is built.
      const flush = async (): Promise<void> => {
        await writing;
        writing = Promise.all(held.map((pieces, i) => files[i].write([Buffer.concat(pieces.splice(0))])));
      };
      let [done, bytes] = [0, 0];
      try {
        for (const talk of talks) {
          const pairs = builder.add(talk);
          for (const [i, { name, side }] of outputs.entries()) {
            held[i].push(Buffer.from(format(pairs[name], side)));
            bytes += held[i].at(-1)!.length;
          }
          options.onProgress?.(++done, talks.count);
          if (bytes < FLUSH_BYTES) continue;
          await flush();
          bytes = 0;
        }
        await flush();
      } finally {
        await writing;
      }
      const { skipped } = builder.report();
      if (done > 0 && skipped.length === done)
        throw new EarshotError(
          'no talk has any recogniser output; check --asr, or ask only for the pseudo corpora',
        );
    },
  );
  return builder.report();
}
