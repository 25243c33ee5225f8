import { type Command, InvalidArgumentError } from 'commander';
import type { RowRange } from '../core/types.js';
import { type PlotJobOptions, type PlotKind, USUAL_FRAMES, plot as draw } from '../node/jobs/plot.js';
import { MATRIX_FORMATS, addSegmentOptions, examples, integerOption } from './options.js';
import { printRead } from './print.js';

function parseFrames(text: string): RowRange {
  const [start, end] = /^(\d+)[:-](\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (end > start) return { start, end };
  throw new InvalidArgumentError('Give START:END, with END excluded.');
}

function addRowOptions(command: Command): Command {
  command
    .argument('<posteriors>', MATRIX_FORMATS)
    .option('--labels <file>', 'a label for each row')
    .option('--segments <file>', 'labelled segments, in place of --labels')
    .option('--classes <file>', "the columns' names, one a line");
  return addSegmentOptions(command);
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
  const kind = (name: PlotKind, description: string): Command =>
    plot
      .command(name)
      .description(description)
      .option('-o, --output <svg>', 'by default standard output')
      .option('--title <text>', 'a heading')
      .action(async (path: string, options: PlotJobOptions) =>
        printRead(await draw(name, path, { output: '-', ...options }), true),
      );

  addRowOptions(kind('posteriorgram', 'posteriors over time, beside their keys'))
    .option('--utterance <id>', 'the utterance to draw from')
    .option(
      '--frames <start:end>',
      `within it, or within the matrix; the first ${USUAL_FRAMES} by default`,
      parseFrames,
    )
    .addOption(integerOption('--bits <n>', 'bits a class in the keys; 1 by default', 1, 4));
  addRowOptions(kind('tsne', 'rows in two dimensions, coloured by label'))
    .option('--only <labels>', 'draw these labels alone, parted by commas', (text) => text.split(','))
    .addOption(integerOption('--points <n>', 'rows to draw; 900 by default', 4, 3000))
    .addOption(integerOption('--perplexity <n>', '30 by default', 1, 1000))
    .addOption(integerOption('--seed <n>', 'for the starting layout', 0));
  kind('confusion', 'predicted labels against true ones')
    .argument('<predicted>', 'from `earshot classify -o` or `earshot parse -o`')
    .requiredOption('--labels <file>', 'the true labels, in the same order')
    .option('--classes <file>', 'the names of labels that are numbers, one a line');
  kind('buckets', "the sizes of a model's buckets").argument('<model>');
}
