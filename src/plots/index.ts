export { bucketPlot } from './buckets.js';
export { confusionPlot } from './confusion.js';
export { type PosteriorgramOptions, posteriorgramPlot } from './posteriorgram.js';
export type { PlotOptions } from './options.js';
export { comparisonReport } from './report.js';
export { type TsneOptions, tsnePlot } from './tsne.js';
