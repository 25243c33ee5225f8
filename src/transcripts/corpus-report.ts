// The figures of the translation paper's Tables 5 to 8, from the counts of one builder or of several.

import { option } from '../core/options.js';
import { EarshotError } from '../core/errors.js';

export interface SideStatistics {
  runningWords: number;
  vocabulary: number;
  singletons: number;
}

export interface CorpusStatistics {
  sentences: number;
  source: SideStatistics;
  target: SideStatistics;
  /** Pairs left out for an empty side, and for their word error rate. */
  empty: number;
  filtered: number;
}

export interface CorpusReport {
  talks: number;
  /** The talks with no recognition. */
  skipped: string[];
  /** Of the best recognition, over the other talks. */
  wer: number;
  corpora: Record<string, CorpusStatistics>;
}

export interface Totals {
  talks: number;
  skipped: string[];
  errors: number;
  words: number;
}

/** Of one kind of corpus. A side has the count of each word, by its number. */
export interface KindCounts extends Omit<CorpusStatistics, Side> {
  source: ArrayLike<number>;
  target: ArrayLike<number>;
}

export interface CorpusCounts {
  totals: Totals;
  kinds: Map<string, KindCounts>;
  /** The word of each number, where counts are to be merged. */
  words?: string[];
}

type Side = 'source' | 'target';

function sum<Field extends string>(records: readonly Record<Field, number>[], field: Field): number {
  return records.reduce((total, record) => total + record[field], 0);
}

function join(counts: readonly KindCounts[], side: (name: Side) => unknown): object {
  return {
    sentences: sum(counts, 'sentences'),
    source: side('source'),
    target: side('target'),
    empty: sum(counts, 'empty'),
    filtered: sum(counts, 'filtered'),
  };
}

export function mergeCounts(all: readonly CorpusCounts[]): CorpusCounts {
  if (all.length === 1) return all[0];
  const numberOf = new Map<string, number>();
  const numbers = all.map(({ words }) =>
    words!.map((word) => numberOf.get(word) ?? numberOf.set(word, numberOf.size).size - 1),
  );
  const kinds = Array.from(all[0].kinds.keys(), (kind): [string, KindCounts] => {
    const own = all.map((counts) => counts.kinds.get(kind)!);
    const side = (name: Side): Uint32Array => {
      const merged = new Uint32Array(numberOf.size);
      for (const [i, list] of numbers.entries())
        list.forEach((number, id) => (merged[number] += own[i][name][id] ?? 0));
      return merged;
    };
    return [kind, join(own, side) as KindCounts];
  });
  const totals = all.map((counts) => counts.totals);
  const [talks, errors, words] = (['talks', 'errors', 'words'] as const).map((field) => sum(totals, field));
  return {
    totals: { talks, errors, words, skipped: totals.flatMap(({ skipped }) => skipped) },
    kinds: new Map(kinds),
    words: [...numberOf.keys()],
  };
}

function sideStatistics(texts: readonly ArrayLike<number>[]): SideStatistics {
  const statistics = { runningWords: 0, vocabulary: 0, singletons: 0 };
  for (let id = Math.max(...texts.map(({ length }) => length)) - 1; id >= 0; id--) {
    const count = texts.reduce((total, counts) => total + (counts[id] ?? 0), 0);
    statistics.runningWords += count;
    statistics.vocabulary += Number(count > 0);
    statistics.singletons += Number(count === 1);
  }
  return statistics;
}

/** `corpora` has the kinds that each corpus joins. */
export function reportOf(
  corpora: ReadonlyMap<string, readonly string[]>,
  { totals, kinds }: CorpusCounts,
): CorpusReport {
  const statistics = Array.from(corpora, ([name, joined]) => {
    const own = joined.map((kind) => kinds.get(kind)!);
    return [name, join(own, (side) => sideStatistics(own.map((counts) => counts[side])))];
  });
  const { talks, skipped, errors, words } = totals;
  return {
    talks,
    skipped: [...skipped],
    wer: errors / (words || 1),
    corpora: Object.fromEntries(statistics),
  };
}

export function checkRecognised(report: CorpusReport): CorpusReport {
  if (report.talks === 0 || report.skipped.length < report.talks) return report;
  throw new EarshotError(
    `no talk has any recogniser output; check ${option('asr')}, or ask only for the pseudo corpora`,
  );
}

/** A shard's counts, as JSON can hold them. */
export interface StoredCounts extends Omit<CorpusCounts, 'kinds'> {
  kinds: [string, KindCounts][];
  corpora: [string, readonly string[]][];
}

export function storeCounts(
  corpora: ReadonlyMap<string, readonly string[]>,
  counts: CorpusCounts,
): StoredCounts {
  const kinds = Array.from(counts.kinds, ([kind, own]): [string, KindCounts] => [
    kind,
    { ...own, source: Array.from(own.source), target: Array.from(own.target) },
  ]);
  return { ...counts, kinds, corpora: [...corpora] };
}

export function reportOfShards(shards: readonly StoredCounts[]): CorpusReport {
  const counts = mergeCounts(shards.map((shard) => ({ ...shard, kinds: new Map(shard.kinds) })));
  return checkRecognised(reportOf(new Map(shards[0].corpora), counts));
}
