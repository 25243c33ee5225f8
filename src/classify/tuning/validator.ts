// Scores one way to search on one fold. One search at the largest k serves every k, spread and mix.

import type { Progress, RowRange } from '../../core/types.js';
import { withSpread } from '../election.js';
import type { Codes } from '../labels.js';
import { rowCount, takeRows } from '../../frames/matrix.js';
import { type BuildOptions, PosteriorIndex } from '../../search/posterior-index.js';
import type { Posteriors, SearchMetric } from '../../frames/row-buffer.js';
import type { Mode } from '../../search/searcher.js';
import { Ballot, Electorate, Mixer } from '../vote.js';

/** The exemplars and their folds: plain data, which a worker can be sent. */
export interface Study {
  rows: Posteriors;
  codes: Codes;
  classCount: number;
  /** The column of each class, if the classes are columns. */
  columns?: number[];
  build: Pick<BuildOptions, 'bits' | 'minBucketSize' | 'input'>;
  /** The rows that a fold holds out, and those of them that are classified. */
  folds: { held: RowRange[]; asked: RowRange[] }[];
  spreads: number[];
  mixes: number[];
}

export interface Trial {
  metric: SearchMetric;
  context: number[];
  mode: Mode;
  /** Rising. */
  ks: number[];
  fold: number;
}

export interface Tally {
  /** The rows labelled right, by spread, then k, then mix. */
  right: Float64Array;
  scanned: number;
}

interface Exemplars {
  name: string;
  index: PosteriorIndex;
  /** Each row's id among all rows, where the index holds only some. */
  ids?: Int32Array;
}

function idsOutside(held: readonly RowRange[], rows: number): Int32Array {
  const kept = new Int32Array(rows);
  let [count, row] = [0, 0];
  for (const { start, end } of [...held.toSorted((a, b) => a.start - b.start), { start: rows, end: rows }]) {
    while (row < start) kept[count++] = row++;
    row = end;
  }
  return kept.subarray(0, count);
}

export class Validator {
  private readonly electorate: Electorate;
  private last?: Exemplars;

  constructor(private readonly study: Study) {
    this.electorate = new Electorate(study.codes, study.classCount, study.rows.utterances);
  }

  /** An index with context is searched among the other folds' rows, so one serves all folds. A tree is built for each. */
  private exemplarsFor({ metric, context, fold }: Trial, onProgress?: Progress): Exemplars {
    const { rows, build, folds } = this.study;
    const name = `${metric} ${context.length > 1 ? context.join() : fold}`;
    if (this.last?.name === name) return this.last;
    this.free();
    const ids = context.length > 1 ? undefined : idsOutside(folds[fold].held, rowCount(rows));
    const index = PosteriorIndex.build(ids ? takeRows(rows, ids) : rows, {
      ...build,
      metric,
      context,
      onProgress,
    });
    return (this.last = { name, index, ids });
  }

  /** `onProgress` is a chance to stop: its numbers are of each step in turn. */
  run(trial: Trial, onProgress?: Progress): Tally {
    const { rows, codes, columns, folds, spreads, mixes } = this.study;
    const { index, ids } = this.exemplarsFor(trial, onProgress);
    const k = Math.min(trial.ks.at(-1)!, index.size);
    const among = ids ? undefined : idsOutside(folds[trial.fold].held, index.size);
    const job = index.plan(rows, { mode: trial.mode, among, onProgress }, k);
    const mixer = columns && new Mixer(rows, columns);
    const tally = { right: new Float64Array(spreads.length * trial.ks.length * mixes.length), scanned: 0 };
    for (const range of folds[trial.fold].asked) {
      const { start, end } = withSpread(rows, range, Math.max(...spreads));
      const { neighbours, scanned } = index.run(job, k, start, end - start);
      if (ids) neighbours.ids = neighbours.ids.map((id) => ids[id]);
      tally.scanned += scanned;
      const ballots = spreads.map(
        (spread) => new Ballot(this.electorate, rows, neighbours, start, 'uniform', spread),
      );
      for (let row = range.start; row < range.end; row++) {
        let at = 0;
        mixer?.open(row);
        for (const ballot of ballots) {
          ballot.open(row);
          for (const voters of trial.ks) {
            ballot.count(Math.min(voters, k));
            for (const mix of mixes)
              tally.right[at++] += Number(
                (mix > 0 ? mixer!.winner(ballot, mix) : ballot.winner()) === codes[row],
              );
          }
        }
      }
    }
    return tally;
  }

  free(): void {
    this.last?.index.free();
    this.last = undefined;
  }
}
