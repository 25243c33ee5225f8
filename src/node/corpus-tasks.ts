// One thread's part in writing corpora: it also reads its talks' files, and makes the bytes to write.

import { type CorpusBatch, CorpusTasks } from '../parallel/corpus-tasks.js';
import type { Pair, Talk } from '../transcripts/corpus.js';
import { type TalkFileList, readSeparate } from './talks.js';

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

export class CorpusFileTasks extends CorpusTasks {
  /** The batch's bytes for each file. */
  writeTalks(batch: Talk[] | TalkFileList, files: CorpusFile[]): CorpusBatch<Uint8Array[]> {
    // Text becomes bytes at once, so that no string outlives its talk.
    const { output, ...rest } = this.eachTalk(
      Array.isArray(batch) ? batch : readSeparate(batch),
      (builder, talk) => {
        const pairs = builder.add(talk);
        return files.map(({ name, side }) => Buffer.from(format(pairs[name], side)));
      },
    );
    return { ...rest, output: files.map((_, i) => Buffer.concat(output.map((pieces) => pieces[i]))) };
  }
}
