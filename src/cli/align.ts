import type { Command } from 'commander';
import { quote } from '../core/errors.js';
import { invalidOption } from '../core/options.js';
import { TRANSCRIPT_FORMATS } from '../formats/transcripts/detect.js';
import { type AlignJobOptions, align } from '../node/jobs/align.js';
import { type Flags, choiceOption, examples } from './options.js';
import { print, printJson, printRead, printable } from './print.js';
import { stageProgress } from './progress.js';
import { SPEECH_FILES, addCtcFlags, printFailures } from './speech.js';

async function run(paths: string[], { json, ...options }: Flags<AlignJobOptions>): Promise<void> {
  if (paths.length < 2) throw invalidOption('name the audio or posteriors, and then the transcript');
  const output = options.output ?? (json || options.frameLabels ? undefined : '-');
  const result = await align(paths.slice(0, -1), paths.at(-1)!, {
    ...options,
    output,
    onProgress: stageProgress(),
  });
  printFailures(result.failed);
  if (json) return printJson(result);
  for (const { utterance, start, end, text } of result.untranscribed)
    print(
      printable(
        `Not in the transcript: ${utterance}, ${start.toFixed(2)} to ${end.toFixed(2)} s, heard as ${quote(text)}`,
      ),
      true,
    );
  for (const { utterance, segment, time, text } of result.unspoken)
    print(
      printable(
        `Not in the audio: ${utterance}, segment ${segment + 1}, due at ${time.toFixed(2)} s: ${quote(text)}`,
      ),
      true,
    );
  printRead(result, true);
}

export function define(program: Command): void {
  const command = program
    .command('align')
    .description('find when each word of a transcript is said')
    .usage('[options] <speech...> <transcript>')
    .argument('<files...>', `${SPEECH_FILES}; and last, a transcript in any format, or a pattern with {talk}`)
    .option('--letters', "also time each word's letters, in JSON")
    .option('--frame-labels <npz>', "write each frame's label, for `index` and `tune`")
    .option('--no-gaps', 'the transcript is exact: look for no missing text or speech')
    .option(
      '-l, --language <code>',
      'numbers and symbols are spelt out for English; by default told from the text',
    )
    .addOption(
      choiceOption(
        '--format <format>',
        "the transcript's format, if it is not told rightly",
        TRANSCRIPT_FORMATS,
      ),
    );
  addCtcFlags(command, 'CTM')
    .addHelpText(
      'after',
      examples(
        'earshot align talk.mp3 script.txt -o talk.srt',
        'earshot align talk.mp3 whisper.json -o talk.TextGrid',
        'earshot align train.npz text --frame-labels labels.npz',
      ),
    )
    .action(run);
}
