import type { Command } from 'commander';
import { formatCount } from '../core/errors.js';
import { type PosteriorsJobOptions, posteriors } from '../node/jobs/posteriors.js';
import { type Flags, examples } from './options.js';
import { print, printJson, printable } from './print.js';
import { stageProgress } from './progress.js';
import { addModelFlags, printFailures } from './speech.js';

async function run(paths: string[], { json, ...options }: Flags<PosteriorsJobOptions>): Promise<void> {
  const report = await posteriors(paths, { ...options, onProgress: stageProgress() });
  const { utterances, frames, classes, audioSeconds, failed } = report;
  printFailures(failed);
  if (json) return printJson(report);
  const files = `${formatCount(utterances)} ${utterances === 1 ? 'file' : 'files'} (${audioSeconds.toFixed(1)} s)`;
  const left = failed.length > 0 ? `; left out ${formatCount(failed.length)}` : '';
  print(
    printable(
      `Wrote ${formatCount(frames)} frames of ${classes} classes from ${files} to ${options.output}${left}`,
    ),
  );
}

export function define(program: Command): void {
  addModelFlags(program.command('posteriors'))
    .description("run a CTC network on audio, and keep each frame's log-probabilities")
    .argument(
      '<audio...>',
      'WAV, FLAC, MP3, Opus, or with ffmpeg other media; each is an utterance, named by its stem',
    )
    .requiredOption('-o, --output <file>', 'the .npz file to write')
    .addHelpText(
      'after',
      examples(
        'earshot posteriors talk.mp3 -o talk.npz',
        'earshot posteriors calls/*.wav --model models/german --shard 2/8 -o part.2.npz',
      ),
    )
    .action(run);
}
