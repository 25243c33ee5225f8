import * as Plot from '#plot-libraries';
import { EarshotError } from '../core/errors.js';
import { checkOptions } from '../core/options.js';
import type { Confusion } from '../classify/evaluation.js';
import { PLOT_OPTIONS, type PlotOptions } from './options.js';
import { FAINT, INK, SHADES, colourBar, render, shortName, widthOf } from './svg.js';

const MOST_LABELS = 150;
/** Up to this many labels, each cell has room for its count. */
const NUMBERED = 14;

/** True labels down the side, predicted ones along the bottom, shaded by their share of the true label's rows. */
export function confusionPlot({ labels, counts }: Confusion, options: PlotOptions = {}): string {
  checkOptions(options, PLOT_OPTIONS);
  if (labels.length < 1 || labels.length > MOST_LABELS)
    throw new EarshotError(
      `a confusion plot shows 1 to ${MOST_LABELS} labels, not ${labels.length}; write the matrix as a table`,
      { code: labels.length < 1 ? 'INVALID_INPUT' : 'LIMIT_EXCEEDED' },
    );
  const names = labels.map(shortName);
  const cells = counts.flatMap((row, y) => {
    const total = row.reduce((a, b) => a + b);
    return row.flatMap((count, x) => (count > 0 ? { x, y, count, share: count / total } : []));
  });
  const numbered = labels.length <= NUMBERED;
  const cell = numbered ? Math.max(46, 240 / labels.length) : 14;
  const upright = widthOf(names) < cell;
  const margins = { marginTop: 10, marginBottom: 36 + (upright ? 6 : widthOf(names)) };
  const marginLeft = widthOf(names) + 36;
  const height = labels.length * cell + margins.marginTop + margins.marginBottom;
  const axis: Plot.ScaleOptions = {
    type: 'band',
    domain: [...labels.keys()],
    padding: 0,
    round: false,
    tickSize: 0,
    tickFormat: (i) => names[i],
  };
  const matrix: Plot.PlotOptions = {
    ...margins,
    marginLeft,
    marginRight: 8,
    width: labels.length * cell + marginLeft + 8,
    height,
    x: { ...axis, label: 'Predicted', tickRotate: upright ? 0 : -90 },
    y: { ...axis, label: 'True' },
    color: SHADES,
    marks: [
      Plot.cell(cells, { x: 'x', y: 'y', fill: 'share', shapeRendering: 'crispEdges' }),
      [false, true].map((dark) =>
        Plot.text(numbered ? cells.filter(({ share }) => share > 0.5 === dark) : [], {
          x: 'x',
          y: 'y',
          text: 'count',
          fill: dark ? 'white' : INK,
        }),
      ),
      Plot.frame({ stroke: FAINT }),
    ],
  };
  return render('Confusion matrix', [matrix, colourBar('Share of the true label', height, margins)], options);
}
