// The values of a Kaldi table, and the matrix that they add up to.

import { EarshotError, formatCount, quote, within } from '../../core/errors.js';
import { option } from '../../core/options.js';
import type { Matrix } from '../../core/types.js';
import { MatrixBuilder, type RowChoice } from './matrix-builder.js';

/** A matrix whose values are still to be read, so that they can go straight to their place. */
export interface DenseRows {
  rows: number;
  dim: number;
  fill(data: Float32Array): void;
  /** In place of `fill`. */
  skip?(): void;
}

/** Kaldi's Posterior: for each frame, pairs of class and weight. It does not say how many classes there are. */
export interface SparseRows {
  /** Where each frame's pairs end. */
  ends: number[];
  classes: number[];
  weights: number[];
}

export type KaldiValue = DenseRows | SparseRows;

export interface KaldiOptions extends RowChoice {
  /** The number of classes of sparse Kaldi posteriors. Default: one more than the highest seen. */
  dim?: number;
}

const MOST_SPARSE_CLASSES = 65536;

export class KaldiMatrixBuilder {
  private readonly builder: MatrixBuilder;
  private readonly dim?: number;
  private readonly sparse: [string, SparseRows][] = [];
  private widest = 0;

  constructor(options: KaldiOptions, expected?: number) {
    this.builder = new MatrixBuilder(options.only, expected);
    this.dim = options.dim;
  }

  add(key: string, value: KaldiValue): void {
    if ('ends' in value) {
      this.widest = value.classes.reduce((widest, c) => Math.max(widest, c + 1), this.widest);
      const most = this.dim ?? MOST_SPARSE_CLASSES;
      if (this.widest > most) {
        throw new EarshotError(
          `it has class ${this.widest - 1}, past the ${formatCount(most)} there can be; read the exemplars and the queries with the same, larger ${option('dim')}`,
        );
      }
      // An utterance with no frames reads as sparse whatever the rest are.
      if (value.ends.length > 0 || this.sparse.length > 0) return void this.sparse.push([key, value]);
    } else {
      if (this.sparse.length > 0)
        throw new EarshotError('it is a matrix among sparse posteriors; use one kind');
      if (value.rows > 0 && value.dim === 0)
        throw new EarshotError('it has rows but no columns; write it again');
      if (this.builder.passes(value.rows, value.dim)) value.skip?.();
      else value.fill(this.builder.append(value.rows, value.dim));
    }
    this.builder.endUtterance(key);
  }

  finish(format: string): Matrix {
    const dim = this.dim ?? (this.builder.dim || this.widest);
    for (const [key, { ends, classes, weights }] of this.sparse) {
      within(`utterance ${quote(key)}`, () => {
        const rows = this.builder.passes(ends.length, dim) ? 0 : ends.length;
        const data = this.builder.append(rows, dim);
        for (let row = 0, at = 0; row < rows; row++) {
          for (; at < ends[row]; at++) data[row * dim + classes[at]] += weights[at];
        }
        this.builder.endUtterance(key);
      });
    }
    return this.builder.finish(this.sparse.length > 0 ? `${format} of sparse posteriors` : format);
  }
}
