// Options that several commands share.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatCount } from '../core/errors.js';
import { parseNumber } from '../formats/numbers.js';
import { MOST_SHARDS } from '../node/shards.js';
import { MOST_THREADS } from '../parallel/thread-count.js';
import { type Context, toOffsets } from '../frames/context.js';
import { MAX_K } from '../search/neighbours.js';
import { MODES } from '../search/modes.js';
import { INPUTS } from '../frames/row-buffer.js';
import { FOLD_UNITS } from '../classify/folds.js';
import { MAX_SPREAD, WEIGHTS } from '../classify/vote.js';

/** A command's flags are its job's options, and perhaps --json. */
export type Flags<Options> = Options & { json?: boolean };

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

type Parser<T> = (text: string) => T;

export function parseInteger(least: number, most = 2 ** 31 - 1): Parser<number> {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${formatCount(most)}.`);
  };
}

export function parseChoice(choices: readonly string[]): Parser<string> {
  return (text) => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Give one of ${choices.join(', ')}.`);
  };
}

export function parseFraction(text: string): number {
  const value = parseNumber(text)!;
  if (value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('Give a number from 0 to 1.');
}

/** Also reads a context as reports show it: none, or ±3,6. */
export function parseContext(text: string): Context {
  const offsets = text
    .replace(/^±|^none$/i, '')
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  try {
    if (text[0] === '±') return toOffsets(offsets.flatMap((offset) => [-offset, offset]));
    return toOffsets(/^\d+$/.test(text) ? offsets[0] : offsets);
  } catch {
    throw new InvalidArgumentError(
      'Give up to 65 offsets from -100 to 100, such as -6,-3,0,3,6, or N for -N to N.',
    );
  }
}

export function integerOption(flags: string, description: string, least: number, most?: number): Option {
  return new Option(flags, description).argParser(parseInteger(least, most));
}

export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser(parseChoice(choices));
}

export function listOption<T>(flags: string, description: string, parse: Parser<T>): Option {
  return new Option(flags, `${description}, parted by commas`).argParser((text) =>
    text.split(/\s*,\s*/).map(parse),
  );
}

export const kOption = (description: string): Option => integerOption('-k, --k <n>', description, 1, MAX_K);
export const modeOption = (description: string): Option => choiceOption('--mode <mode>', description, MODES);
export const contextOption = (): Option =>
  new Option('--context <offsets>', 'the frames to stack, such as -6,-3,0,3,6; N means -N to N').argParser(
    parseContext,
  );
export const threadsOption = (): Option =>
  integerOption('--threads <n>', 'by default all cores, if the job is big enough to gain', 1, MOST_THREADS);
export const amongOption = (): Option =>
  new Option('--among <ids>', `find only the exemplars with these ids: ${ID_FORMATS}`);
export const changedModelOption = (): Option =>
  new Option(
    '-o, --output <model>',
    'the model file to write, which may be the one that is read',
  ).makeOptionMandatory();
export const jsonOption = (): Option => new Option('--json', 'print one JSON object');
export const frameShiftOption = (): Option =>
  new Option(
    '--frame-shift <seconds>',
    "from one row to the next; by default the file's or the model's, else 0.01",
  ).argParser(parseFraction);

export function shardOption(what: string): Option {
  return new Option('--shard <i/n>', `take part i of n of the ${what}, for \`earshot merge\``).argParser(
    (text) => {
      const [index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).slice(1).map(Number);
      if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
      throw new InvalidArgumentError('Give I/N, such as 2/8, with I from 1 to N, and N up to 1,000,000.');
    },
  );
}

export function addVoteOptions(command: Command): Command {
  return command
    .addOption(
      choiceOption(
        '--weights <kind>',
        'how neighbours vote; uniform unless the model says otherwise',
        WEIGHTS,
      ),
    )
    .option('--mix <share>', "the say of the query's own posterior, from 0 to 1", parseFraction)
    .addOption(
      integerOption(
        '--spread <n>',
        'a neighbour also votes for this many frames on either side',
        0,
        MAX_SPREAD,
      ),
    );
}

/** How to read a file of posteriors, by itself or `forModel`. */
export function addReadingFlags(command: Command, forModel = false): Command {
  const usual = forModel ? "what the exemplars' were" : 'probabilities';
  return command
    .addOption(choiceOption('--input <kind>', `what the values are; by default ${usual}`, INPUTS))
    .option('--lengths <file>', 'the frames in each item of a padded batch')
    .option('--transpose', 'the array is classes × frames; by default its sums decide')
    .option('--no-transpose', 'it is frames × classes')
    .option('--keep-uniform', 'rows of equal values are frames, not padding')
    .option('--utterances <tsv>', 'a table of utterance, start and end rows, and speaker')
    .addOption(new Option('--one-utterance', 'the rows are one utterance').conflicts('utterances'));
}

export function addSegmentOptions(command: Command): Command {
  return addReadingFlags(command)
    .option('--tier <name>', "the TextGrid's tier, or the table's column, with the labels")
    .addOption(frameShiftOption());
}

export function addFoldOptions(command: Command): Command {
  return command
    .addOption(
      integerOption('--folds <n>', '10 by default, or one for each speaker if there are fewer', 2, 1000),
    )
    .addOption(
      choiceOption(
        '--fold-by <unit>',
        'what stays in one fold; by default the first that is known',
        FOLD_UNITS,
      ),
    );
}

export const MATRIX_FORMATS = '.npy, .npz, Kaldi ark or scp, CSV or TSV; - for standard input';
export const SEGMENT_OUTPUTS = '.tsv, .csv, .ctm or .TextGrid; {utterance} in the name makes a file for each';
export const ID_FORMATS = '.npy, text with one a line, or a table with a column named id';
