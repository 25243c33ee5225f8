// The flags and messages that the commands on speech share.

import type { Command } from 'commander';
import { DEFAULT_MODEL } from '../audio/settings.js';
import { WRITTEN_FORMATS } from '../formats/transcripts/write.js';
import type { Failure } from '../node/jobs/speech-files.js';
import {
  addReadingFlags,
  choiceOption,
  integerOption,
  jsonOption,
  shardOption,
  threadsOption,
} from './options.js';
import { print } from './print.js';
import { numberOption } from './transcript-files.js';

export const SPEECH_FILES = 'WAV, FLAC, MP3, Opus, other media with ffmpeg; or posteriors';

export function addModelFlags(command: Command): Command {
  return command
    .option('--model <name>', `a name on Hugging Face, or a folder; ${DEFAULT_MODEL} by default`)
    .addOption(shardOption('files'))
    .addOption(threadsOption())
    .addOption(jsonOption());
}

export function addCtcFlags(command: Command, usualOutput: string): Command {
  addModelFlags(command)
    .option(
      '-o, --output <file>',
      `.txt, .ctm, .srt, .vtt, .json or .TextGrid, perhaps with {talk}; by default ${usualOutput} on standard output`,
    )
    .addOption(choiceOption('--to <format>', "the output's format; by default by its name", WRITTEN_FORMATS))
    .optionsGroup('For posteriors that do not describe themselves:')
    .option('--classes <file>', "the model's labels, one a line")
    .addOption(
      integerOption('--blank <column>', 'the column of the blank, from 0; by default found by its name', 0),
    )
    .addOption(numberOption('--frame-shift <seconds>', 'from one frame to the next; 0.02 by default'));
  return addReadingFlags(command);
}

/** The other files' results stand, but the command has failed. */
export function printFailures(failed: readonly Failure[]): void {
  for (const { message } of failed) print(`earshot: ${message}`, true);
  if (failed.length > 0) process.exitCode = 1;
}
