// What the plots take from libraries. It is large, so it is bundled by itself, and the library and the command both
// import that one file as #plot-libraries (see "imports" in package.json).

export {
  barX,
  cell,
  dot,
  frame,
  line,
  plot,
  rect,
  ruleX,
  text,
  type PlotOptions,
  type ScaleOptions,
} from '@observablehq/plot';
export { DOMParser } from 'linkedom';
