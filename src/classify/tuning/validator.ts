// Scores one way to search on one fold. One search at the largest k serves every k, spread and mix.

import type { Progress } from '../../core/types.js';
import { rowCount, takeRows } from '../../frames/matrix.js';
import type { CheckedRows, SearchMetric } from '../../frames/row-buffer.js';
import { widenRange } from '../../frames/segments.js';
import { type BuildOptions, buildContents } from '../../search/build.js';
import { kindOf } from '../../search/kinds.js';
import type { Mode } from '../../search/modes.js';
import { RowStore } from '../../search/row-store.js';
import { type Fold, itemsOutside } from '../folds.js';
import type { Codes } from '../labels.js';
import { Mixer } from '../mixer.js';
import { NeighbourVote, marginsOf } from '../vote.js';

/** The exemplars and their folds: plain data, which a worker can be sent. */
export interface Study {
  rows: CheckedRows;
  codes: Codes;
  classCount: number;
  /** The column of each class, if the classes are columns. */
  columns?: number[];
  build: Pick<BuildOptions, 'bits' | 'minBucketSize'>;
  folds: Fold[];
  /** Both rise. */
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

export interface TrialResult {
  /** The rows labelled right, by spread, then k, then mix. */
  right: Float64Array;
  scanned: number;
}

export class Validator {
  private last?: { name: string; store: RowStore };

  constructor(private readonly study: Study) {}

  private storeFor(name: string, build: () => RowStore): RowStore {
    if (this.last?.name === name) return this.last.store;
    this.free();
    return (this.last = { name, store: build() }).store;
  }

  /** `onProgress` is a chance to stop: its numbers are of each step in turn. */
  run({ metric, context, mode, ks, fold }: Trial, onProgress?: Progress): TrialResult {
    const { rows, codes, classCount, columns, build, folds, spreads, mixes } = this.study;
    const others = itemsOutside(folds[fold], rowCount(rows));
    // Rows that need their utterances are searched among the other folds', so one index serves all folds.
    // Other rows get an index for each fold, whose buckets must not know the rows held out.
    const whole = kindOf({ context }).needsUtterances;
    const store = this.storeFor(`${metric} ${whole ? context.join() : fold}`, () => {
      const exemplars = whole ? rows : { ...takeRows(rows, others), input: rows.input };
      return new RowStore(buildContents(exemplars, { ...build, metric, context, onProgress }));
    });
    const k = Math.min(ks.at(-1)!, store.size);
    const job = store.plan(rows, { mode, among: whole ? others : undefined, onProgress }, k);
    const reach = spreads.at(-1)!;
    const voters = {
      codes,
      classCount,
      margins: reach > 0 ? marginsOf(codes.length, rows.utterances!, others) : undefined,
    };
    const mixer = columns && new Mixer(rows, columns);
    const result = { right: new Float64Array(spreads.length * ks.length * mixes.length), scanned: 0 };
    for (const range of folds[fold].tested) {
      const { start, end } = widenRange(range, reach, rows.utterances);
      const { neighbours, scanned } = store.search(job, k, start, end - start);
      if (!whole) neighbours.ids = neighbours.ids.map((id) => others[id]);
      result.scanned += scanned;
      const votes = spreads.map(
        (spread) => new NeighbourVote(voters, rows, neighbours, start, 'uniform', spread),
      );
      for (let row = range.start; row < range.end; row++) {
        let at = 0;
        mixer?.open(row);
        for (const vote of votes) {
          vote.open(row);
          for (const voting of ks) {
            vote.count(Math.min(voting, k));
            for (const mix of mixes)
              result.right[at++] += Number(
                (mix > 0 ? mixer!.winner(vote, mix) : vote.winner()) === codes[row],
              );
          }
        }
      }
    }
    return result;
  }

  free(): void {
    this.last?.store.free();
    this.last = undefined;
  }
}
