// Posteriors over time beside their hash keys, as in Figures 1 and 2 of the hashing paper (Asaei et al.).

import * as Plot from '#plot-libraries';
import { EarshotError, formatCount } from '../core/errors.js';
import { checkInteger, checkOptions, invalidOption, option } from '../core/options.js';
import type { Quantized, Segment } from '../core/types.js';
import { PLOT_OPTIONS, type PlotOptions } from './options.js';
import { CHARACTER, FAINT, SHADES, colourBar, render, shortName, widthOf } from './svg.js';

const MOST_FRAMES = 5000;
const MOST_CLASSES = 64;
const PANEL_WIDTH = 480;
/** Shades in a posteriorgram. The eye tells no more apart, and equal neighbours merge into one shape. */
const STEPS = 25;

export interface PosteriorgramOptions extends PlotOptions {
  /** The number of the first frame. Default 0. */
  firstFrame?: number;
  /** Marked along the top. Their frames are numbered as `firstFrame` is. */
  segments?: readonly Segment[];
}

/** Consecutive frames in which one class has one shade. `place` is the class's row in the panel. */
interface Run {
  start: number;
  end: number;
  place: number;
  value: number;
}

/** All classes or, of very many, those with the most probability here. */
function shownClasses({ posteriors: { data, dim } }: Quantized): number[] {
  const mass = new Float64Array(dim);
  for (let at = 0; at < data.length; at++) mass[at % dim] += data[at];
  return [...mass.keys()]
    .toSorted((a, b) => mass[b] - mass[a])
    .slice(0, MOST_CLASSES)
    .toSorted((a, b) => a - b);
}

function runsOf(
  classes: number[],
  first: number,
  frames: number,
  valueAt: (frame: number, c: number) => number,
): Run[] {
  const runs: Run[] = [];
  for (const [place, c] of classes.entries()) {
    for (let frame = 0; frame < frames; frame++) {
      const value = valueAt(frame, c);
      if (value > 0 && frame > 0 && value === valueAt(frame - 1, c)) runs.at(-1)!.end++;
      else if (value > 0) runs.push({ start: first + frame, end: first + frame + 1, place, value });
    }
  }
  return runs;
}

/** Takes the result of `quantize`. */
export function posteriorgramPlot(quantized: Quantized, options: PosteriorgramOptions = {}): string {
  checkOptions(options, { ...PLOT_OPTIONS, firstFrame: 'number', segments: 'object' });
  if (options.segments && !Array.isArray(options.segments))
    throw invalidOption(`${option('segments')} must be an array of { start, end, label }`);
  const first = checkInteger(option('firstFrame'), options.firstFrame ?? 0, 0, Number.MAX_SAFE_INTEGER);
  const { posteriors, levels, bits } = quantized;
  const { data, dim, columns } = posteriors;
  const frames = data.length / dim;
  if (frames < 1 || frames > MOST_FRAMES)
    throw new EarshotError(
      `a posteriorgram shows 1 to ${formatCount(MOST_FRAMES)} frames, not ${formatCount(frames)}; choose some`,
      { code: frames < 1 ? 'INVALID_INPUT' : 'LIMIT_EXCEEDED' },
    );
  const last = first + frames;
  const classes = shownClasses(quantized);
  const names = classes.map((c) => shortName(columns?.[c] ?? c));
  const segments = (options.segments ?? [])
    .map(({ start, end, label = '' }) => ({
      start: Math.max(start, first),
      end: Math.min(end, last),
      name: shortName(label),
    }))
    .filter(({ start, end }) => end > start);
  const named = segments.filter(
    ({ start, end, name }) => ((end - start) / frames) * PANEL_WIDTH >= name.length * CHARACTER * 0.8,
  );
  const margins = { marginTop: segments.length > 0 ? 42 : 26, marginBottom: 36 };
  const height =
    margins.marginTop +
    margins.marginBottom +
    Math.max(120, classes.length * (classes.length > 20 ? 12 : 18));
  const marginLeft = widthOf(names) + 18;
  const panel = (heading: string, runs: Run[]): Plot.PlotOptions => ({
    ...margins,
    marginLeft,
    marginRight: 12,
    width: marginLeft + PANEL_WIDTH + 12,
    height,
    x: {
      domain: [first, last],
      label: 'Frame',
      labelAnchor: 'center',
      labelArrow: 'none',
      tickFormat: 'd',
      ticks: Math.min(frames, 6),
    },
    y: {
      type: 'band',
      domain: [...classes.keys()],
      padding: 0,
      round: false,
      tickFormat: (place) => names[place],
      tickSize: 0,
      label: null,
    },
    color: SHADES,
    marks: [
      Plot.ruleX(new Set(segments.flatMap(({ start, end }) => [start, end])), { stroke: FAINT }),
      Plot.barX(runs, {
        x1: 'start',
        x2: 'end',
        y: 'place',
        fill: 'value',
        inset: 0,
        shapeRendering: 'crispEdges',
      }),
      Plot.text(named, {
        x: ({ start, end }) => (start + end) / 2,
        text: 'name',
        frameAnchor: 'top',
        dy: -13,
        fontSize: 9,
      }),
      Plot.text([heading], {
        frameAnchor: 'top-left',
        dy: 8 - margins.marginTop,
        fontSize: 12,
        fontWeight: 600,
      }),
      Plot.frame({ stroke: FAINT }),
    ],
  });
  const shown =
    classes.length < dim ? `, the ${classes.length} likeliest of ${formatCount(dim)} classes` : '';
  const shade = (frame: number, c: number): number =>
    Math.round(Math.min(1, data[frame * dim + c]) * STEPS) / STEPS;
  const level = (frame: number, c: number): number => levels[frame * dim + c] / (2 ** bits - 1);
  return render(
    'Posteriors over time beside their quantized keys',
    [
      panel(`Posteriors${shown}`, runsOf(classes, first, frames, shade)),
      panel(`${bits}-bit keys`, runsOf(classes, first, frames, level)),
      colourBar('Posterior', height, margins),
    ],
    options,
  );
}
