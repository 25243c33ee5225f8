// Observable Plot, drawing into a document of its own, so that Node, pages and workers get the same text.

import * as Plot from '#plot-libraries';
import { DOMParser } from '#plot-libraries';
import type { PlotOptions } from './options.js';

export const INK = '#1b1e23';
export const FAINT = '#d9dde3';
/** Okabe and Ito's colours, which stay apart for colour-blind readers, then three more. */
export const PALETTE = [
  '#0072b2',
  '#d55e00',
  '#009e73',
  '#cc79a7',
  '#e69f00',
  '#56b4e9',
  '#000000',
  '#7f5539',
  '#7b2cbf',
  '#808080',
];
/** About the width of a character, to leave room for names. */
export const CHARACTER = 6.6;

const LONGEST_NAME = 24;
const TITLE_HEIGHT = 28;

/** A user's text as XML can hold it. */
function legible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

export function shortName(name: unknown): string {
  const characters = [...legible(String(name))];
  return characters.length > LONGEST_NAME
    ? `${characters.slice(0, LONGEST_NAME - 1).join('')}…`
    : characters.join('');
}

export function widthOf(names: readonly string[]): number {
  return CHARACTER * names.reduce((most, name) => Math.max(most, name.length), 1);
}

/** Draws panels side by side as one SVG file. Users' text must go in marks and ticks, never in attributes. */
export function render(description: string, panels: Plot.PlotOptions[], { title }: PlotOptions): string {
  const document = new DOMParser().parseFromString('<html/>', 'text/html') as unknown as Document;
  const style = { fontSize: '11px', color: INK, overflow: 'visible' };
  const top = title ? TITLE_HEIGHT : 0;
  const drawn: string[] = [];
  let width = 0;
  const draw = (options: Plot.PlotOptions, x: number, y: number): void => {
    const svg = Plot.plot({ ...options, document, style, figure: false });
    svg.querySelector('style')?.remove();
    svg.setAttribute('x', String(x));
    svg.setAttribute('y', String(y));
    drawn.push(svg.outerHTML);
  };
  for (const panel of panels) {
    draw(panel, width, top);
    width += panel.width!;
  }
  if (title) {
    const mark = Plot.text([legible(title)], { frameAnchor: 'left', dx: 8, fontSize: 14, fontWeight: 600 });
    draw({ width, height: top, margin: 0, marks: [mark] }, 0, 0);
  }
  const height = top + Math.max(...panels.map((panel) => panel.height!));
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${description}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">` +
    `<rect width="${width}" height="${height}" fill="white"/>${drawn.join('').replaceAll('&nbsp;', '&#160;')}</svg>\n`
  );
}

/** A narrow panel that says what a colour scale from 0 to 1 means. Plot's own legends need a canvas. */
export function colourBar(label: string, height: number, margins: Plot.PlotOptions): Plot.PlotOptions {
  const steps = Array.from({ length: 20 }, (_, i) => i / 20);
  return {
    ...margins,
    width: 64,
    height,
    marginLeft: 8,
    marginRight: 44,
    x: { axis: null, domain: [0, 1] },
    y: { axis: 'right', domain: [0, 1], ticks: 2, label, labelAnchor: 'center', labelArrow: 'none' },
    color: SHADES,
    marks: [
      Plot.rect(steps, {
        x1: 0,
        x2: 1,
        y1: (low) => low,
        y2: (low) => low + 0.05,
        fill: (low) => low + 0.025,
        shapeRendering: 'crispEdges',
      }),
      Plot.frame({ stroke: FAINT }),
    ],
  };
}

export const SHADES: Plot.ScaleOptions = {
  type: 'linear',
  domain: [0, 0.5, 1],
  range: ['#ffffff', '#4a98c9', '#08306b'],
};
