// One thread's part in building corpora.

import { CorpusBuilder, type CorpusOptions, type Pair, type Talk } from '../transcripts/corpus.js';
import type { CorpusCounts } from '../transcripts/corpus-report.js';
import type { Progress } from '../types.js';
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

  /** Each talk's pairs. */
  addTalks(talks: Iterable<Talk>): CorpusBatch<Record<string, Pair[]>[]> {
    const { skipped } = this.builder!.totals;
    const before = skipped.length;
    const output = Array.from(talks, (talk) => this.builder!.add(talk));
    return { talks: output.length, skipped: skipped.slice(before), output };
  }

  countCorpus(withWords: boolean): CorpusCounts {
    return this.builder!.counts(withWords);
  }

  endJob(): void {
    this.builder = undefined;
  }
}
