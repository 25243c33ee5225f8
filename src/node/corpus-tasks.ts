// One thread's part in writing corpora: it also reads its talks' files, and makes the bytes to write.

import { type CorpusBatch, type CorpusContext, eachTalk } from '../parallel/tasks/corpus.js';
import type { CorpusOptions, Pair, Talk } from '../transcripts/corpus.js';
import { type TalkFileList, readSeparate } from './talks.js';

export const feature = 'corpusFiles';

export interface CorpusFile {
  name: string;
  side: 'jsonl' | 'source' | 'target';
}

function format(pairs: Pair[], side: CorpusFile['side']): string {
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

/** The batch's bytes for each file. */
export function writeTalks(
  context: CorpusContext,
  settings: CorpusOptions,
  batch: Talk[] | TalkFileList,
  files: CorpusFile[],
): CorpusBatch<Uint8Array[]> {
  const talks = Array.isArray(batch) ? batch : readSeparate(batch);
  // Text becomes bytes at once, so that no string outlives its talk.
  const { output, ...rest } = eachTalk(context, settings, talks, (builder, talk) => {
    const pairs = builder.add(talk);
    return files.map(({ name, side }) => Buffer.from(format(pairs[name], side)));
  });
  return { ...rest, output: files.map((_, i) => Buffer.concat(output.map((pieces) => pieces[i]))) };
}
