// One thread's part in building corpora.

import { CorpusBuilder, type CorpusOptions, type KeptTalk, type Talk } from '../transcripts/corpus.js';
import type { CorpusCounts } from '../transcripts/corpus-report.js';
import type { Progress } from '../core/types.js';
import type { Tasks } from './messages.js';

export interface CorpusBatch<Output> {
  talks: number;
  skipped: string[];
  output: Output;
}

export class CorpusTasks implements Tasks {
  progress?: Progress;
  private builder?: CorpusBuilder;

  startCorpus(options: CorpusOptions): void {
    this.builder = new CorpusBuilder(options);
  }

  protected eachTalk<T>(
    talks: Iterable<Talk>,
    use: (builder: CorpusBuilder, talk: Talk) => T,
  ): CorpusBatch<T[]> {
    const { skipped } = this.builder!.totals;
    const before = skipped.length;
    const output = Array.from(talks, (talk) => use(this.builder!, talk));
    return { talks: output.length, skipped: skipped.slice(before), output };
  }

  keepTalks(talks: Talk[]): CorpusBatch<KeptTalk[]> {
    return this.eachTalk(talks, (builder, talk) => builder.keep(talk));
  }

  countCorpus(withWords: boolean): CorpusCounts {
    return this.builder!.counts(withWords);
  }

  endJob(): void {
    this.builder = undefined;
  }
}
