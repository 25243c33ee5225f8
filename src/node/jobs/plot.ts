import { confusionOf, matchTruth } from '../../classify/evaluation.js';
import { encodeLabels } from '../../classify/labels.js';
import { EarshotError, formatCount, quote, within } from '../../core/errors.js';
import { type OptionTypes, checkChoice, invalidOption, option } from '../../core/options.js';
import type { Label, Matrix, RowRange, Segment } from '../../core/types.js';
import { readClassNames } from '../../formats/posteriors/label-table.js';
import { takeRows } from '../../frames/matrix.js';
import { labelRuns } from '../../frames/segments.js';
import type * as Plots from '../../plots/index.js';
import { quantize } from '../../search/quantize.js';
import { displayName, withFile } from '../input.js';
import { loadIndex } from '../models.js';
import { POSTERIOR_FILE_OPTIONS, type PosteriorFileOptions, loadRows } from '../posteriorgram.js';
import { loadLabels } from '../posteriors.js';
import { deliver, extensionOf } from '../results.js';
import { loadSegments } from '../segments.js';
import { type Read, ofType, refuseUnused, runJob } from './job.js';

/** Frames that a posteriorgram shows unless told. */
export const USUAL_FRAMES = 300;

export interface PlotJobOptions extends PosteriorFileOptions, Plots.TsneOptions {
  output?: string;
  labels?: string;
  segments?: string;
  tier?: string;
  bits?: number;
  utterance?: string;
  frames?: RowRange;
  only?: string[];
}

type Draw = (plots: typeof Plots, path: string, options: PlotJobOptions, read: Read['read']) => string;

/** A label that is a column's number goes by the column's name. */
function nameOf(label: Label, names?: readonly string[]): Label {
  return names && !names.includes(String(label)) && /^\d+$/.test(String(label))
    ? (names[Number(label)] ?? label)
    : label;
}

function loadMarks(matrix: Matrix, options: PlotJobOptions): Segment[] | undefined {
  if (options.segments) return loadSegments(options.segments, matrix, { tier: options.tier });
  if (!options.labels) return undefined;
  const runs = labelRuns(loadLabels(options.labels, matrix), matrix.utterances);
  return runs.map((run) => ({ ...run, label: nameOf(run.label!, matrix.columns) }));
}

const posteriorgram: Draw = (plots, path, options, read) => {
  const matrix = loadRows(path, options).rows;
  read.posteriors = matrix.source;
  const marks = loadMarks(matrix, options);
  return within(displayName(path), () => {
    const { utterance, frames } = options;
    const whole = { start: 0, end: matrix.frames };
    const own = utterance === undefined ? whole : matrix.utterances?.find(({ id }) => id === utterance);
    if (!own)
      throw new EarshotError(
        `it has no utterance ${quote(utterance)}; check the name, and ${option('utterances')}`,
      );
    const length = own.end - own.start;
    const { start, end } = frames ?? { start: 0, end: Math.min(length, USUAL_FRAMES) };
    if (end > length)
      throw new EarshotError(
        `there are only ${formatCount(length)} frames; end ${option('frames')} there or before`,
      );
    const { data, dim, columns } = matrix.toProbabilities();
    const rows = { data: data.subarray((own.start + start) * dim, (own.start + end) * dim), dim, columns };
    const segments = marks?.map((mark) => ({
      ...mark,
      start: mark.start - own.start,
      end: mark.end - own.start,
    }));
    return plots.posteriorgramPlot(quantize(rows, { bits: options.bits ?? 1 }), {
      title: options.title,
      firstFrame: start,
      segments,
    });
  });
};

const tsne: Draw = (plots, path, options, read) => {
  if (!options.labels && !options.segments)
    throw invalidOption(`t-SNE colours rows by label; add ${option('labels')} or ${option('segments')}`);
  const matrix = loadRows(path, options).rows;
  read.posteriors = matrix.source;
  const marks = loadMarks(matrix, options)!.filter(
    ({ label }) => label !== undefined && (options.only?.includes(String(label)) ?? true),
  );
  if (marks.length === 0)
    throw new EarshotError(`no row has a label to draw; check the labels, and ${option('only')}`);
  const { title, points, perplexity, seed } = options;
  const frames = marks.flatMap(({ start, end, label }) =>
    Array.from({ length: end - start }, (_, i) => ({ row: start + i, label: label! })),
  );
  return within(displayName(path), () => {
    const rows = takeRows(
      matrix.toProbabilities(),
      Int32Array.from(frames, ({ row }) => row),
    );
    return plots.tsnePlot(
      rows,
      frames.map(({ label }) => label),
      { title, points, perplexity, seed },
    );
  });
};

const confusion: Draw = (plots, path, options) => {
  if (!options.labels) throw invalidOption(`give the true labels with ${option('labels')}`);
  const names = options.classes ? withFile(options.classes, readClassNames) : undefined;
  const given = loadLabels(path);
  const predicted = within(displayName(path), () =>
    encodeLabels(
      Array.from(given, (label) => nameOf(label, names)),
      given.length,
    ),
  );
  const labels = Array.from(loadLabels(options.labels!), (label) => nameOf(label, names));
  return within(displayName(options.labels!), () => {
    const truth = encodeLabels(labels, given.length);
    const predictions = Array.from(predicted.codes, (code) => predicted.classes[code]);
    return plots.confusionPlot(
      confusionOf(predicted.classes, matchTruth(truth, predicted.classes), predictions),
      {
        title: options.title,
      },
    );
  });
};

const buckets: Draw = (plots, path, options) => {
  const index = loadIndex(path);
  const { bucketSizes } = index;
  index.free();
  return within(displayName(path), () => plots.bucketPlot(bucketSizes, { title: options.title }));
};

const ROWS = { ...POSTERIOR_FILE_OPTIONS, ...ofType('string', 'labels', 'segments', 'tier') };
const KINDS = {
  posteriorgram: [posteriorgram, { ...ROWS, utterance: 'string', frames: 'object', bits: 'number' }],
  tsne: [tsne, { ...ROWS, only: 'object', ...ofType('number', 'points', 'perplexity', 'seed') }],
  confusion: [confusion, ofType('string', 'labels', 'classes')],
  buckets: [buckets, {}],
} as const;

export type PlotKind = 'posteriorgram' | 'tsne' | 'confusion' | 'buckets';

/** Draws a file of posteriors, a file of predicted labels, or a model's buckets. */
export async function plot(
  kind: PlotKind,
  path: string,
  options: PlotJobOptions = {},
): Promise<Read & { svg: string }> {
  const [draw, types] = KINDS[checkChoice('the kind of plot', kind, Object.keys(KINDS) as PlotKind[])];
  return runJob(
    options,
    { ...types, ...ofType('string', 'output', 'title') } as OptionTypes<PlotJobOptions>,
    async () => {
      const { output } = options;
      if (/^\.(png|pdf|jpe?g|eps)$/.test(extensionOf(output)))
        throw invalidOption(`${output}: plots are SVG; name a .svg file`);
      if (options.segments) refuseUnused(options, ['labels'], `with ${option('segments')}`);
      else refuseUnused(options, ['tier', 'frameShift'], `without ${option('segments')}`);
      const read = {};
      // Loaded late: the plotting libraries take longer to load than most jobs do to run.
      const svg = draw(await import('../../plots/index.js'), path, options, read);
      await deliver([[output, [svg]]]);
      return { svg, read };
    },
  );
}
