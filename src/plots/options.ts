// Kept apart from svg.ts, so that users' type checks do not need the plotting library's types.

import type { OptionTypes } from '../core/options.js';

export interface PlotOptions {
  title?: string;
}

export const PLOT_OPTIONS: OptionTypes<PlotOptions> = { title: 'string' };
