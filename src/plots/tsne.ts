// Rows in two dimensions, coloured by label, as in Figure 3 of the hashing paper (Asaei et al.).

import * as Plot from '#plot-libraries';
import { TSNE } from '@saehrimnir/druidjs';
import { EarshotError, formatCount } from '../core/errors.js';
import { checkInteger, checkOptions, option } from '../core/options.js';
import type { Label, Matrix } from '../core/types.js';
import { PLOT_OPTIONS, type PlotOptions } from './options.js';
import { FAINT, PALETTE, render, shortName, widthOf } from './svg.js';

/** Time grows with the square of the points. */
const MOST_POINTS = 3000;
const ITERATIONS = 500;
const SIZE = 560;

export interface TsneOptions extends PlotOptions {
  /** Rows to draw, evenly spaced. Default 900, as in the hashing paper. */
  points?: number;
  /** Default 30. */
  perplexity?: number;
  /** For the starting layout. Default 1. */
  seed?: number;
}

/** Rows are compared by cosine. The same input and seed give the same picture. */
export function tsnePlot({ data, dim }: Matrix, labels: ArrayLike<Label>, options: TsneOptions = {}): string {
  checkOptions(options, { ...PLOT_OPTIONS, points: 'number', perplexity: 'number', seed: 'number' });
  const rows = data.length / dim;
  if (labels.length !== rows)
    throw new EarshotError(
      `there are ${formatCount(labels.length)} labels for ${formatCount(rows)} rows; give one for each`,
    );
  const count = Math.min(rows, checkInteger(option('points'), options.points ?? 900, 4, MOST_POINTS));
  if (count < 4) throw new EarshotError(`t-SNE needs 4 rows or more, not ${count}`);
  const taken = Array.from({ length: count }, (_, i) => Math.floor(((i + 0.5) * rows) / count));
  const units = taken.map((row) => {
    const values = Float64Array.from(data.subarray(row * dim, (row + 1) * dim));
    const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
    if (!(length > 0 && length < Infinity))
      throw new EarshotError(`row ${row} is all zeros or not finite; remove it`);
    return values.map((value) => value / length);
  });
  const perplexity = Math.min(
    checkInteger(option('perplexity'), options.perplexity ?? 30, 1, 1000),
    (count - 1) / 3,
  );
  const places = new TSNE(units, { perplexity, seed: options.seed ?? 1 }).transform(ITERATIONS);

  const sizes = new Map<Label, number>();
  for (const row of taken) sizes.set(labels[row], (sizes.get(labels[row]) ?? 0) + 1);
  const classes = [...sizes.keys()].toSorted((a, b) => sizes.get(b)! - sizes.get(a)!);
  const points = taken.map((row, i) => ({
    x: places[i][0],
    y: places[i][1],
    rank: classes.indexOf(labels[row]),
  }));
  const colour = ({ rank }: { rank: number }): string => PALETTE[rank % PALETTE.length];
  const nameOf = ({ rank }: { rank: number }): string => shortName(classes[rank]);
  const hasLegend = classes.length <= PALETTE.length;
  // With more labels than colours, each is named where its points lie thickest.
  const centres = classes.slice(0, hasLegend ? 0 : 60).map((_, rank) => {
    const own = points.filter((point) => point.rank === rank);
    const spread = own.map((a) =>
      own.reduce((sum, b) => sum + Math.sqrt(Math.hypot(a.x - b.x, a.y - b.y)), 0),
    );
    return own[spread.indexOf(Math.min(...spread))];
  });
  const scatter: Plot.PlotOptions = {
    width: SIZE,
    height: SIZE,
    margin: 8,
    inset: 16,
    axis: null,
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.dot(points, { x: 'x', y: 'y', fill: colour, r: 2.6, fillOpacity: hasLegend ? 0.75 : 0.55 }),
      Plot.text(centres, {
        x: 'x',
        y: 'y',
        text: nameOf,
        dy: -12,
        fill: colour,
        stroke: 'white',
        strokeWidth: 4,
        fontWeight: 700,
        fontSize: 12,
      }),
    ],
  };
  const entries = classes.map((label, rank) => ({ rank, text: `${shortName(label)} (${sizes.get(label)})` }));
  const legend: Plot.PlotOptions = {
    width: widthOf(entries.map(({ text }) => text)) + 36,
    height: 12 + 20 * entries.length,
    margin: 6,
    axis: null,
    y: { type: 'point' },
    marks: [
      Plot.dot(entries, { y: 'rank', frameAnchor: 'left', dx: 6, fill: colour, r: 4 }),
      Plot.text(entries, { y: 'rank', frameAnchor: 'left', dx: 16, text: 'text' }),
    ],
  };
  return render('t-SNE of posteriors, coloured by label', hasLegend ? [scatter, legend] : [scatter], options);
}
