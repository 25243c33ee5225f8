import * as Plot from '#plot-libraries';
import { EarshotError } from '../core/errors.js';
import { checkOptions, option } from '../core/options.js';
import { PLOT_OPTIONS, type PlotOptions } from './options.js';
import { PALETTE, render } from './svg.js';

/** Takes an index's `bucketSizes`, and draws them largest first, a line for each number of bits. */
export function bucketPlot(bucketSizes: readonly (readonly number[])[], options: PlotOptions = {}): string {
  checkOptions(options, PLOT_OPTIONS);
  const points = bucketSizes.flatMap((sizes, level) =>
    sizes
      .toSorted((a, b) => b - a)
      .map((size, i) => ({ rank: i + 1, size, level }))
      // Within a run of equal sizes, only the ends shape the line.
      .filter(({ size }, i, all) => size !== all[i - 1]?.size || size !== all[i + 1]?.size),
  );
  if (points.length === 0)
    throw new EarshotError(`the model keeps no bucket; build it with a smaller ${option('minBucketSize')}`);
  const colour = ({ level }: { level: number }): string => PALETTE[level];
  const line = { x: 'rank', y: 'size', z: 'level' };
  const panel: Plot.PlotOptions = {
    width: 640,
    height: 380,
    marginLeft: 56,
    marginTop: 32,
    marginBottom: 40,
    inset: 6,
    x: { type: 'log', label: 'Bucket, largest first', labelAnchor: 'center', labelArrow: 'none' },
    y: { type: 'log', label: 'Rows in the bucket', labelArrow: 'none', grid: true },
    marks: [
      Plot.line(points, { ...line, stroke: colour }),
      Plot.dot(points.length < 1000 ? points : [], { ...line, fill: colour, r: 2 }),
      bucketSizes.map(({ length }, level) =>
        Plot.text([`${level + 1} bit${level ? 's' : ''}: ${length} kept`], {
          frameAnchor: 'top-right',
          dx: -6,
          dy: 6 + 16 * level,
          fill: PALETTE[level],
          stroke: 'white',
          fontSize: 12,
          fontWeight: 600,
        }),
      ),
    ],
  };
  return render('Bucket sizes', [panel], options);
}
