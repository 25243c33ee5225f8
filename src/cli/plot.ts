import { type Command, InvalidArgumentError, Option } from 'commander';
import { EarshotError, formatCount, quote, within } from '../core/errors.js';
import { readClassNames } from '../formats/posteriors/label-table.js';
import { displayName, withFile } from '../node/input.js';
import { loadIndex } from '../node/models.js';
import { loadLabels } from '../node/posteriors.js';
import { loadSegments } from '../node/segments.js';
import type * as Plots from '../plots/index.js';
import { confusionOf, matchClasses } from '../classify/evaluation.js';
import { encodeLabels } from '../classify/labels.js';
import { rowCount, takeRows } from '../frames/matrix.js';
import { quantize, toProbabilities } from '../search/quantize.js';
import type { Input } from '../frames/row-buffer.js';
import { labelRuns } from '../frames/segments.js';
import type { Label, Matrix, RowRange, Segment } from '../core/types.js';
import {
  MATRIX_FORMATS,
  addSegmentOptions,
  addUtteranceOptions,
  examples,
  inputOption,
  integerOption,
} from './options.js';
import { type PosteriorFileOptions, loadPosteriors } from './posterior-files.js';
import { checkPaths, deliver, extensionOf, isStandardOutput } from './print.js';

/** Frames that a posteriorgram shows unless told. */
const USUAL_FRAMES = 300;

interface Options extends PosteriorFileOptions, Plots.TsneOptions {
  output?: string;
  labels?: string;
  segments?: string;
  tier?: string;
  frameShift?: number;
  input?: Input;
  bits?: number;
  utterance?: string;
  frames?: RowRange;
  only?: string[];
}

type Draw = (plots: typeof Plots, path: string, options: Options) => string;

/** A label that is a column's number goes by the column's name. */
function nameOf(label: Label, names?: readonly string[]): Label {
  return names && !names.includes(String(label)) && /^\d+$/.test(String(label))
    ? (names[Number(label)] ?? label)
    : label;
}

function loadMarks(matrix: Matrix, options: Options): Segment[] | undefined {
  if (options.segments)
    return loadSegments(options.segments, matrix, { tier: options.tier, frameShift: options.frameShift });
  if (!options.labels) return undefined;
  const runs = labelRuns(loadLabels(options.labels, matrix), matrix.utterances);
  return runs.map((run) => ({ ...run, label: nameOf(run.label!, matrix.columns) }));
}

const posteriorgram: Draw = (plots, path, options) => {
  const matrix = loadPosteriors(path, options);
  const marks = loadMarks(matrix, options);
  return within(displayName(path), () => {
    const { utterance, frames } = options;
    const whole = { start: 0, end: rowCount(matrix) };
    const own = utterance === undefined ? whole : matrix.utterances?.find(({ id }) => id === utterance);
    if (!own)
      throw new EarshotError(`it has no utterance ${quote(utterance)}; check the name, and --utterances`);
    const length = own.end - own.start;
    const { start, end } = frames ?? { start: 0, end: Math.min(length, USUAL_FRAMES) };
    if (end > length)
      throw new EarshotError(`there are only ${formatCount(length)} frames; end --frames there or before`);
    const { data, dim, columns } = toProbabilities(matrix, options.input);
    const rows = { data: data.subarray((own.start + start) * dim, (own.start + end) * dim), dim, columns };
    const segments = marks?.map((mark) => ({
      ...mark,
      start: mark.start - own.start,
      end: mark.end - own.start,
    }));
    return plots.posteriorgramPlot(quantize(rows, { bits: options.bits }), {
      title: options.title,
      firstFrame: start,
      segments,
    });
  });
};

const tsne: Draw = (plots, path, options) => {
  if (!options.labels && !options.segments)
    throw new EarshotError('t-SNE colours rows by label; add --labels or --segments');
  const matrix = loadPosteriors(path, options);
  const marks = loadMarks(matrix, options)!.filter(
    ({ label }) => label !== undefined && (options.only?.includes(String(label)) ?? true),
  );
  if (marks.length === 0) throw new EarshotError('no row has a label to draw; check the labels, and --only');
  const frames = marks.flatMap(({ start, end, label }) =>
    Array.from({ length: end - start }, (_, i) => ({ row: start + i, label: label! })),
  );
  return within(displayName(path), () => {
    const rows = takeRows(
      toProbabilities(matrix, options.input),
      Int32Array.from(frames, ({ row }) => row),
    );
    const { title, points, perplexity, seed } = options;
    return plots.tsnePlot(
      rows,
      frames.map(({ label }) => label),
      { title, points, perplexity, seed },
    );
  });
};

const confusion: Draw = (plots, path, options) => {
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
    const classes = matchClasses(truth.classes, predicted.classes, 0);
    const predictions = Array.from(predicted.codes, (code) => predicted.classes[code]);
    return plots.confusionPlot(confusionOf(predicted.classes, { ...truth, classes }, predictions), {
      title: options.title,
    });
  });
};

const buckets: Draw = (plots, path, options) => {
  const { bucketSizes } = loadIndex(path);
  return within(displayName(path), () => plots.bucketPlot(bucketSizes, { title: options.title }));
};

function parseFrames(text: string): RowRange {
  const [start, end] = /^(\d+)[:-](\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (end > start) return { start, end };
  throw new InvalidArgumentError('Give START:END, with END excluded.');
}

function addRowOptions(command: Command): Command {
  command
    .argument('<posteriors>', MATRIX_FORMATS)
    .option('--labels <file>', 'a label for each row')
    .addOption(new Option('--segments <file>', 'labelled segments, in place of --labels').conflicts('labels'))
    .option('--classes <file>', "the columns' names, one a line")
    .addOption(inputOption('what the values are; probabilities by default'));
  return addSegmentOptions(addUtteranceOptions(command));
}

export function define(program: Command): void {
  const plot = program
    .command('plot')
    .description('draw posteriors, labels and buckets as SVG')
    .addHelpText(
      'after',
      examples(
        'earshot plot posteriorgram post.ark --utterance utt1 --classes phones.txt -o frames.svg',
        'earshot plot tsne phonological.npy --segments stress.tsv -o stress.svg',
        'earshot plot confusion predicted.tsv --labels truth.npy --classes phones.txt -o confusion.svg',
        'earshot plot buckets phones.earshot -o buckets.svg',
      ),
    );
  const kind = (name: string, description: string, draw: Draw): Command =>
    plot
      .command(name)
      .description(description)
      .option('-o, --output <svg>', 'by default standard output')
      .option('--title <text>', 'a heading')
      .action(async (path: string, options: Options) => {
        const { output, labels, segments, classes, utterances } = options;
        if (!isStandardOutput(output) && /^\.(png|pdf|jpe?g|eps)$/.test(extensionOf(output)))
          throw new EarshotError(`${output}: plots are SVG; name a .svg file`);
        checkPaths([path, labels, segments, classes, utterances], [output]);
        // Loaded late: the plotting libraries take longer to load than most commands do to run.
        await deliver([output, [draw(await import('../plots/index.js'), path, options)]]);
      });

  addRowOptions(kind('posteriorgram', 'posteriors over time, beside their keys', posteriorgram))
    .option('--utterance <id>', 'the utterance to draw from')
    .option(
      '--frames <start:end>',
      `within it, or within the matrix; the first ${USUAL_FRAMES} by default`,
      parseFrames,
    )
    .addOption(integerOption('--bits <n>', 'bits a class in the keys', 1, 4).default(1));
  addRowOptions(kind('tsne', 'rows in two dimensions, coloured by label', tsne))
    .option('--only <labels>', 'draw these labels alone, parted by commas', (text) => text.split(','))
    .addOption(integerOption('--points <n>', 'rows to draw; 900 by default', 4, 3000))
    .addOption(integerOption('--perplexity <n>', '30 by default', 1, 1000))
    .addOption(integerOption('--seed <n>', 'for the starting layout', 0));
  kind('confusion', 'predicted labels against true ones', confusion)
    .argument('<predicted>', 'from `earshot classify -o` or `earshot parse -o`')
    .requiredOption('--labels <file>', 'the true labels, in the same order')
    .option('--classes <file>', 'the names of labels that are numbers, one a line');
  kind('buckets', "the sizes of a model's buckets", buckets).argument('<model>');
}
