// Apart from svg.ts, so that users' type checks do not need those of the plotting library.

export interface PlotOptions {
  title?: string;
}
