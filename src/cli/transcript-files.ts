// The flags that name and read transcripts, and the line that says how they were read.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { TRANSCRIPT_FORMATS } from '../formats/transcripts/read.js';
import { UNITS } from '../text/words.js';
import { DECODINGS } from '../transcripts/decode.js';
import type { Scores } from '../transcripts/score.js';
import { withFlags } from './flag-names.js';
import { choiceOption } from './options.js';
import { printable } from './print.js';

export function numberOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) => {
    const value = Number(text.replace(',', '.').replace(/%$/, 'e-2'));
    if (text.trim() && value >= 0 && value < Infinity) return value;
    throw new InvalidArgumentError('Give a number such as 0.5.');
  });
}

export const scaleOption = (): Option =>
  numberOption('--scale <x>', "multiplies a lattice's scores before cn decoding; 1 by default");

export function addReadingOptions(command: Command): Command {
  return command
    .option(
      '-d, --docid-file <file>',
      'a document id for each reference line; each document is cut by itself',
    )
    .option(
      '-l, --language <code>',
      "the text's language, or a pair such as zh-en; zh, ja, th and the like are taken by character",
    )
    .addOption(
      choiceOption(
        '--unit <unit>',
        'what is compared; mixed takes only scripts without spaces by character',
        UNITS,
      ),
    )
    .addOption(
      choiceOption(
        '--ref-format <format>',
        "the references' format, if it is not told rightly",
        TRANSCRIPT_FORMATS,
      ),
    )
    .addOption(
      choiceOption('--hyp-format <format>', "the recogniser output's format, likewise", TRANSCRIPT_FORMATS),
    )
    .addOption(
      choiceOption(
        '--decode <how>',
        "a lattice's best path (the default), or its confusion network",
        DECODINGS,
      ),
    )
    .addOption(scaleOption());
}

export function addTranscriptOptions(command: Command): Command {
  command
    .requiredOption(
      '-r, --ref-file <files...>',
      'the reference, or a pattern with {talk}; several for several references',
    )
    .requiredOption(
      '-t, --hyp-file <files...>',
      "the recogniser's output, or a pattern; several files are joined, or matched to documents by name",
    )
    .addOption(new Option('--ref-separator [text]', 'parts several references on one line').preset(' ### '));
  return addReadingOptions(command);
}

export function describeReading(
  {
    read,
    how,
    unit,
    normalizer,
    warnings,
  }: Pick<Scores, 'read' | 'how' | 'unit' | 'normalizer' | 'warnings'>,
  command: Command,
): string {
  const files = Object.values(read).join(', ');
  const paired = how.startsWith('by') ? `paired ${how}` : how;
  return [
    `Read ${files}; ${paired}; unit ${unit}; normaliser ${normalizer}`,
    ...warnings.map((warning) => `Note: ${withFlags(warning, [command])}`),
  ]
    .map(printable)
    .join('\n');
}
