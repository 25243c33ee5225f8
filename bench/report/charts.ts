// The report's plots. A bar or whisker spans the 95% confidence interval.

import * as Plot from '@observablehq/plot';
import { FAINT, PALETTE, render, widthOf } from '../../src/plots/svg.js';
import type { Results } from './results.js';

const WIDTH = 860;
const BOLD = { stroke: 'white', strokeWidth: 4, fontSize: 12, fontWeight: 600 };

interface Point {
  series: string;
  x: number;
  y: number;
  error?: number;
}

function rowsOf(results: Results, suite: string, table = 0): any[] {
  return results[suite]?.tables[table]?.rows ?? [];
}

function bounds(value: number, error = 0): [number, number] {
  return [value / (1 + error), value * (1 + error)];
}

function lines(title: string, points: Point[], x: Plot.ScaleOptions, y: Plot.ScaleOptions): string {
  if (points.length === 0) return '';
  const names = [...new Set(points.map(({ series }) => series))];
  const colour = ({ series }: { series: string }): string => PALETTE[names.indexOf(series) % PALETTE.length];
  const keyWidth = widthOf(names) + 50;
  const chart: Plot.PlotOptions = {
    width: WIDTH - keyWidth,
    height: 400,
    marginLeft: 52,
    marginTop: 30,
    marginBottom: 42,
    inset: 14,
    x: { labelAnchor: 'center', labelArrow: 'none', grid: true, ...x },
    y: { type: 'log', labelArrow: 'none', grid: true, ticks: 4, ...y },
    marks: [
      Plot.line(points, { x: 'x', y: 'y', z: 'series', stroke: colour }),
      Plot.ruleX(points, {
        x: 'x',
        y1: (p) => bounds(p.y, p.error)[0],
        y2: (p) => bounds(p.y, p.error)[1],
        stroke: colour,
        marker: 'tick',
      }),
      Plot.dot(points, { x: 'x', y: 'y', fill: colour, r: 3 }),
    ],
  };
  const entries = names.map((series) => ({ series }));
  const key: Plot.PlotOptions = {
    width: keyWidth,
    height: 40 + 22 * names.length,
    marginTop: 30,
    axis: null,
    y: { domain: names },
    marks: [
      Plot.text(entries, { y: 'series', text: 'series', fill: colour, frameAnchor: 'left', dx: 6, ...BOLD }),
    ],
  };
  return render(title, [chart, key], { title });
}

/** Pairs of dots on a line, for two ways to do each job. */
function pairs(
  title: string,
  rows: any[],
  name: string,
  sides: [string, string],
  errors: [string, string],
  label: string,
): string {
  if (rows.length === 0) return '';
  const jobs = rows.map((row) => row[name]);
  const points = sides.flatMap((side, i) =>
    rows.map((row) => ({ job: row[name], value: row[side], error: row[errors[i]], side: i })),
  );
  const chart: Plot.PlotOptions = {
    width: WIDTH,
    height: 76 + 30 * jobs.length,
    marginLeft: widthOf(jobs) + 8,
    marginTop: 30,
    marginBottom: 42,
    x: { type: 'log', label, labelAnchor: 'center', labelArrow: 'none', grid: true, inset: 16, ticks: 6 },
    y: { domain: jobs, label: null, tickSize: 0 },
    marks: [
      Plot.ruleY(jobs, { stroke: FAINT }),
      sides.map((side, i) => {
        const own = points.filter((point) => point.side === i);
        const place = { y: 'job', dy: 8 * i - 4 };
        return [
          Plot.ruleY(own, {
            ...place,
            x1: (p) => bounds(p.value, p.error)[0],
            x2: (p) => bounds(p.value, p.error)[1],
            stroke: PALETTE[i],
            marker: 'tick',
          }),
          Plot.dot(own, { ...place, x: 'value', fill: PALETTE[i], r: 3 }),
          Plot.text([side.split(',')[0]], {
            frameAnchor: 'top-left',
            dx: 110 * i,
            dy: -20,
            fill: PALETTE[i],
            ...BOLD,
          }),
        ];
      }),
    ],
  };
  return render(title, [chart], { title });
}

function speedAgainstRecall(results: Results): string {
  const points = rowsOf(results, 'neighbours').flatMap((row) =>
    row['queries a second']
      ? {
          series: row.peer.split(',')[0],
          x: row['within 1e-6'],
          y: row['queries a second'],
          error: row.error,
        }
      : [],
  );
  const x = { label: 'Recall, forgiving 1e-6 of distance' };
  return lines('Search: speed against recall, k = 20', points, x, { label: 'Queries a second' });
}

function timeAgainstSize(results: Results, table: number, size: string): string {
  const { title = '' } = results.scaling?.tables[table] ?? {};
  const points = rowsOf(results, 'scaling', table).map((row) => ({
    series: row.job,
    x: row[size],
    y: row.ms,
    error: row.error,
  }));
  return lines(
    title,
    points,
    { type: 'log', label: `Size, in ${size}`, ticks: 4 },
    { label: 'Milliseconds', tickFormat: ',~r' },
  );
}

function againstMoses(results: Results): string {
  const costs = rowsOf(results, 'translation', 1);
  const rows = costs.flatMap(({ task, system, error, ...own }) => {
    const moses = costs.find((row) => row.task === task);
    return system === 'earshot'
      ? { task, earshot: own['words a second'], Moses: moses['words a second'], error }
      : [];
  });
  return pairs(
    "Decoding, beside Moses' figures from another run",
    rows,
    'task',
    ['earshot', 'Moses'],
    ['error', ''],
    'Words a second',
  );
}

export function chartsOf(results: Results): string[] {
  const kernels = [...rowsOf(results, 'kernels'), ...rowsOf(results, 'text-kernels')];
  return [
    speedAgainstRecall(results),
    timeAgainstSize(results, 0, 'rows'),
    timeAgainstSize(results, 1, 'words'),
    pairs(
      'WebAssembly against plain JavaScript',
      kernels,
      'kernel',
      ['WASM, ns', 'JavaScript, ns'],
      ['error', 'other error'],
      'Nanoseconds',
    ),
    pairs(
      'Node against Chromium',
      rowsOf(results, 'browser'),
      'job',
      ['Node, ms', 'Chromium, ms'],
      ['error', 'other error'],
      'Milliseconds',
    ),
    againstMoses(results),
  ].filter(Boolean);
}
