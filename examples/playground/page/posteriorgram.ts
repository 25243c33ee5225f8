// Labels, posteriors and keys over time. On a canvas, since an utterance has tens of thousands of cells.

import { type Quantized, labelRuns } from 'earshot';
import { byId } from './dom.js';

export const FRAME_WIDTH = 5;
const [NAMES_WIDTH, STRIP, HEADING, ROW] = [70, 24, 24, 11];
const MOST_CLASSES = 48;

function sized(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  const scale = Math.min(devicePixelRatio, 2);
  Object.assign(canvas, { width: width * scale, height: height * scale });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext('2d')!;
  context.scale(scale, scale);
  context.textBaseline = 'middle';
  return context;
}

/** The classes that matter here: all of a few, or the likeliest of many. */
function shownClasses({ posteriors: { data, dim } }: Quantized): number[] {
  const peaks = new Float32Array(dim);
  for (let at = 0; at < data.length; at++) peaks[at % dim] = Math.max(peaks[at % dim], data[at]);
  return [...peaks.keys()]
    .toSorted((a, b) => peaks[b] - peaks[a])
    .slice(0, MOST_CLASSES)
    .toSorted((a, b) => a - b);
}

export function drawPosteriorgram(quantized: Quantized, predicted?: string[], truth?: string[]): void {
  const { posteriors, levels, bits } = quantized;
  const { data, dim, columns } = posteriors;
  const frames = data.length / dim;
  const classes = shownClasses(quantized);
  const strips = Object.entries({ True: truth, Predicted: predicted }).filter(([, labels]) => labels);
  const row = Math.max(ROW, Math.min(24, Math.floor(200 / classes.length)));
  const [width, height] = [
    frames * FRAME_WIDTH,
    strips.length * STRIP + 2 * (HEADING + classes.length * row),
  ];
  const main = sized(byId('gram').querySelector('canvas')!, width, height);
  const side = sized(byId<HTMLCanvasElement>('gram-names'), NAMES_WIDTH, height);
  const name = (text: string, y: number, heading: boolean): void => {
    Object.assign(side, {
      font: `${heading ? '600 12' : '10'}px system-ui`,
      fillStyle: heading ? '#1b1e23' : '#59616d',
      textAlign: 'right',
    });
    side.fillText(text, NAMES_WIDTH - 6, y, NAMES_WIDTH - 6);
  };

  let top = 0;
  Object.assign(main, { font: '11px system-ui', textAlign: 'center' });
  for (const [heading, labels] of strips) {
    name(heading, top + STRIP / 2, true);
    for (const { start, end, label } of labelRuns(labels!)) {
      const [left, length] = [start * FRAME_WIDTH, (end - start) * FRAME_WIDTH];
      for (let at = start; at < end; at++) {
        main.fillStyle = truth && truth[at] !== label ? '#f9cdbd' : '#e6eef5';
        main.fillRect(at * FRAME_WIDTH, top + 1, FRAME_WIDTH - Number(at === end - 1), STRIP - 2);
      }
      main.fillStyle = '#1b1e23';
      if (main.measureText(label!).width < length)
        main.fillText(label!, left + length / 2, top + STRIP / 2 + 1);
    }
    top += STRIP;
  }
  const panels = {
    Posteriors: (at: number) => data[at],
    [`${bits}-bit keys`]: (at: number) => levels[at] / (2 ** bits - 1),
  };
  for (const [heading, valueAt] of Object.entries(panels)) {
    name(heading, top + HEADING / 2 + 3, true);
    top += HEADING;
    for (const [place, c] of classes.entries()) {
      name(columns?.[c] ?? String(c), top + row / 2 + 1, false);
      Object.assign(main, { globalAlpha: 1, fillStyle: place % 2 ? '#ffffff' : '#f4f6f8' });
      main.fillRect(0, top, width, row);
      main.fillStyle = '#084a8c';
      for (let frame = 0; frame < frames; frame++) {
        if (valueAt(frame * dim + c) < 0.01) continue;
        main.globalAlpha = Math.min(1, valueAt(frame * dim + c));
        main.fillRect(frame * FRAME_WIDTH, top, FRAME_WIDTH, row);
      }
      top += row;
    }
  }
}
